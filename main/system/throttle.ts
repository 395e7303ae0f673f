import type { Clock } from './clock.ts';

/** Lets something happen at most `most` times in any `span`, counted apart for each key. */
export class Throttle {
  readonly #clock: Clock;
  readonly #limit: { most: number; span: number };
  readonly #times = new Map<string, number[]>();

  constructor(clock: Clock, limit: { most: number; span: number }) {
    this.#clock = clock;
    this.#limit = limit;
  }

  /** A time in the future counts only while it is near, so that a clock that was set back silences nothing for long. */
  #recent(key: string): number[] {
    const now = this.#clock.now();
    return (this.#times.get(key) ?? []).filter((at) => Math.abs(now - at) < this.#limit.span);
  }

  /** Whether it may happen now. If so, it is counted. */
  take(key = ''): boolean {
    const recent = this.#recent(key);
    if (recent.length >= this.#limit.most) return false;
    this.#times.set(key, [...recent, this.#clock.now()]);
    return true;
  }

  /** How long it is until `take` would succeed. */
  delay(key = ''): number {
    const blocking = this.#recent(key).at(-this.#limit.most);
    return blocking === undefined ? 0 : blocking + this.#limit.span - this.#clock.now();
  }
}
