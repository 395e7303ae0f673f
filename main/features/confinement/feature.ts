// Runs permitted shell commands under the operating system's sandbox.
import { mkdirSync } from 'node:fs';
import type { AddressInfo, Server } from 'node:net';
import { join } from 'node:path';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Feature } from '../../gate/feature.ts';
import type { PendingStops } from '../../gate/halt/pending-stops.ts';
import type { Confiner, Mandates } from '../../gate/ports.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Clock } from '../../system/clock.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { listenForLaunchers, type Launcher } from './launchers.ts';
import { linuxPlatform } from './linux/platform.ts';
import { macPlatform } from './macos/platform.ts';
import { proxyPorts } from './network/proxy.ts';
import type { Platform } from './platform.ts';
import { refusalRecords } from './refusal-records.ts';
import { removeTree } from './remove-tree.ts';
import { runCommand } from './run-command.ts';
import { Sandboxes } from './sandboxes.ts';
import { Sessions } from './sessions.ts';
import { Tickets } from './tickets.ts';
import { WatchedCommands } from './watching/watched-commands.ts';

interface ConfinementNeeds {
  home: string;
  env: Environment;
  clock: Clock;
  receipts: Receipts;
  stops: Pick<PendingStops, 'catchUp'>;
  mandates: Pick<Mandates, 'noteRefusals' | 'noteChanges' | 'stateOf'>;
  endpoint: EndpointAddress;
  verifierPort: () => number;
  deviceListener: { readonly address?: { port: number } };
}

const NO_TICKET = 'Its ticket has been used, or is out of date. Send the command again.';

export function confinementFeature({
  home,
  env,
  clock,
  receipts,
  stops,
  mandates,
  endpoint,
  verifierPort,
  deviceListener,
}: ConfinementNeeds) {
  const folder = join(home, 'confine');
  const madeFolder = (): string => (mkdirSync(folder, { recursive: true, mode: 0o700 }), folder);
  const tickets = new Tickets(folder, clock);
  const ownPorts = (): number[] => [
    Number(URL.parse(endpoint.url ?? '')?.port),
    Number((server?.address() as AddressInfo | null | undefined)?.port),
    verifierPort(),
    Number(deviceListener.address?.port),
    ...proxyPorts,
  ];
  const platformUses = { env, clock, folder, madeFolder, ownPorts };
  const platform: Platform =
    process.platform === 'darwin' ? macPlatform(platformUses) : linuxPlatform(platformUses, mandates);
  const sessions = new Sessions(folder, clock, platform);
  const refusals = refusalRecords(receipts, mandates);
  const watched = new WatchedCommands(folder, clock);
  const sandboxes = new Sandboxes({ folder, platform, onRefusals: refusals.record }, sessions);
  let server: Server | undefined;

  async function serve(launcher: Launcher): Promise<void> {
    if (watched.has(launcher.ticketId)) return watched.serve(launcher);
    stops.catchUp();
    const ticket = tickets.take(launcher.ticketId);
    if (!ticket) throw new Error(NO_TICKET);
    await runCommand({ sandboxes, ...refusals }, ticket, launcher);
  }

  /** Only once a command is confined or watched, so that nobody else has a second port open. */
  const listen = (): Server => listenForLaunchers(madeFolder(), serve);

  const confiner: Confiner = {
    obstacle: platform.obstacle,
    admit(admission) {
      server ??= listen();
      const ticket = tickets.issue(admission);
      // The answer leaves first.
      setImmediate(() => orUndefined(() => sandboxes.makeEarly(ticket)));
    },
    watch(command) {
      server ??= listen();
      watched.admit(command);
    },
    watchedInputFor: (receiptId) => watched.inputFor(receiptId),
    explain: refusals.explain,
    inputFor: (receiptId) => tickets.inputFor(receiptId),
    end: (isEnded, because) => sessions.end(isEnded, because),
  };
  return {
    commands: {},
    // What an earlier start left behind belongs to commands that ended with it.
    start: () => removeTree(folder),
    stop() {
      server?.close();
      watched.stop();
      sessions.end(() => true, 'The app was stopped.');
    },
    confiner,
  } satisfies Feature & { confiner: Confiner };
}
