// Everything that is built on one open store. A repair or a restore closes it, and the service makes another.
import type { GateExtensions } from './ports.ts';
import { messageOf } from '../../engine/errors.ts';
import { followUpReplacement } from './backup/follow-up.ts';
import type { Reopen } from './backup/restore.ts';
import { haltIfRolledBack } from './backup/rollback.ts';
import { assemble } from '../assemble.ts';
import { createCore, type Core, type CoreOptions } from './core.ts';
import { announceNotice, unreadNotices } from './notices.ts';
import { drawingOnReserve, isDiskFull } from './store/reserve.ts';
import { keepUp, recover } from './upkeep.ts';

export class OpenStore {
  readonly core: Core;
  readonly assembly: ReturnType<typeof assemble>;
  /** A full disk has kept the gate from settling what its last run left open. */
  isRecoveryDue = false;
  #stopUpkeep?: () => void;

  constructor(options: Omit<CoreOptions, 'extensions'>, reopen: Reopen) {
    const extensions = (): GateExtensions => this.#extensions();
    this.core = drawingOnReserve(options.home, () =>
      createCore({ ...options, extensions, features: () => this.assembly?.features ?? [] }),
    );
    try {
      this.assembly = assemble(this.core, reopen);
      drawingOnReserve(options.home, () => haltIfRolledBack(this.core));
      // A command that runs with no app must see the stops that are still files.
      this.core.stops.catchUp();
      followUpReplacement(this.core.store, this.core.halt, this.core.policy);
    } catch (error) {
      this.#closeFiles();
      throw error;
    }
  }

  /** Until it has recovered, the gate does not know which calls may have run, or whose subagent a session is. */
  #extensions(): GateExtensions {
    if (!this.isRecoveryDue) return this.assembly.extensions;
    const refuse = (): never => {
      throw new Error(`the disk is full, so nothing can be stored in ${this.core.home}`);
    };
    return { ...this.assembly.extensions, machines: { of: refuse } };
  }

  async recover(): Promise<void> {
    this.isRecoveryDue = false;
    try {
      await recover(this.core);
    } catch (error) {
      this.isRecoveryDue = true;
      if (!isDiskFull(error, this.core.home)) throw error;
      this.core.outage.probe();
    }
  }

  /** Starts the work of a gate that listens at `url`. */
  async start(url: string): Promise<void> {
    this.core.url = url;
    this.#stopUpkeep = keepUp(this.core);
    for (const feature of this.assembly.features) {
      try {
        await feature.start?.();
      } catch (error) {
        console.error(`Part of Countersign did not start: ${messageOf(error)}`);
      }
    }
  }

  /** Returns the function that announces the notices that are unread now. Later ones announce themselves. */
  noteUnread(): () => void {
    const unread = unreadNotices(this.core.store);
    return () => unread.forEach((notice) => announceNotice(this.core.events, notice));
  }

  /** `hangUp` is given the end of the calls that are still running, and is awaited before the features stop. */
  async stop(hangUp: (finishing: Promise<void>) => Promise<void> = (finishing) => finishing): Promise<void> {
    this.#stopUpkeep?.();
    await hangUp(this.core.gate.close());
    await Promise.allSettled(this.assembly.features.map(async (feature) => feature.stop?.()));
    this.#closeFiles();
  }

  #closeFiles(): void {
    const { stops, outage, receipts } = this.core;
    stops.close();
    outage.close();
    receipts.chain.close();
  }
}
