import type { FeedUpdate, FloorEvent } from '../main/protocol/floor.ts';
import type { Frame } from './frame.ts';
import { Simulation } from './simulation.ts';

export const POLL_MS = 250;
// The picture runs this far behind, so that an errand is known before its first step is due.
const DELAY_MS = POLL_MS + 100;

/** Follows the feed. `now` is any steady clock of the viewer's, in milliseconds. */
export class LiveFeed {
  cursor?: string;
  #simulation = new Simulation();
  #due: FloorEvent[] = [];
  #offset = 0;

  accept({ cursor, fresh, events, now: gateNow }: FeedUpdate, now: number): void {
    this.cursor = cursor;
    this.#applyUntil(fresh ? -Infinity : now + this.#offset);
    const offset = gateNow - now - DELAY_MS;
    // An answer's travel time varies. Following it would make the walking stutter.
    if (fresh || Math.abs(offset - this.#offset) > 4 * DELAY_MS) this.#offset = offset;
    if (fresh) [this.#simulation, this.#due] = [new Simulation(), []];
    this.#due.push(...events);
    if (fresh) this.#applyUntil(Infinity);
  }

  frame(now: number, still = false): Frame {
    this.#applyUntil(now + this.#offset);
    return this.#simulation.frame(now + this.#offset, still);
  }

  #applyUntil(time: number): void {
    const last = this.#due.findLastIndex((event) => event.at <= time);
    for (const event of this.#due.splice(0, last + 1)) this.#simulation.apply(event);
  }
}
