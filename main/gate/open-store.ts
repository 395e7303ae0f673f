// Everything that is built on one open store. A repair or a restore closes it, and the service makes another.
import { messageOf } from '../../engine/errors.ts';
import type { Device } from '../protocol/caller.ts';
import type { GateClient } from '../protocol/client.ts';
import { logError } from '../system/log.ts';
import { watchFolder } from '../system/watch-folder.ts';
import { followUpReplacement } from './backup/follow-up.ts';
import type { Reopen } from './backup/restore.ts';
import { haltIfRolledBack } from './backup/rollback.ts';
import { findCommand, type Command, type Handlers } from './command.ts';
import { createCore, type Core, type CoreOptions } from './core.ts';
import type { Feature } from './feature.ts';
import { announceNotice, unreadNotices } from './notices.ts';
import { editAnnouncer } from './policy/disk-edits.ts';
import type { GateExtensions } from './ports.ts';
import { openQueue } from './secrets/queue-key.ts';
import { drawingOnReserve, isDiskFull } from './store/reserve.ts';

/** What the features and hosts add to the gate. */
interface Assembly {
  features: Feature[];
  extensions: GateExtensions;
  commands: Required<Handlers>;
}

/** What the features need of the service, which outlasts the store that they are built on. */
export interface StoreOwner {
  reopen: Reopen;
  connect(device: Device): GateClient;
}

export type Assemble = (core: Core, owner: StoreOwner) => Assembly;

export class OpenStore {
  readonly core: Core;
  readonly #assembly: Assembly;
  /** A full disk has kept the gate from settling what its last run left open. */
  isRecoveryDue = false;
  #stopWatching?: () => void;

  constructor(options: CoreOptions, assemble: (core: Core) => Assembly) {
    this.core = drawingOnReserve(options.home, () =>
      createCore(options, {
        requireRecovered: () => this.#requireRecovered(),
        extensions: () => this.#assembly.extensions,
        features: () => this.#assembly?.features ?? [],
        commandNamed: (name) => this.commandNamed(name),
      }),
    );
    try {
      this.#assembly = assemble(this.core);
      drawingOnReserve(options.home, () => haltIfRolledBack(this.core));
      // A command that runs with no app must see the stops that are still files.
      this.core.stops.catchUp();
      followUpReplacement(this.core.store, this.core.halt, this.core.policy);
    } catch (error) {
      this.#closeFiles();
      throw error;
    }
  }

  commandNamed(name: string): Command {
    return findCommand(this.#assembly.commands, name);
  }

  /** Until it has recovered, the gate does not know which calls may have run, or whose subagent a session is. */
  #requireRecovered(): void {
    if (this.isRecoveryDue)
      throw new Error(`the disk is full, so nothing can be stored in ${this.core.home}`);
  }

  /** Settles what the last run left open. It comes before the first call. */
  async recover(): Promise<void> {
    const { store, outage, stops, gate, clock, followRoleRenames } = this.core;
    this.isRecoveryDue = false;
    try {
      const starts = store.collection<number>('starts');
      outage.start();
      stops.catchUp();
      followRoleRenames();
      gate.recover(starts.get('last') ?? 0);
      starts.set('last', clock.now());
      await openQueue(this.core).catch((error: unknown) =>
        console.error(`Queued calls stay locked. ${messageOf(error)}`),
      );
    } catch (error) {
      this.isRecoveryDue = true;
      if (!isDiskFull(error, this.core.home)) throw error;
      outage.probe();
    }
  }

  /** Starts the work of a gate that listens at `url`. */
  async start(url: string): Promise<void> {
    const { home, endpoint, store, policy, requests, events, stops } = this.core;
    endpoint.url = url;
    const announceEdit = editAnnouncer(store, policy, requests, events);
    this.#stopWatching = watchFolder(home, announceEdit, () => {
      try {
        stops.catchUp();
      } catch (error) {
        logError(error);
      }
    });
    stops.catchUp();
    requests.restore();
    announceEdit().catch(logError);
    for (const feature of this.#assembly.features) {
      try {
        await feature.start?.();
      } catch (error) {
        console.error(`Part of Countersign did not start: ${messageOf(error)}`);
      }
    }
  }

  /** Returns the function that announces the notices that are unread now. One raised after this is announced by `raiseNotice`. */
  noteUnread(): () => void {
    const unread = unreadNotices(this.core.store);
    return () => unread.forEach((notice) => announceNotice(this.core.events, notice));
  }

  /** `hangUp` is given the end of the calls that are still running, and is awaited before the features stop. */
  async stop(hangUp: (finishing: Promise<void>) => Promise<void> = (finishing) => finishing): Promise<void> {
    this.#stopWatching?.();
    await hangUp(this.core.gate.close());
    await Promise.allSettled(this.#assembly.features.map(async (feature) => feature.stop?.()));
    this.#closeFiles();
  }

  #closeFiles(): void {
    const { stops, outage, receipts } = this.core;
    stops.close();
    outage.close();
    receipts.chain.close();
  }
}
