import type { FloorCall, FloorEvent, Member, FloorVerdict } from '../main/protocol/floor.ts';
import { type Frame, STANDING_PLACES } from './frame.ts';
import { type Moment, Worker } from './worker.ts';

export const BEAT_MS = 125;
const REMEMBERED_CALLS = 4096;

const compare = (first: string, second: string): number => (first < second ? -1 : first > second ? 1 : 0);

/** Turns events into frames. It uses no clock and no randomness: a frame depends only on the events and its time. */
export class Simulation {
  readonly #workers = new Map<string, Worker>();
  readonly #verdicts = new Map<string, FloorVerdict>();
  readonly #tally = { allowed: 0, approved: 0, denied: 0 };
  #latest: Frame['latest'];
  #time = -Infinity;
  #haltedAt?: number;
  #haltedFor = 0;

  /** An event that is older than the one before it counts as simultaneous, so a clock may be set back. */
  apply(event: FloorEvent): void {
    const now = this.#moment(event.at);
    this.#time = now.time;
    switch (event.kind) {
      case 'halt':
        this.#haltedAt ??= now.time;
        return;
      case 'resume':
        this.#haltedFor = now.time - now.roomTime;
        this.#haltedAt = undefined;
        return;
      case 'join':
        this.#worker(event);
        return;
      case 'think':
        return this.#worker(event).think(now.time);
      case 'think_end':
        return this.#worker(event).stopThinking();
      case 'say':
        return this.#worker(event).say(event.text, now.time);
      case 'call':
        return this.#call(this.#worker(event), event.call, now);
    }
  }

  /** With `still`, for reduced motion, the frame changes only when something happens. */
  frame(time: number, still = false): Frame {
    const now = this.#moment(time);
    const workers = [...this.#workers.values()].sort(
      (first, second) =>
        compare(first.role ?? '', second.role ?? '') || compare(first.profile, second.profile),
    );
    return {
      beat: still ? 0 : Math.floor(now.roomTime / BEAT_MS),
      halted: now.halted,
      workers: workers.map((worker) => worker.frame(now, still)),
      tally: { ...this.#tally, waiting: workers.reduce((sum, worker) => sum + worker.waiting.size, 0) },
      latest: this.#latest,
    };
  }

  #moment(at: number): Moment {
    const time = Math.max(at, this.#time);
    return {
      time,
      roomTime: (this.#haltedAt ?? time) - this.#haltedFor,
      halted: this.#haltedAt !== undefined,
    };
  }

  #worker({ profile, role }: Member): Worker {
    const worker = this.#workers.get(profile) ?? new Worker(profile);
    this.#workers.set(profile, worker);
    worker.role = role ?? worker.role;
    return worker;
  }

  #call(worker: Worker, call: FloorCall, now: Moment): void {
    // A receipt is amended when its call is claimed and when it ends. Neither is a new errand.
    if (this.#verdicts.get(call.receipt) === call.verdict) return;
    this.#verdicts.set(call.receipt, call.verdict);
    if (this.#verdicts.size > REMEMBERED_CALLS) {
      for (const old of [...this.#verdicts.keys()].slice(0, REMEMBERED_CALLS / 2)) this.#verdicts.delete(old);
    }
    if (call.verdict !== 'waiting') this.#tally[call.verdict] += 1;
    this.#latest = { profile: worker.profile, role: worker.role, call };
    worker.call(call, now, {
      kiosk: () => this.#vacancy((other) => other.kioskPlaceHeld(now.roomTime)),
      door: () => this.#vacancy((other) => other.doorPlaceHeld(now.roomTime)),
    });
  }

  #vacancy(heldBy: (worker: Worker) => number | undefined): number | undefined {
    const held = new Set([...this.#workers.values()].map(heldBy));
    for (let place = 0; place < STANDING_PLACES; place += 1) if (!held.has(place)) return place;
    return undefined;
  }
}
