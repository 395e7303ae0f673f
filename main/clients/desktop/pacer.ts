import type { Clock } from '../../system/clock.ts';

/** Lets the first `burst` actions through at once, then one each `spacing` milliseconds. Only the latest waits. */
export class Pacer {
  readonly #clock: Clock;
  readonly #burst: number;
  readonly #spacing: number;
  #freeAt = -Infinity;
  #cancel?: () => void;

  constructor(clock: Clock, { burst, spacing }: { burst: number; spacing: number }) {
    this.#clock = clock;
    this.#burst = burst;
    this.#spacing = spacing;
  }

  soon(action: () => void): void {
    // Capped, in case the clock was set back.
    this.#freeAt = Math.min(this.#freeAt, this.#clock.now() + this.#spacing);
    const wait = this.#freeAt - this.#clock.now();
    if (wait <= 0) return this.now(action);
    this.#cancel?.();
    this.#cancel = this.#clock.after(wait, () => this.now(action));
  }

  /** Goes ahead of the pace, and in place of any action that waits. */
  now(action: () => void): void {
    this.#cancel?.();
    this.#freeAt =
      Math.max(this.#freeAt, this.#clock.now() - (this.#burst - 1) * this.#spacing) + this.#spacing;
    action();
  }
}
