// A hole is a span of events that damage took from the chain, or that nothing accounts for. This finds and fills them.
import type { Database } from 'better-sqlite3';
import { hashOf, START, type EventRow, type Gap, type Link } from '../receipts/chain-format.ts';
import { isDamage, readGaps } from '../receipts/checkpoints.ts';
import { reapplyErasures } from '../receipts/erased-events.ts';
import { hashesIn, lastEvent } from '../receipts/rows.ts';

export interface Hole {
  first: number;
  last: number;
  /** The times of the nearest events on either side. */
  from?: number;
  until?: number;
  /** The entry of an earlier repair that accounts for it. */
  recordedAs?: Gap;
}

/** The spans of numbers, from `after` to `end`, that no stored event has. */
function missingSpans(database: Database, end: number, after: number): Hole[] {
  const select = database.prepare<[object], Hole>(
    `SELECT * FROM (
       SELECT seq + 1 AS first, lead(seq, 1, @end + 1) OVER later - 1 AS last, at AS "from", lead(at) OVER later AS until
       FROM (SELECT @after AS seq, NULL AS at UNION ALL SELECT seq, at FROM events WHERE seq > @after)
       WINDOW later AS (ORDER BY seq))
     WHERE last >= first`,
  );
  // SQLite gives null for a time that is not known.
  return select
    .all({ end, after })
    .map((span) => ({ ...span, from: span.from ?? undefined, until: span.until ?? undefined }));
}

/** In order, up to the newest event or `end`, whichever is later. What retention or a power cut took is no hole. */
export function findHoles(database: Database, { end = 0, after = 0 } = {}): Hole[] {
  const gaps = readGaps(database);
  const removed = new Map(gaps.filter(({ cause }) => !isDamage(cause)).map(({ gap }) => [gap[0], gap[1]]));
  const losses = gaps.filter(({ cause }) => isDamage(cause)).map(({ gap }) => gap);
  const holes: Hole[] = [];
  for (const span of missingSpans(database, end, after)) {
    let open: Hole | undefined;
    for (let seq = span.first; seq <= span.last; seq++) {
      const removedTo = removed.get(seq);
      if (removedTo !== undefined && removedTo >= seq) {
        [seq, open] = [removedTo, undefined];
        continue;
      }
      const recordedAs = losses.findLast(([first, last]) => first <= seq && seq <= last);
      if (open && open.recordedAs === recordedAs) open.last = seq;
      else holes.push((open = { ...span, first: seq, last: seq, recordedAs }));
    }
  }
  return holes;
}

export const sizeOf = (holes: Hole[]): number =>
  holes.reduce((total, { first, last }) => total + last - first + 1, 0);

/**
 * Whether the two are the same chain, judged by the newest event that both have. Each hash covers all the events
 * before it. Undefined if they have no event in common.
 */
export function isSameChain(store: Database, copy: Database): boolean | undefined {
  const hashAt = hashesIn(store);
  const newestFirst = copy.prepare<[number], Link>(
    'SELECT seq, hash FROM events WHERE seq <= ? ORDER BY seq DESC',
  );
  for (const { seq, hash } of newestFirst.iterate(lastEvent(store).seq)) {
    const stored = hashAt(seq);
    if (stored !== undefined) return stored === hash;
  }
  return undefined;
}

/** `copy` is a verified copy of the same chain. Returns how many events it gave. */
export function fillHoles(database: Database, holes: Hole[], copy: string): number {
  database.prepare('ATTACH ? AS copy').run(copy);
  try {
    const fill = database.prepare(
      'INSERT OR IGNORE INTO main.events SELECT * FROM copy.events WHERE seq BETWEEN ? AND ?',
    );
    const filled = database.transaction(() =>
      holes.reduce((total, { first, last }) => total + fill.run(first, last).changes, 0),
    )();
    // The copy may be older than an erasure.
    if (reapplyErasures(database) > 0) database.exec('VACUUM main');
    return filled;
  } finally {
    database.exec('DETACH copy');
  }
}

/** The hole as a checkpoint lists it. `head` is the link from which the chain goes on. */
export function gapOf(database: Database, { first, last, recordedAs }: Hole, head: Link = START): Gap {
  if (recordedAs?.[1] === last) return recordedAs.with(0, first) as Gap;
  if (head.seq === last) return [first, last, head.hash];
  const next = database.prepare<[number], EventRow>('SELECT * FROM events WHERE seq = ?').get(last + 1);
  return next ? [first, last, '', hashOf('', next)] : [first, last, ''];
}
