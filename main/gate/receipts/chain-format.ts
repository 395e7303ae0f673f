import { createHmac } from 'node:crypto';
import { sha256 } from '../../../engine/hashes.ts';

export interface EventRow {
  seq: number;
  at: number;
  amends: number | null;
  call_key: string | null;
  work_order: string | null;
  kept: 0 | 1;
  body: string;
}

/** A place in the chain. */
export interface Link {
  seq: number;
  hash: string;
}

export const START: Link = { seq: 0, hash: '0'.repeat(64) };

/** The `amends` of a checkpoint: an event that belongs to no receipt, and accounts for events that are gone or erased. */
export const CHECKPOINT = 0;

/**
 * Events `first` to `last` are gone, and `hash` was the last one's. Where damage took that hash too, it is '' and
 * `next` is `hashOf('', row)` of the event that follows, so that this one still cannot be edited unseen.
 */
export type Gap = [first: number, last: number, hash: string, next?: string];

export type StoredEvent = EventRow & Link & { seal: string | null };

export const callKey = (profile: string, callId: string): string => `${profile}\n${callId}`;

export function hashOf(
  previous: string,
  { seq, at, amends, call_key, work_order, kept, body }: EventRow,
): string {
  return sha256(previous + JSON.stringify([seq, at, amends, call_key, work_order, kept]) + body);
}

/** Stands in for the hash of an erased event. It covers that hash and the one before, so neither can be replaced. */
export const digestOf = (previous: string, row: EventRow & Link): string => hashOf(previous + row.hash, row);

/** Anyone can compute hashes anew. A seal takes the key in the keychain. */
export class SealKey {
  /** Starts each seal, so that one made with an earlier key is not mistaken for a forgery. */
  readonly id: string;
  /** The newest event when the key was made. An erasure after it counts only with this key's seal. */
  readonly since: number;
  readonly #key: Buffer;

  constructor(hex: string, since = 0) {
    this.id = sha256(hex).slice(0, 4);
    this.since = since;
    this.#key = Buffer.from(hex, 'hex');
  }

  seal(hash: string): string {
    return this.id + createHmac('sha256', this.#key).update(hash).digest('hex').slice(0, 32);
  }
}
