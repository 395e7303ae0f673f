import type { FloorCall } from '../main/protocol/floor.ts';
import { DESK, DOOR, KIOSK, type WorkerFrame } from './frame.ts';

const WALK_MS = 1400;
const STAMP_MS = { allowed: 900, waiting: 0, approved: 1600, denied: 2600 };
const SPEECH_MS = 5000;
// An agent that dies mid-thought never says that it has finished.
const THOUGHT_MS = 120_000;

/** From a call at the desk until its worker is seated again, at the longest. */
export const LONGEST_ERRAND_MS = 2 * DOOR * WALK_MS + STAMP_MS.denied;

export interface Moment {
  time: number;
  /** The time, not counting the time spent halted. Walking follows this clock, so a halt stops the room. */
  roomTime: number;
  halted: boolean;
}

/** Standing places that nobody holds, if there are any. */
interface Vacancies {
  kiosk(): number | undefined;
  door(): number | undefined;
}

/** A walk out, a stay and a walk back to the desk, in room time. */
interface Trip {
  from: number;
  to: number;
  startsAt: number;
  arrivesAt: number;
  leavesAt: number;
}

export class Worker {
  readonly profile: string;
  role?: string;
  readonly waiting = new Map<string, FloorCall>();
  #kioskPlace = 0;
  #doorPlace = 0;
  #trip?: Trip;
  #memo?: FloorCall;
  #lastCall?: FloorCall;
  #stamp?: { call: FloorCall; from: number; until: number };
  #speech?: { text: string; until: number };
  #thinksUntil = -Infinity;

  constructor(profile: string) {
    this.profile = profile;
  }

  think(time: number): void {
    this.#thinksUntil = time + THOUGHT_MS;
  }

  stopThinking(): void {
    this.#thinksUntil = -Infinity;
  }

  say(text: string, time: number): void {
    this.stopThinking();
    this.#speech = { text, until: time + SPEECH_MS };
  }

  call(call: FloorCall, now: Moment, vacancies: Vacancies): void {
    this.stopThinking();
    this.#lastCall = call;
    const wasWaiting = this.waiting.delete(call.receipt);
    if (call.verdict === 'waiting') this.waiting.set(call.receipt, call);
    // A burst of ordinary calls must not wipe out a denial or a signature before anyone has seen it.
    const isHeld = this.#stamp && this.#stamp.call.verdict !== 'allowed' && now.time < this.#stamp.until;
    if (call.verdict === 'allowed' && isHeld) return;

    const stay = STAMP_MS[call.verdict];
    let walk = 0;
    if (this.waiting.size > 0) this.#queue(now, vacancies);
    else if (wasWaiting) walk = this.#leaveDoor(now, stay);
    else if (!now.halted) walk = this.#visitKiosk(now, stay, vacancies);
    this.#memo = call;
    if (call.verdict === 'waiting') return;
    const from = now.time + (now.halted ? 0 : walk);
    this.#stamp = { call, from, until: from + stay };
  }

  kioskPlaceHeld(roomTime: number): number | undefined {
    return this.#trip?.to === KIOSK && roomTime < this.#trip.leavesAt + WALK_MS / 2
      ? this.#kioskPlace
      : undefined;
  }

  doorPlaceHeld(roomTime: number): number | undefined {
    return this.#trip?.to === DOOR && roomTime < this.#trip.leavesAt ? this.#doorPlace : undefined;
  }

  /** With `still`, nobody is ever between two places. */
  frame({ time, roomTime, halted }: Moment, still: boolean): WorkerFrame {
    const trip = this.#trip;
    const stamp = this.#stamp;
    const resting = trip && roomTime < trip.leavesAt ? trip.to : DESK;
    const spot = still ? resting : this.#spot(roomTime);
    const [waiting] = this.waiting.values();
    return {
      profile: this.profile,
      role: this.role,
      spot,
      heading: spot === resting ? 0 : spot < resting ? 1 : -1,
      kioskPlace: this.#kioskPlace,
      doorPlace: this.#doorPlace,
      thinking: !halted && time < this.#thinksUntil,
      speech: !halted && this.#speech && time < this.#speech.until ? this.#speech.text : undefined,
      memo: spot === DESK ? undefined : (waiting ?? this.#memo),
      stamp: stamp && (still || time >= stamp.from) && time < stamp.until ? stamp.call : undefined,
      waiting,
      lastCall: this.#lastCall,
    };
  }

  #spot(roomTime: number): number {
    if (!this.#trip) return DESK;
    const { from, to, startsAt, arrivesAt, leavesAt } = this.#trip;
    if (roomTime < arrivesAt) return from + (Math.sign(to - from) * (roomTime - startsAt)) / WALK_MS;
    return roomTime <= leavesAt ? to : Math.max(DESK, to - (roomTime - leavesAt) / WALK_MS);
  }

  /** Returns how long the walk takes. */
  #go(to: number, { roomTime }: Moment, stay: number): number {
    const from = this.#spot(roomTime);
    const walk = Math.abs(to - from) * WALK_MS;
    const arrivesAt = roomTime + walk;
    this.#trip = { from, to, startsAt: roomTime, arrivesAt, leavesAt: arrivesAt + stay };
    return walk;
  }

  #visitKiosk(now: Moment, stay: number, vacancies: Vacancies): number {
    const place = this.kioskPlaceHeld(now.roomTime) ?? vacancies.kiosk();
    if (place === undefined) return 0;
    this.#kioskPlace = place;
    return this.#go(KIOSK, now, stay);
  }

  #queue(now: Moment, vacancies: Vacancies): void {
    const place = this.doorPlaceHeld(now.roomTime) ?? vacancies.door();
    if (place === undefined) return;
    this.#doorPlace = place;
    this.#go(DOOR, now, Infinity);
  }

  #leaveDoor(now: Moment, stay: number): number {
    return this.doorPlaceHeld(now.roomTime) === undefined ? 0 : this.#go(DOOR, now, stay);
  }
}
