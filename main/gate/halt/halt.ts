import type { Denial } from '../../../engine/call.ts';
import { HALTED, PAUSED } from '../../../engine/stops.ts';
import type { Stop, StopTarget } from '../../protocol/halt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { redactText } from '../../../engine/text/redact.ts';

/** Makes a stop outlast a restart even when the store cannot be written. */
export interface StopKeeper {
  /** Runs `save`, now and again until it succeeds. Throws only if the stop could be written nowhere. */
  keep(target: StopTarget, save: () => void, stop?: Stop): void;
  /** Call before lifting a stop, or one that is saved later would come back. */
  requireSaved(): void;
}

/** Does what must follow a stop or a resume. If it throws after a stop, it is called again when the stop is saved again. */
type OnChange = (change: { stopped: boolean; role?: string }) => void;

const EVERYONE = '*';

/** Who is stopped: everyone (halted), or single roles (paused). Held in the store, so that no file edit lifts it. */
export class Halt {
  readonly #stored: Collection<Stop>;
  readonly #stops: Map<string, Stop>;
  readonly #receipts: Receipts;
  readonly #clock: Clock;
  readonly #keeper: StopKeeper;
  readonly #onChange: OnChange;

  constructor(store: Store, receipts: Receipts, clock: Clock, keeper: StopKeeper, onChange: OnChange) {
    this.#stored = store.collection<Stop>('stops');
    this.#stops = new Map(this.#stored.entries());
    this.#receipts = receipts;
    this.#clock = clock;
    this.#keeper = keeper;
    this.#onChange = onChange;
  }

  get current(): Stop | undefined {
    return this.#stops.get(EVERYONE);
  }

  get pausedRoles(): ({ role: string } & Stop)[] {
    return [...this.#stops].filter(([role]) => role !== EVERYONE).map(([role, stop]) => ({ role, ...stop }));
  }

  isPaused(role: string | undefined): boolean {
    return role !== undefined && this.#stops.has(role);
  }

  /** What an agent is told while everyone is halted, or one of `roles` is paused. */
  denialFor(...roles: (string | undefined)[]): Denial | undefined {
    if (this.current) return HALTED;
    return roles.some((role) => this.isPaused(role)) ? PAUSED : undefined;
  }

  /** Halts everyone, or pauses `role`. It takes effect even when it then throws because it can be written nowhere. */
  stop(reason: string, by: string, role?: string, at = this.#clock.now()): void {
    const stop = { reason: redactText(reason), by, at };
    this.#stops.set(role ?? EVERYONE, stop);
    const save = (): void => {
      try {
        this.#stored.set(role ?? EVERYONE, stop);
        // The receipt is synced to disk, and carries the line above with it.
        this.#receipts.record(role ? 'pause' : 'halt', { reason, role, input: { by } });
      } finally {
        this.#onChange({ stopped: true, role });
      }
    };
    this.#keeper.keep(role === undefined ? { kind: 'halt' } : { kind: 'pause', name: role }, save, stop);
  }

  resume(role?: string): void {
    this.#keeper.requireSaved();
    if (!this.#stops.has(role ?? EVERYONE)) return;
    this.#receipts.record('resume', { role });
    this.#lift(role);
  }

  /** Moves the pause of `from`, if it has one, to the roles that have taken its place. */
  renameRole(from: string, to: string[]): void {
    const stop = this.#stops.get(from);
    if (!stop) return;
    for (const role of to) if (!this.isPaused(role)) this.stop(stop.reason, stop.by, role, stop.at);
    this.#keeper.requireSaved();
    this.#lift(from);
  }

  #lift(role: string | undefined): void {
    this.#stored.delete(role ?? EVERYONE);
    this.#stops.delete(role ?? EVERYONE);
    this.#onChange({ stopped: false, role });
  }
}
