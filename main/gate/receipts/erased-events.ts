// The one change that is ever made to a stored event: taking a receipt's input out of it.
import type { Database } from 'better-sqlite3';
import { parseObject } from '../../../engine/json.ts';
import { ACTION_PREFIX, ERASABLE_FIELDS } from '../../protocol/receipt.ts';
import type { Chain } from './chain.ts';
import { digestOf, START, type StoredEvent } from './chain-format.ts';
import { Checkpoints, endOfGap, type Predecessor } from './checkpoints.ts';
import { eventsOf, hashesIn } from './rows.ts';

const ERASED = new Set<string>([...ERASABLE_FIELDS, 'salt']);

function erasedBody({ body, amends }: StoredEvent): string {
  const fields = parseObject(body) ?? {};
  // A grant's reason quotes no input, and is the only record of whom the grant was for.
  const keepsReason = fields.tool === `${ACTION_PREFIX}grant` && fields.call_id === undefined;
  const kept = Object.entries(fields).filter(
    ([name]) => !ERASED.has(name) || (keepsReason && name === 'reason'),
  );
  return JSON.stringify({ ...Object.fromEntries(kept), erased: amends === null || undefined });
}

const isUnerased = (row: StoredEvent): boolean => erasedBody(row) !== row.body;

function eraseRows(database: Database, rows: StoredEvent[]): void {
  const update = database.prepare<[string, number]>('UPDATE events SET body = ? WHERE seq = ?');
  for (const row of rows) update.run(erasedBody(row), row.seq);
}

function predecessorOf(database: Database, checkpoints: Checkpoints, seq: number): Predecessor | undefined {
  if (seq === 1) return START;
  const hash = hashesIn(database)(seq - 1);
  if (hash !== undefined) return { seq: seq - 1, hash };
  const gap = [...checkpoints.gaps.values()].findLast(({ gap: [, last] }) => last === seq - 1);
  return gap && endOfGap(gap);
}

/**
 * Erases the receipts that start at these events, and returns those that still had something to erase.
 * `alongside` is committed with the change.
 */
export function eraseReceipts(
  database: Database,
  chain: Chain,
  firstEvents: number[],
  alongside?: () => void,
): number[] {
  const checkpoints = new Checkpoints(database);
  const rows = firstEvents.flatMap((seq) => eventsOf(database, seq)).filter(isUnerased);
  if (rows.length === 0) return [];
  const changed = [...new Set(rows.map(({ seq, amends }) => amends ?? seq))];
  const hashAt = hashesIn(database);
  const receipts = changed.map((seq) => ({ seq, hash: hashAt(seq) ?? '' }));
  const rewritten = rows.flatMap((row): [number, string][] => {
    const previous = predecessorOf(database, checkpoints, row.seq);
    // An event that was edited is erased but not vouched for, so that the edit still shows.
    if (!previous || !checkpoints.isIntact(previous, row)) return [];
    return [[row.seq, digestOf(previous.hash, { ...row, body: erasedBody(row) })]];
  });
  chain.checkpoint({ cause: 'erasure', receipts, rewritten }, () => {
    eraseRows(database, rows);
    alongside?.();
  });
  return changed;
}

/** Erases again the events that an erasure on the chain lists, where an older copy has brought them back. Returns how many. */
export function reapplyErasures(database: Database): number {
  const { erased, rewritten } = new Checkpoints(database);
  const restored = [...new Set(erased.map(({ seq }) => seq))]
    .flatMap((seq) => eventsOf(database, seq))
    .filter((row) => rewritten.has(row.seq) && isUnerased(row));
  eraseRows(database, restored);
  return restored.length;
}

/** Writes the database anew and empties its log, since both keep the bytes of what was changed or deleted. */
export function dropOldBytes(database: Database): void {
  database.exec('VACUUM');
  const [log] = database.pragma('wal_checkpoint(TRUNCATE)') as { busy: number }[];
  if (log?.busy) throw new Error('another program is reading the store');
}
