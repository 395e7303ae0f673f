import type { FloorCall, FloorVerdict, Member } from '../main/protocol/floor.ts';

/** Every errand follows one track, so a position is a number: 0.5 is halfway from the desk to the kiosk. */
export const DESK = 0;
export const KIOSK = 1;
export const DOOR = 2;

/** How many can stand at the kiosk, and at the door. Others are served at their desks, so no crowd forms. */
export const STANDING_PLACES = 6;

export interface WorkerFrame extends Member {
  spot: number;
  /** 1 while walking away from the desk, -1 while walking back. */
  heading: -1 | 0 | 1;
  kioskPlace: number;
  doorPlace: number;
  thinking: boolean;
  speech?: string;
  /** The call whose memo is in hand. */
  memo?: FloorCall;
  /** The call whose verdict is shown overhead. */
  stamp?: FloorCall;
  /** The oldest call that waits for the founder. */
  waiting?: FloorCall;
  lastCall?: FloorCall;
}

export type Tally = Record<FloorVerdict, number>;

/** One moment of the room, as plain data. */
export interface Frame {
  /** Counts the steps of the room's small animations. It stands still while halted. */
  beat: number;
  halted: boolean;
  /** By role, then by name. */
  workers: WorkerFrame[];
  tally: Tally;
  latest?: Member & { call: FloorCall };
}
