import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { parseObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { ChainProblem, Verification } from '../../protocol/receipt.ts';
import { CHECKPOINT, START, type Link, type SealKey, type StoredEvent } from './chain-format.ts';
import { Checkpoints, endOfGap, isDamage, type Predecessor } from './checkpoints.ts';
import { receiptId } from './id.ts';

/** What is known of the chain from outside the database: from the head file, and from the keychain. */
interface OutsideRecords {
  head?: Link;
  anchor?: Link;
  key?: SealKey;
}

const ROWS_PER_STEP = 500;
const PROBLEMS_IN_SUMMARY = 20;

const missing = (first: number, last: number): string =>
  first === last ? `Event ${first} is missing` : `Events ${first} to ${last} are missing`;

function summaryOf(problems: ChainProblem[]): string {
  const texts = problems.slice(0, PROBLEMS_IN_SUMMARY).map(({ text }) => text);
  const others = problems.length - texts.length;
  if (others > 0) texts.push(`There ${others === 1 ? 'is' : 'are'} ${plural(others, 'more problem')}.`);
  return texts.join(' ');
}

/** Finds every problem, so that one cannot be hidden behind others. */
export async function verifyChain(
  database: Database,
  { head, anchor, key }: OutsideRecords,
): Promise<Verification> {
  const select = database.prepare<[number], StoredEvent>(
    `SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ${ROWS_PER_STEP}`,
  );
  const checkpoints = new Checkpoints(database);
  const problems: ChainProblem[] = [];
  const repairs: Verification['repairs'] = [];
  const counts = { events: 0, sealed: 0, lostInPowerCuts: 0, lostToDamage: 0 };
  let last: Predecessor = START;

  function skipGapsBefore(seq: number): void {
    for (let known; (known = checkpoints.gaps.get(last.seq + 1));) {
      if (known.gap[1] <= last.seq || known.gap[1] >= seq) return;
      if (known.cause === 'power_cut') counts.lostInPowerCuts += known.gap[1] - last.seq;
      if (isDamage(known.cause)) counts.lostToDamage += known.gap[1] - last.seq;
      last = endOfGap(known);
    }
  }

  function checkCheckpoint({ seq, at, body }: StoredEvent, isSealed: boolean): void {
    const { cause, note } = parseObject(body) ?? {};
    if (typeof note === 'string') repairs.push({ at, note });
    // Anyone can add an unsealed event at the end, and an erasure vouches for earlier ones.
    if (cause === 'erasure' && key && seq > key.since && !isSealed)
      problems.push({
        text: `Event ${seq} records an erasure that the keychain did not seal, so it is forged.`,
      });
    if (cause === 'head_missing')
      problems.push({
        text: `The record of the newest event was missing after event ${seq - 1}, so later ones may have been cut off.`,
      });
  }

  function check(row: StoredEvent): void {
    const { seq, amends, hash, seal } = row;
    const isSealed = key !== undefined && seal !== null && seal.startsWith(key.id);
    const isForged =
      (isSealed && seal !== key.seal(hash)) ||
      [head, anchor].some((link) => link?.seq === seq && link.hash !== hash);
    if (seq !== last.seq + 1) problems.push({ text: `${missing(last.seq + 1, seq - 1)}.`, unchecked: seq });
    else if (!checkpoints.isIntact(last, row)) {
      const receipt = amends === CHECKPOINT ? undefined : receiptId(Math.trunc(Number(amends)) || seq);
      problems.push({ text: `Event ${seq} was changed after it was written.`, receipt });
    } else if (isSealed && !isForged) counts.sealed++;
    if (isForged) problems.push({ text: `The chain was rewritten at or before event ${seq}.` });
    if (amends === CHECKPOINT) checkCheckpoint(row, isSealed);
  }

  for (let rows = select.all(0); rows.length > 0; rows = select.all(last.seq)) {
    // Retention or an erasure may have run since the last step.
    checkpoints.readNew();
    for (const row of rows) {
      skipGapsBefore(row.seq);
      check(row);
      counts.events++;
      last = row;
    }
    await yieldToCalls();
  }
  const end = Math.max(head?.seq ?? 0, anchor?.seq ?? 0);
  if (end > last.seq) problems.push({ text: `${missing(last.seq + 1, end)} from the end.` });
  if (!head && last.seq > 0) problems.push({ text: 'The record of the newest event is missing.' });
  const erased = [...new Set(checkpoints.erased.map(({ seq }) => receiptId(seq)))];
  const ok = problems.length === 0;
  const problem = ok ? undefined : summaryOf(problems);
  return { ok, ...counts, sealed: key && counts.sealed, repairs, erased, problem, problems };
}
