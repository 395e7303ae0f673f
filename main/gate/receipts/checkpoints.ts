// What the chain says about itself: which events are gone, and which were erased.
// A checkpoint is an event like any other, so an edited one breaks the chain.
import type { Database } from 'better-sqlite3';
import { isObject, parseObject, type Json } from '../../../engine/json.ts';
import { callKey, CHECKPOINT, digestOf, hashOf, type EventRow, type Gap, type Link } from './chain-format.ts';

type GapCause = 'retention' | 'power_cut' | 'head_missing' | 'repair' | 'restore';

export type Checkpoint =
  | { cause: GapCause; gaps: Gap[]; note?: string }
  /** `rewritten` has each event that the erasure changed, with its `digestOf` afterwards. */
  | { cause: 'erasure'; receipts: Link[]; rewritten: [seq: number, digest: string][] };

interface KnownGap {
  gap: Gap;
  cause: GapCause;
}

/** The link before an event. If damage took that link's hash, `next` is what the event must hash to instead. */
export type Predecessor = Link & { next?: string };

export const isDamage = (cause: GapCause): boolean => cause === 'repair' || cause === 'restore';

export function endOfGap({ gap: [, seq, hash, next], cause }: KnownGap): Predecessor {
  return { seq, hash, next: isDamage(cause) ? next : undefined };
}

const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** Release 0.1.0 hashed half a surrogate pair that SQLite then stored as U+FFFD. The body still has the original. */
function asHashed(row: EventRow): EventRow {
  const { profile, call_id: callId, work_order: workOrder } = parseObject(row.body) ?? {};
  const key =
    typeof profile === 'string' && typeof callId === 'string' ? callKey(profile, callId) : undefined;
  const original = (stored: string | null, written: Json | undefined): string | null =>
    typeof written === 'string' && written.toWellFormed() === stored ? written : stored;
  return { ...row, call_key: original(row.call_key, key), work_order: original(row.work_order, workOrder) };
}

export class Checkpoints {
  /** Keyed by the gap's first event. A later checkpoint overrides an earlier one. */
  readonly gaps = new Map<number, KnownGap>();
  /** The first event of each receipt that was erased. */
  readonly erased: Link[] = [];
  /** Each event that an erasure rewrote, with its digest after the latest one. */
  readonly rewritten = new Map<number, string>();
  /** The events that once followed a gap whose hash was lost. A restore may have filled the gap since. */
  readonly #afterLostHash = new Set<number>();
  readonly #database: Database;
  #newest = 0;

  constructor(database: Database) {
    this.#database = database;
    this.readNew();
  }

  readNew(): void {
    const select = this.#database.prepare<[number], { seq: number; body: string }>(
      `SELECT seq, body FROM events WHERE amends = ${CHECKPOINT} AND seq > ? ORDER BY seq`,
    );
    for (const { seq, body } of select.all(this.#newest)) {
      const { cause, gaps, receipts, rewritten } = parseObject(body) ?? {};
      this.#newest = seq;
      for (const gap of asList(gaps).filter(Array.isArray) as Gap[]) {
        this.gaps.set(gap[0], { gap, cause: cause as GapCause });
        if (gap[2] === '') this.#afterLostHash.add(gap[1] + 1);
      }
      if (cause !== 'erasure') continue;
      for (const [event, digest] of asList(rewritten).map(asList))
        this.rewritten.set(Number(event), String(digest));
      for (const link of asList(receipts).filter(isObject))
        this.erased.push({ seq: Number(link.seq), hash: String(link.hash) });
    }
  }

  /** Whether an event is as it was written, or as an erasure left it. */
  isIntact(previous: Predecessor, row: EventRow & Link): boolean {
    const expected = previous.next ?? row.hash;
    return (
      hashOf(previous.hash, row) === expected ||
      this.rewritten.get(row.seq) === digestOf(previous.hash, row) ||
      (this.#afterLostHash.has(row.seq) && this.rewritten.get(row.seq) === digestOf('', row)) ||
      hashOf(previous.hash, asHashed(row)) === expected
    );
  }
}

export const readGaps = (database: Database): KnownGap[] => [...new Checkpoints(database).gaps.values()];
