import type { FloorEvent } from '../main/protocol/floor.ts';
import type { Frame } from './frame.ts';
import { Simulation } from './simulation.ts';
import { LONGEST_ERRAND_MS } from './worker.ts';

const LEAD_IN_MS = 500;
const LONGEST_PAUSE_MS = 3000;
const BETWEEN_CALLS_MS = 2400;
const AT_THE_DOOR_MS = 4000;

/**
 * Past events at a pace that can be watched, in their true order: hours of waiting shrink to seconds, and
 * one worker's calls are spread out. Time starts at 0.
 */
export class Playback {
  readonly duration: number;
  readonly #events: FloorEvent[] = [];
  readonly #trueTimes: number[] = [];
  #simulation = new Simulation();
  #applied = 0;

  constructor(events: readonly FloorEvent[]) {
    const ordered = events.toSorted((first, second) => first.at - second.at);
    const startedAt = ordered[0]?.at ?? 0;
    const add = (event: FloorEvent, at: number): void => {
      this.#events.push({ ...event, at });
      this.#trueTimes.push(event.at);
    };
    // Everyone is seated from the start, so that the room keeps its shape.
    const members = new Map(
      ordered.flatMap((event) => ('profile' in event ? [[event.profile, event.role]] : [])),
    );
    for (const [profile, role] of members) add({ kind: 'join', at: startedAt, profile, role }, 0);

    const freeAt = new Map<string, number>();
    let time = LEAD_IN_MS;
    let previous = startedAt;
    for (const event of ordered) {
      time += Math.min(event.at - previous, LONGEST_PAUSE_MS);
      previous = event.at;
      if (event.kind === 'call') {
        time = Math.max(time, freeAt.get(event.profile) ?? 0);
        const busyFor = event.call.verdict === 'waiting' ? AT_THE_DOOR_MS : BETWEEN_CALLS_MS;
        freeAt.set(event.profile, time + busyFor);
      }
      add(event, time);
    }
    this.duration = time + LONGEST_ERRAND_MS;
  }

  /** Any time may be asked for, in any order. */
  frame(time: number, still = false): Frame {
    if (time < (this.#events[this.#applied - 1]?.at ?? 0)) {
      this.#simulation = new Simulation();
      this.#applied = 0;
    }
    for (let next; (next = this.#events[this.#applied]) && next.at <= time; this.#applied += 1) {
      this.#simulation.apply(next);
    }
    return this.#simulation.frame(time, still);
  }

  /** When the latest event up to `time` really happened. */
  trueTime(time: number): number | undefined {
    return this.#trueTimes[this.#events.findLastIndex((event) => event.at <= time)];
  }
}
