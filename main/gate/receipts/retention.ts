import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Chain } from './chain.ts';
import type { Gap, Link } from './chain-format.ts';
import { seqOf } from './id.ts';

const EVENTS_PER_STEP = 1000;

function gapsOf(links: Link[]): Gap[] {
  const gaps: Gap[] = [];
  for (const { seq, hash } of links) {
    const open = gaps.at(-1);
    if (open?.[1] === seq - 1) [open[1], open[2]] = [seq, hash];
    else gaps.push([seq, seq, hash]);
  }
  return gaps;
}

/**
 * Deletes receipts from before `cutoff`, except ships, money, carded calls, founder actions and those in `spared`.
 * Returns how many went.
 */
export async function pruneReceipts(
  database: Database,
  chain: Chain,
  cutoff: number,
  spared: string[],
): Promise<number> {
  const firstFrom = database.prepare<[number], number>('SELECT min(seq) FROM events WHERE seq >= ?').pluck();
  const expired = database.prepare<[number, number, number, string], Link & { amends: number | null }>(
    `WITH old AS (
       SELECT seq FROM events WHERE seq >= ? AND seq < ? AND amends IS NULL AND kept = 0 AND at < ?
         AND seq NOT IN (SELECT value FROM json_each(?)))
     SELECT seq, hash, amends FROM events WHERE seq IN old OR amends IN old ORDER BY seq`,
  );
  const remove = database.prepare<[number, number]>('DELETE FROM events WHERE seq BETWEEN ? AND ?');
  const sparedSeqs = JSON.stringify(spared.map(seqOf));
  let removed = 0;
  for (let first = firstFrom.get(0); first; first = firstFrom.get(first + EVENTS_PER_STEP)) {
    const events = expired.all(first, first + EVENTS_PER_STEP, cutoff, sparedSeqs);
    if (events.length > 0) {
      const gaps = gapsOf(events);
      // The checkpoint comes first, because a listed event that is still stored verifies, and an unlisted gap does not.
      chain.checkpoint({ cause: 'retention', gaps });
      database.transaction(() => gaps.forEach(([from, to]) => remove.run(from, to)))();
      removed += events.filter(({ amends }) => amends === null).length;
    }
    await yieldToCalls();
    if (!database.open) break;
  }
  return removed;
}
