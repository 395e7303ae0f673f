import type { Clock } from './ports.ts';
import type { Receipts } from './receipts/receipts.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';
import { redactText } from './text/redact.ts';

export interface Stop {
  reason: string;
  by: string;
  /** Milliseconds since the epoch. */
  at: number;
}

const EVERYONE = '*';

/** Who is stopped: everyone (halted), or single roles (paused). Held in the store, so that no file edit lifts it. */
export class Halt {
  readonly #stored: Collection<Stop>;
  readonly #stops: Map<string, Stop>;
  readonly #receipts: Receipts;
  readonly #clock: Clock;
  readonly #listeners: ((change: { stopped: boolean; role?: string }) => void)[] = [];

  constructor(store: Store, receipts: Receipts, clock: Clock) {
    this.#stored = store.collection<Stop>('stops');
    this.#stops = new Map(this.#stored.entries());
    this.#receipts = receipts;
    this.#clock = clock;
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

  onChange(listener: (change: { stopped: boolean; role?: string }) => void): void {
    this.#listeners.push(listener);
  }

  /** Halts everyone, or pauses `role`. It takes effect even when it then throws because it cannot be stored. */
  stop(reason: string, by: string, role?: string): void {
    const stop = { reason: redactText(reason), by, at: this.#clock.now() };
    this.#stops.set(role ?? EVERYONE, stop);
    try {
      this.#stored.set(role ?? EVERYONE, stop);
      // The receipt is synced to disk, and carries the line above with it.
      this.#receipts.record(role ? 'pause' : 'halt', { reason, role, input: { by } });
    } finally {
      for (const listener of this.#listeners) listener({ stopped: true, role });
    }
  }

  resume(role?: string): void {
    if (!this.#stops.has(role ?? EVERYONE)) return;
    this.#receipts.record('resume', { role });
    this.#stored.delete(role ?? EVERYONE);
    this.#stops.delete(role ?? EVERYONE);
    for (const listener of this.#listeners) listener({ stopped: false, role });
  }
}
