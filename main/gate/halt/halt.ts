import type { Denial } from '../../../engine/call.ts';
import { HALTED, PAUSED } from '../../../engine/stops.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { Stop } from '../../protocol/halt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import type { PendingStops } from './pending-stops.ts';

interface HaltUses {
  store: Store;
  receipts: Receipts;
  clock: Clock;
  stops: PendingStops;
  /** Does what must follow a stop or a resume. If it throws after a stop, it is called again when the stop is saved again. */
  onChange(stopped: boolean, role?: string): void;
}

const EVERYONE = '*';

/** Who is stopped: everyone (halted), or single roles (paused). Held in the store, so that no file edit lifts it. */
export class Halt {
  readonly #stored: Collection<Stop>;
  readonly #inForce: Map<string, Stop>;
  readonly #uses: HaltUses;

  constructor(uses: HaltUses) {
    this.#uses = uses;
    this.#stored = uses.store.collection<Stop>('stops');
    this.#inForce = new Map(this.#stored.entries());
  }

  get current(): Stop | undefined {
    return this.#inForce.get(EVERYONE);
  }

  get pausedRoles(): ({ role: string } & Stop)[] {
    return [...this.#inForce]
      .filter(([role]) => role !== EVERYONE)
      .map(([role, stop]) => ({ role, ...stop }));
  }

  isPaused(role: string | undefined): boolean {
    return role !== undefined && this.#inForce.has(role);
  }

  /** What an agent is told while everyone is halted, or one of `roles` is paused. */
  denialFor(...roles: (string | undefined)[]): Denial | undefined {
    if (this.current) return HALTED;
    return roles.some((role) => this.isPaused(role)) ? PAUSED : undefined;
  }

  /** Halts everyone, or pauses `role`. It takes effect even when it then throws because it can be written nowhere. */
  stop(reason: string, by: string, role?: string, at = this.#uses.clock.now()): void {
    const stop = { reason: redactText(reason), by, at };
    this.#inForce.set(role ?? EVERYONE, stop);
    const save = (): void => {
      try {
        this.#stored.set(role ?? EVERYONE, stop);
        // The receipt is synced to disk, and carries the line above with it.
        this.#uses.receipts.record(role ? 'pause' : 'halt', { reason, role, input: { by } });
      } finally {
        this.#uses.onChange(true, role);
      }
    };
    this.#uses.stops.keep(role === undefined ? { kind: 'halt' } : { kind: 'pause', name: role }, save, stop);
  }

  resume(role?: string): void {
    this.#uses.stops.requireSaved();
    if (!this.#inForce.has(role ?? EVERYONE)) return;
    this.#uses.receipts.record('resume', { role });
    this.#lift(role);
  }

  /** Moves the pause of `from`, if it has one, to the roles that have taken its place. */
  renameRole(from: string, to: string[]): void {
    const stop = this.#inForce.get(from);
    if (!stop) return;
    for (const role of to) if (!this.isPaused(role)) this.stop(stop.reason, stop.by, role, stop.at);
    this.#uses.stops.requireSaved();
    this.#lift(from);
  }

  #lift(role: string | undefined): void {
    this.#stored.delete(role ?? EVERYONE);
    this.#inForce.delete(role ?? EVERYONE);
    this.#uses.onChange(false, role);
  }
}
