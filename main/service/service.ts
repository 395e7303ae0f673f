import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { messageOf, Refusal } from '../../engine/errors.ts';
import type { Clock } from '../../engine/ports.ts';
import { systemKeychain, type Keychain } from '../desktop/keychain.ts';
import { assemble } from './assemble.ts';
import { systemClock } from './clock.ts';
import { parseInput, type Caller, type Command, type Requested } from './command.ts';
import { createCore, type Core } from './core.ts';
import { setAsideIfDamaged, type Damage } from './damage.ts';
import { openEndpoint, type Endpoint } from './endpoint.ts';
import type { ServiceEvent } from './events.ts';
import { tryLock } from './lock.ts';
import { announceNotice, unreadNotices } from './notices.ts';
import { dataFolder, type Environment } from './places.ts';
import { drawingOnReserve, isDiskFull, refillReserve } from './reserve.ts';
import { keepUp, recover } from './upkeep.ts';

type Commands = ReturnType<typeof assemble>['commands'];
export type CommandName = keyof Commands;
export type CommandInput<Name extends CommandName> = z.input<Commands[Name]['input']>;
export type CommandOutput<Name extends CommandName> = Awaited<ReturnType<Commands[Name]['run']>>;

export type Invoke = <Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
) => Promise<CommandOutput<Name>>;

/** All that the desktop knows of the service: commands and events, in plain data. */
export interface ServiceClient {
  invoke: Invoke;
  subscribe(listener: (event: ServiceEvent) => void): () => void;
}

export interface ServiceOptions {
  env: Environment;
  /** Where cards are answered. */
  founderAt: 'desktop' | 'terminal' | 'nowhere';
  clock?: Clock;
  keychain?: Keychain;
  inMemory?: boolean;
}

// A command that runs with no app holds the lock for a moment.
const LOCK_PATIENCE = 5000;

export class Service {
  readonly core: Core;
  readonly founder: ServiceClient;
  readonly #assembly: ReturnType<typeof assemble>;
  readonly #unlock: () => void;
  #endpoint?: Endpoint;
  #stopUpkeep?: () => void;
  #closing?: Promise<void>;

  /** The caller holds the data folder's lock, and `unlock` lets go of it. */
  constructor(
    { env, founderAt, clock = systemClock, keychain, inMemory }: ServiceOptions,
    unlock: () => void,
  ) {
    const home = dataFolder(env);
    this.#unlock = unlock;
    try {
      this.core = drawingOnReserve(home, () =>
        createCore({
          home,
          env,
          clock,
          inMemory,
          keychain: keychain ?? systemKeychain(home, env),
          isAttended: founderAt !== 'nowhere',
          extensions: () => this.#assembly.extensions,
          commandNamed: (name) => this.commandNamed(name),
        }),
      );
      this.#assembly = assemble(this.core);
      // A command that runs with no app must see the stops that are still files.
      this.core.stops.catchUp();
    } catch (error) {
      unlock();
      throw error;
    }
    this.founder = {
      invoke: (async (name: string, input: unknown) => {
        const command = this.commandNamed(name);
        return command.run(parseInput(command, input), { kind: 'founder' });
      }) as Invoke,
      subscribe: (listener) => this.core.events.subscribe(listener),
    };
  }

  commandNamed(name: string): Command {
    const commands: Record<string, Command> = this.#assembly.commands;
    const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
    if (!command) throw new Refusal('not_found', `There is no command "${name}".`);
    return command;
  }

  /** Set while the store is being replaced. Requests wait for it, and only then read `core`. */
  reopening: Promise<unknown> | undefined;

  /** Runs a command for anyone but the founder, as far as its access allows. */
  async request(
    name: string,
    input: unknown,
    caller: Exclude<Caller, { kind: 'founder' }>,
  ): Promise<Requested<unknown>> {
    const command = this.commandNamed(name);
    if (command.access === 'founder' || (command.access === 'local' && caller.kind !== 'cli')) {
      throw new Refusal('forbidden', 'That is not open to agents or scripts.');
    }
    if (command.access === 'loosen') return this.core.requests.ask(name, input, caller);
    return { state: 'done', output: await command.run(parseInput(command, input), caller) };
  }

  /** Becomes the gate, and gives the endpoint's URL. */
  async listen(): Promise<string> {
    const { home, store } = this.core;
    const unread = unreadNotices(store);
    await recover(this.core).catch((error: unknown) => {
      // Nothing that the last run left open can be claimed, so settling it can wait for the next start.
      if (!isDiskFull(error, home)) throw error;
      console.error(`The disk that holds ${home} is full, so calls are denied until there is room.`);
    });
    this.#endpoint = await openEndpoint(this);
    this.core.url = this.#endpoint.url;
    this.#stopUpkeep = keepUp(this.core);
    for (const feature of this.#assembly.features) {
      try {
        await feature.start?.();
      } catch (error) {
        console.error(`Part of Countersign did not start: ${messageOf(error)}`);
      }
    }
    drawingOnReserve(home, () => this.#endpoint?.announce());
    refillReserve(home);
    for (const notice of unread) announceNotice(this.core, notice);
    return this.#endpoint.url;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    const { gate, receipts } = this.core;
    this.#stopUpkeep?.();
    const finishing = gate.close();
    await (this.#endpoint?.close(finishing) ?? finishing);
    await Promise.allSettled(this.#assembly.features.map(async (feature) => feature.stop?.()));
    const isOnDisk = !this.core.store.database.memory;
    this.core.stops.close();
    this.core.outage.close();
    receipts.chain.close();
    if (isOnDisk) refillReserve(this.core.home);
    this.#unlock();
  }
}

function openChecked(options: ServiceOptions, unlock: () => void): Service {
  let damage: Damage | undefined;
  try {
    const home = dataFolder(options.env);
    damage = drawingOnReserve(home, () => setAsideIfDamaged(home));
  } catch (error) {
    unlock();
    if (error instanceof Refusal) throw error;
    throw new Refusal('store_unavailable', `The store cannot be opened: ${messageOf(error)}.`);
  }
  const service = new Service(options, unlock);
  if (damage) {
    // What was spent, and whether agents were halted, went with it.
    const reason = `The store was damaged (${damage.cause}) and is kept in ${damage.keptIn}. Accept the policy and issue badges again.`;
    service.core.halt.stop(reason, 'Countersign');
  }
  return service;
}

export async function openService(options: ServiceOptions): Promise<Service> {
  const home = dataFolder(options.env);
  for (let waited = 0; waited <= LOCK_PATIENCE; waited += 50) {
    const unlock = tryLock(home);
    if (unlock) return openChecked(options, unlock);
    await sleep(50);
  }
  throw new Refusal('already_running', `Countersign is already running on ${home}.`);
}
