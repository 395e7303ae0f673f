// The gate as one process holds it: its clients' connections, its endpoint, and the store behind them, which can be replaced.
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../engine/durations.ts';
import type { Device, Requester } from '../protocol/caller.ts';
import type { ClientSecrets, GateClient, Invoke, LocalGate, Requested } from '../protocol/client.ts';
import { onlyReads } from '../protocol/declaration.ts';
import { failureOf, messageOf, Refusal, refusalOf } from '../protocol/errors.ts';
import { parseInput } from '../protocol/input.ts';
import { systemClock, type Clock } from '../system/clock.ts';
import { inWorker } from '../system/in-worker.ts';
import { logError } from '../system/log.ts';
import { dataFolder, type Environment } from '../system/paths.ts';
import { findDamage, isLarge, suggestsDamage, type CheckDepth } from './backup/damage.ts';
import { repairStore } from './backup/repair.ts';
import { finishReplacing, removeDrafts } from './backup/replacing.ts';
import type { Command } from './command.ts';
import { ConnectedDevices } from './devices/connected.ts';
import { DeviceListener } from './devices/listener.ts';
import { requireRight } from './devices/rights.ts';
import { openEndpoint, type Endpoint } from './endpoint/endpoint.ts';
import type { RunSlashCommand } from './endpoint/routes.ts';
import { EventLog } from './event-log.ts';
import { OpenStore, type Assemble } from './open-store.ts';
import { hasBeenSealed } from './receipts/sealing.ts';
import { bestSecretStore } from './secrets/best-store.ts';
import type { Keychain } from './secrets/keychain.ts';
import { tryLock } from './store/lock.ts';
import { drawingOnReserve, refillReserve } from './store/reserve.ts';

export interface ServiceOptions {
  env: Environment;
  assemble: Assemble;
  runSlashCommand: RunSlashCommand;
  clock?: Clock;
  keychain?: Keychain;
  /** Stores nothing: for reading a data folder that does not exist yet. */
  inMemory?: boolean;
}

// A command that runs with no app holds the lock for a moment.
const LOCK_PATIENCE = 5 * SECOND;
const RECOVERY_PAUSE = 2 * SECOND;
// Checking the whole store keeps calls waiting, so an error that keeps coming must not cause one check after another.
const CHECK_PAUSE = MINUTE;

// A large store's pages are checked this long after the start, so that a login does not wait for the disk.
const PAGE_CHECK_DELAY = 10 * SECOND;

const asJson = (value: unknown): unknown =>
  value === undefined ? undefined : JSON.parse(JSON.stringify(value));

export class Service implements LocalGate {
  /** Set while the store is being replaced. Requests wait for it, and only then read `core`. It never rejects. */
  reopening: Promise<unknown> | undefined;
  readonly #options: ServiceOptions;
  readonly #unlock: () => void;
  /** Subscriptions outlast the core whose events they hear. */
  readonly events: EventLog;
  readonly #devices = new ConnectedDevices();
  readonly #deviceListener: DeviceListener = new DeviceListener(this);
  readonly secrets: ClientSecrets = {
    get: (name) => this.core.keychain.get(`client/${name}`),
    set: (name, secret) => this.core.keychain.set(`client/${name}`, secret),
    delete: (name) => this.core.keychain.delete(`client/${name}`),
  };
  /** False for a command that runs with no app. */
  #isGate = false;
  #open: OpenStore;
  #endpoint?: Endpoint;
  #cancelRecovery?: () => void;
  #lastCheck?: { at: number; outcome: Promise<boolean> };
  #closing?: Promise<void>;
  #cancelPageCheck?: () => void;
  /** The other thread has the store open until this is over. It never rejects. */
  #pageCheck?: Promise<unknown>;

  /** The caller holds the data folder's lock, and closing calls `unlock`. */
  constructor(options: ServiceOptions, unlock: () => void) {
    this.#options = options;
    this.#unlock = unlock;
    this.events = new EventLog((options.clock ?? systemClock).now());
    this.#open = this.#openStore();
  }

  /** Everything crosses as JSON even within this process, so that no client can come to rely on being in it. */
  connect(device: Device): GateClient {
    const invoke = (name: string, input: unknown): Promise<unknown> =>
      this.#run(name, (command) => {
        requireRight(this.core, device, name);
        return command.run(parseInput(command.input, asJson(input)), { kind: 'founder', device });
      }).then(asJson, (error: unknown) => Promise.reject(refusalOf(failureOf(error))));
    const disconnect = this.#devices.connect(device);
    const announce = (): void => device.kind && this.core.events.changed('devices');
    announce();
    return {
      invoke: invoke as Invoke,
      subscribe: (listener, after) => this.events.subscribe((json) => listener(JSON.parse(json)), after),
      disconnect() {
        disconnect();
        announce();
      },
    };
  }

  get isBlank(): boolean {
    return this.#options.inMemory === true;
  }

  get core(): OpenStore['core'] {
    return this.#open.core;
  }

  #openStore(): OpenStore {
    const { env, clock = systemClock, keychain, inMemory, assemble } = this.#options;
    const home = dataFolder(env);
    const mayChooseSecretStore = (): boolean => this.#isGate && !hasBeenSealed(open.core.store);
    const open: OpenStore = new OpenStore(
      {
        home,
        env,
        clock,
        inMemory,
        keychain: keychain ?? bestSecretStore(home, env, mayChooseSecretStore),
        devices: this.#devices,
        deviceListener: this.#deviceListener,
        onDamage: () => setImmediate(() => this.#repairIfDamaged().catch(logError)),
      },
      (core) =>
        assemble(core, { reopen: (work) => this.#reopen(work), connect: (device) => this.connect(device) }),
    );
    open.core.events.subscribe((event) => this.events.add(event));
    open.core.receipts.onErase.push(() => this.events.forget());
    return open;
  }

  /** A command that runs into damage has the store repaired. If it only reads, it is then run again. */
  async #run<T>(name: string, run: (command: Command) => T | Promise<T>): Promise<T> {
    while (this.reopening) await this.reopening;
    const { core } = this;
    const command = this.#open.commandNamed(name);
    try {
      return await run(command);
    } catch (error) {
      const isReplaced = this.core !== core || (this.reopening !== undefined && !core.store.database.open);
      const wasCutOff = isReplaced && !(error instanceof Refusal);
      const isRepaired = suggestsDamage(error) && (await this.#repairIfDamaged());
      if (onlyReads(command) && (wasCutOff || isRepaired)) return this.#run(name, run);
      if (!isRepaired) throw error;
      throw new Refusal('store_damaged', 'The store was damaged, and has been repaired. Try again.');
    }
  }

  /** Runs a command for anyone but the founder, as far as its row in the table allows. */
  request(name: string, input: unknown, caller: Requester): Promise<Requested<unknown>> {
    return this.#run(name, async (command) => {
      if (command.who === 'founder' || (command.who === 'no-agents' && caller.kind !== 'cli'))
        throw new Refusal('forbidden', 'That is not open to agents or scripts.');
      if (command.does === 'loosens') return this.core.requests.ask(name, input, caller);
      return { state: 'done', output: await command.run(parseInput(command.input, input), caller) };
    });
  }

  /** Becomes the gate, and gives the endpoint's URL. */
  async listen(): Promise<string> {
    const { home } = this.core;
    this.#isGate = true;
    const announceUnread = this.#open.noteUnread();
    await this.#recover();
    const endpoint = (this.#endpoint = await openEndpoint(this, this.#options));
    await this.#open.start(endpoint.url);
    drawingOnReserve(home, () => endpoint.announce());
    refillReserve(home);
    // Not awaited: its key is in the keychain, which may be locked.
    void this.#deviceListener.start();
    announceUnread();
    return endpoint.url;
  }

  /** For a store that was opened without that check. Calls go on meanwhile. */
  checkPagesSoon(): void {
    const { home, clock } = this.core;
    this.#cancelPageCheck = clock.after(PAGE_CHECK_DELAY, () => {
      const finding = inWorker<typeof findDamage>('findDamage', home, 'pages', clock.now()).catch(logError);
      this.#pageCheck = finding;
      finding.then((cause) => cause !== undefined && this.#repairIfDamaged()).catch(logError);
    });
  }

  async #recover(): Promise<void> {
    this.#cancelRecovery?.();
    await this.#open.recover();
    if (this.#open.isRecoveryDue)
      this.#cancelRecovery = this.core.clock.after(RECOVERY_PAUSE, () => this.retryRecovery());
  }

  /** After a start on a full disk, tries again what that start could not do. Requests wait for it. */
  retryRecovery(): void {
    if (this.#open.isRecoveryDue && !this.reopening && !this.#closing)
      this.#holdingRequests(() => this.#recover()).catch(logError);
  }

  async #holdingRequests<T>(work: () => Promise<T>): Promise<T> {
    while (this.reopening) await this.reopening;
    if (this.#closing) throw new Refusal('stopped', 'Countersign is stopping, so nothing was done.');
    const { promise, resolve } = Promise.withResolvers<undefined>();
    this.reopening = promise;
    try {
      return await work();
    } finally {
      this.reopening = undefined;
      resolve(undefined);
    }
  }

  /** For agents it is like a restart, except that the endpoint stays up and their requests wait. */
  #reopen<T>(work: () => Promise<T>): Promise<T> {
    return this.#holdingRequests(async () => {
      const old = this.#open;
      await this.#pageCheck;
      await old.stop();
      for (const { id } of old.core.cards.list()) old.core.cards.withdraw(id);
      try {
        return await work();
      } finally {
        finishReplacing(old.core.home);
        this.#open = this.#openStore();
        if (this.#endpoint) {
          const announceUnread = this.#open.noteUnread();
          await this.#recover();
          await this.#open.start(this.#endpoint.url);
          void this.#deviceListener.follow();
          announceUnread();
        }
        this.events.add({ type: 'missed' });
      }
    });
  }

  /** Whether the store was damaged, and is repaired. */
  #repairIfDamaged(): Promise<boolean> {
    const { home, clock, store } = this.core;
    if (this.#closing || store.database.memory) return Promise.resolve(false);
    if (this.#lastCheck && Math.abs(clock.now() - this.#lastCheck.at) < CHECK_PAUSE)
      return this.#lastCheck.outcome;
    const check = async (): Promise<boolean> => {
      while (this.reopening) await this.reopening;
      const cause = findDamage(home, 'rows', clock.now());
      if (cause === undefined) return false;
      await this.#reopen(() => repairStore(home, clock, cause));
      this.#lastCheck = undefined;
      return true;
    };
    this.#lastCheck = { at: clock.now(), outcome: check() };
    return this.#lastCheck.outcome;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    while (this.reopening) await this.reopening;
    this.#cancelRecovery?.();
    this.#cancelPageCheck?.();
    this.#deviceListener.close();
    await this.#open.stop((finishing) => this.#endpoint?.close(finishing) ?? finishing);
    await this.#pageCheck;
    if (!this.#options.inMemory) refillReserve(this.core.home);
    this.#unlock();
  }
}

/** Opens the store, repairing it first if it is damaged. The caller has just taken the lock; a failure lets go of it. */
export async function openLocked(
  options: ServiceOptions,
  unlock: () => void,
  depth: CheckDepth,
): Promise<Service> {
  const { env, clock = systemClock } = options;
  const home = dataFolder(env);
  try {
    finishReplacing(home);
    removeDrafts(home);
    const cause = drawingOnReserve(home, () => findDamage(home, depth, clock.now()));
    if (cause !== undefined) await repairStore(home, clock, cause);
    return new Service(options, unlock);
  } catch (error) {
    unlock();
    if (error instanceof Refusal) throw error;
    throw new Refusal('store_unavailable', `The store in ${home} cannot be opened: ${messageOf(error)}.`);
  }
}

/** Waits for a command that holds the data folder to let go of it. */
export async function openWhenFree(options: ServiceOptions): Promise<Service> {
  const home = dataFolder(options.env);
  for (let waited = 0; waited <= LOCK_PATIENCE; waited += 50) {
    const unlock = drawingOnReserve(home, () => tryLock(home));
    if (unlock && !isLarge(home)) return openLocked(options, unlock, 'pages');
    if (unlock) {
      const service = await openLocked(options, unlock, 'opening');
      service.checkPagesSoon();
      return service;
    }
    await sleep(50);
  }
  throw new Refusal('already_running', `Countersign is already running on ${home}.`);
}
