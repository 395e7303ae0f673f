// Gives each watched command a proxy of its own, which refuses nothing and tells the job what its programs contact.
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { LOCALHOST } from '../../../../engine/confinement/addresses.ts';
import { registriesOf } from '../../../../engine/confinement/registries.ts';
import {
  callingGate,
  hasOtherKindOfProxy,
  settingVariables,
  signInHosts,
  watchedCommand,
} from '../../../../engine/confinement/watching.ts';
import { DAY, MINUTE } from '../../../../engine/durations.ts';
import type { JsonObject } from '../../../../engine/json.ts';
import { programHostText } from '../../../../engine/mandate/program-rules.ts';
import { CLAIM_SPAN } from '../../../gate/calls/call-state.ts';
import type { WatchedCommand } from '../../../gate/ports.ts';
import type { Clock } from '../../../system/clock.ts';
import { logError } from '../../../system/log.ts';
import { orUndefined } from '../../../system/or-undefined.ts';
import type { Launcher } from '../launchers.ts';
import { listeningPorts } from '../network/listeners.ts';
import { registryTable } from '../tables.ts';
import { startRecordingProxy } from '../network/recording.ts';
import { loopbackSampler, processesWith } from './processes.ts';

const MOST_PROXIES = 200;
const SAMPLE_MILLISECONDS = 100;
/** Without /proc, nobody can tell whether a process still uses the proxy. */
const LINGER = process.platform === 'linux' ? MINUTE : DAY;

const isAlive = (id: number): boolean => id > 0 && (orUndefined(() => process.kill(id, 0)) ?? false);

export class WatchedCommands {
  readonly #folder: string;
  readonly #clock: Clock;
  /** What to do when each ticket is shown, which is once. */
  readonly #tickets = new Map<string, (launcher: Launcher) => void | Promise<void>>();
  /** By receipt. */
  readonly #inputs = new Map<string, JsonObject>();
  /** One for each proxy that is open. */
  readonly #closers = new Set<() => void>();

  constructor(folder: string, clock: Clock) {
    this.#folder = folder;
    this.#clock = clock;
  }

  admit(watched: WatchedCommand): void {
    const { receiptId, input, command } = watched;
    const id = randomBytes(16).toString('hex');
    this.#tickets.set(id, (launcher) => this.#begin(id, watched, launcher));
    this.#inputs.set(receiptId, { ...input, command: watchedCommand(command, this.#showing(id)) });
    this.#clock.after(CLAIM_SPAN, () => {
      this.#tickets.delete(id);
      this.#inputs.delete(receiptId);
    });
  }

  inputFor(receiptId: string): JsonObject | undefined {
    return this.#inputs.get(receiptId);
  }

  has(ticket: string): boolean {
    return this.#tickets.has(ticket);
  }

  async serve(launcher: Launcher): Promise<void> {
    const step = this.#tickets.get(launcher.ticketId);
    this.#tickets.delete(launcher.ticketId);
    await step?.(launcher);
  }

  stop(): void {
    for (const close of this.#closers) close();
  }

  #showing(ticket: string): string {
    return callingGate(join(this.#folder, 'watch.sh'), ticket);
  }

  async #begin(id: string, watched: WatchedCommand, { variables, say, nextLine }: Launcher): Promise<void> {
    if (this.#closers.size >= MOST_PROXIES || hasOtherKindOfProxy(variables)) return;
    const { listener, report, machine } = watched;
    // The sandbox opens these by itself, and only to the commands that need them.
    const needNoRule = [
      ...registriesOf(registryTable(), watched, variables).targets.map(({ name, port }) =>
        programHostText(name, port),
      ),
      ...signInHosts(report, machine.disk),
    ];
    const onContact = (name: string, port: number): void => {
      const host = programHostText(name, port);
      if (!needNoRule.includes(host)) listener.onContact(host);
    };
    const servers = await listeningPorts();
    const proxy = await startRecordingProxy(variables, onContact);
    const mark = `http_proxy=${proxy.variables.http_proxy}`;
    const [endTicket, file] = [`${id}.end`, join(this.#folder, id)];
    let hasEnded = false;
    const isRunning = (): boolean => !hasEnded && isAlive(Number(variables.COUNTERSIGN_SHELL));

    const close = (): void => {
      hasEnded = true;
      cancelCheck();
      proxy.close();
      this.#tickets.delete(endTicket);
      this.#closers.delete(close);
    };
    // A process that a script left running would lose its way out.
    const closeIfUnused = async (): Promise<void> => {
      const isUsed = isRunning() || (await processesWith(mark)).length > 0;
      if (isUsed && this.#closers.has(close)) cancelCheck = checkLater();
      else close();
    };
    const checkLater = () => this.#clock.after(LINGER, () => void closeIfUnused().catch(logError));
    let cancelCheck = checkLater();
    this.#closers.add(close);
    this.#tickets.set(endTicket, () => {
      hasEnded = true;
      listener.onEnd();
    });

    writeFileSync(file, settingVariables(proxy.variables, variables, this.#showing(endTicket)), {
      mode: 0o600,
    });
    say('start');
    listener.onStart();
    // The file may hold the password of the shell's own proxy, so it goes as soon as the script has read it.
    await nextLine();
    rmSync(file, { force: true });

    const sample = loopbackSampler(mark, servers);
    while (servers.size > 0 && isRunning()) {
      for (const port of await sample()) onContact(LOCALHOST, port);
      await pause(SAMPLE_MILLISECONDS, undefined, { ref: false });
    }
  }
}
