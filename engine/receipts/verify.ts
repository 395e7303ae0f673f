import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { parseObject } from '../json.ts';
import { CHECKPOINT, hashOf, START, type EventRow, type Gap, type Link, type SealKey } from './link.ts';

export type Verification = {
  events: number;
  /** How many carry a good seal. Absent when the keychain could not be asked. */
  sealed?: number;
  /** Looks and drafts that were not yet on disk when the machine went down. */
  lostInPowerCuts: number;
} & ({ ok: true } | { ok: false; problem: string });

interface Witnesses {
  head?: Link;
  anchor?: Link;
  key?: SealKey;
}

type StoredEvent = EventRow & Link & { seal: string | null };

const ROWS_PER_STEP = 500;
const REPORTED_PROBLEMS = 5;

/** By their first event. A checkpoint is an event itself, so a forged one breaks the chain. */
export function readGaps(database: Database): Map<number, { gap: Gap; isPowerCut: boolean }> {
  const bodies = database
    .prepare<[], string>(`SELECT body FROM events WHERE amends = ${CHECKPOINT} ORDER BY seq`)
    .pluck()
    .all();
  return new Map(
    bodies.flatMap((body) => {
      const { cause, gaps } = parseObject(body) ?? {};
      const listed = (Array.isArray(gaps) ? gaps.filter(Array.isArray) : []) as Gap[];
      return listed.map((gap) => [gap[0], { gap, isPowerCut: cause === 'power_cut' }] as const);
    }),
  );
}

const missing = (first: number, last: number): string =>
  first === last ? `Event ${first} is missing` : `Events ${first} to ${last} are missing`;

export async function verifyChain(
  database: Database,
  { head, anchor, key }: Witnesses,
): Promise<Verification> {
  const select = database.prepare<[number], StoredEvent>(
    `SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ${ROWS_PER_STEP}`,
  );
  const problems: string[] = [];
  const counts = { events: 0, sealed: 0, lostInPowerCuts: 0 };
  let gaps = readGaps(database);
  let last = START;

  function skipGapsBefore(seq: number): void {
    // Retention may have run since the gaps were read.
    if (last.seq + 1 < seq && !gaps.has(last.seq + 1) && problems.length < REPORTED_PROBLEMS)
      gaps = readGaps(database);
    for (
      let known = gaps.get(last.seq + 1);
      known && known.gap[1] > last.seq && known.gap[1] < seq;
      known = gaps.get(last.seq + 1)
    ) {
      if (known.isPowerCut) counts.lostInPowerCuts += known.gap[1] - last.seq;
      last = { seq: known.gap[1], hash: known.gap[2] };
    }
  }

  function problemWith(row: StoredEvent): string | undefined {
    if (row.seq !== last.seq + 1) return `${missing(last.seq + 1, row.seq - 1)}.`;
    if (row.hash !== hashOf(last.hash, row)) return `Event ${row.seq} was changed after it was written.`;
    const isSealed = key !== undefined && row.seal?.startsWith(key.id);
    const isForged =
      (isSealed && row.seal !== key.seal(row.hash)) ||
      [head, anchor].some((link) => link?.seq === row.seq && link.hash !== row.hash);
    if (isForged) return `The chain was rewritten at or before event ${row.seq}.`;
    if (isSealed) counts.sealed++;
    if (row.amends === CHECKPOINT && parseObject(row.body)?.cause === 'head_missing') {
      return `The record of the newest event was missing after event ${row.seq - 1}, so later ones may have been cut off.`;
    }
    return undefined;
  }

  for (let rows = select.all(0); rows.length > 0; rows = select.all(last.seq)) {
    for (const row of rows) {
      skipGapsBefore(row.seq);
      const problem = problemWith(row);
      if (problem && problems.length < REPORTED_PROBLEMS) problems.push(problem);
      counts.events++;
      last = row;
    }
    await yieldToCalls();
  }
  const end = Math.max(head?.seq ?? 0, anchor?.seq ?? 0);
  if (end > last.seq) problems.push(`${missing(last.seq + 1, end)} from the end.`);
  if (!head && last.seq > 0) problems.push('The record of the newest event is missing.');
  const totals = { ...counts, sealed: key && counts.sealed };
  return problems.length === 0
    ? { ok: true, ...totals }
    : { ok: false, ...totals, problem: problems.join(' ') };
}
