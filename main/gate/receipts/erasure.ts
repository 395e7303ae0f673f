// The one change that is ever made to a stored event: taking a receipt's input out of it.
import type { Database } from 'better-sqlite3';
import { parseObject } from '../../../engine/json.ts';
import type { Chain } from './chain.ts';
import { Checkpoints, endOfGap, type Predecessor } from './checkpoints.ts';
import { digestOf, START, type Link, type Rewrite, type StoredEvent } from './link.ts';
import { ACTION_PREFIX, ERASABLE_FIELDS } from '../../protocol/receipt.ts';

const ERASED = new Set<string>([...ERASABLE_FIELDS, 'salt']);
const REWRITE = 'UPDATE events SET body = ? WHERE seq = ?';

function erasedBody({ body, amends }: StoredEvent): string {
  const fields = parseObject(body) ?? {};
  // A grant's reason quotes no input, and is the only record of whom the grant was for.
  const keepsReason = fields.tool === `${ACTION_PREFIX}grant` && fields.call_id === undefined;
  const kept = Object.entries(fields).filter(
    ([name]) => !ERASED.has(name) || (keepsReason && name === 'reason'),
  );
  return JSON.stringify({ ...Object.fromEntries(kept), erased: amends === null || undefined });
}

function eventsOf(database: Database, seq: number): StoredEvent[] {
  return database
    .prepare<{ seq: number }, StoredEvent>(
      'SELECT * FROM events WHERE (seq = @seq AND amends IS NULL) OR amends = @seq ORDER BY seq',
    )
    .all({ seq });
}

function predecessorOf(database: Database, checkpoints: Checkpoints, seq: number): Predecessor | undefined {
  if (seq === 1) return START;
  const stored = database.prepare<[number], Link>('SELECT seq, hash FROM events WHERE seq = ?').get(seq - 1);
  const gap = [...checkpoints.gaps.values()].findLast(({ gap: [, last] }) => last === seq - 1);
  return stored ?? (gap && endOfGap(gap));
}

/**
 * Erases the receipts that start at these events, and returns those that still had something to erase.
 * `alongside` is committed with the change.
 */
export function eraseReceipts(
  database: Database,
  chain: Chain,
  firstEvents: number[],
  alongside: () => void,
): number[] {
  const checkpoints = new Checkpoints(database);
  const receipts: Link[] = [];
  const changed: StoredEvent[] = [];
  const rewritten: Rewrite[] = [];
  for (const seq of firstEvents) {
    const events = eventsOf(database, seq);
    const toChange = events.filter((row) => erasedBody(row) !== row.body);
    if (events[0] && toChange.length > 0) receipts.push({ seq, hash: events[0].hash });
    for (const row of toChange) {
      const erased = { ...row, body: erasedBody(row) };
      const previous = predecessorOf(database, checkpoints, row.seq);
      changed.push(erased);
      // An event that was edited is erased but not vouched for, so that the edit still shows.
      if (previous && checkpoints.isIntact(previous, row))
        rewritten.push([row.seq, digestOf(previous.hash, erased)]);
    }
  }
  if (changed.length === 0) return [];
  const update = database.prepare<[string, number]>(REWRITE);
  chain.checkpointErasure(receipts, rewritten, () => {
    for (const { body, seq } of changed) update.run(body, seq);
    alongside();
  });
  return receipts.map(({ seq }) => seq);
}

/** Erases again the events that an erasure on the chain lists, where an older copy has brought them back. Returns how many. */
export function reapplyErasures(database: Database): number {
  const { erased, rewritten } = new Checkpoints(database);
  const restored = [...new Set(erased.map(({ seq }) => seq))]
    .flatMap((seq) => eventsOf(database, seq))
    .filter((row) => rewritten.has(row.seq) && erasedBody(row) !== row.body);
  const update = database.prepare<[string, number]>(REWRITE);
  for (const row of restored) update.run(erasedBody(row), row.seq);
  return restored.length;
}

/** Writes the database anew and empties its log, since both keep the bytes of what was changed or deleted. */
export function dropOldBytes(database: Database): void {
  database.exec('VACUUM');
  const [log] = database.pragma('wal_checkpoint(TRUNCATE)') as { busy: number }[];
  if (log?.busy) throw new Error('another program is reading the store');
}
