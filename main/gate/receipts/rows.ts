// Reads the table of events, in the store or in a copy of it.
import type { Database } from 'better-sqlite3';
import type { Receipt } from '../../protocol/receipt.ts';
import { START, type Link, type StoredEvent } from './chain-format.ts';

/** SQL for a receipt's events as one JSON array, given its first event as a row named `opening`. */
export const EVENTS_OF_RECEIPT = `'[' || opening.body || coalesce(
  (SELECT ',' || group_concat(body, ',' ORDER BY seq) FROM events WHERE amends = opening.seq), '') || ']'`;

const withoutSalt = ({ salt, ...fields }: Receipt & { salt?: string }): Receipt => fields;

export const fieldsOf = (body: string): Partial<Receipt> => withoutSalt(JSON.parse(body) as Receipt);

/** Lays each event of an `EVENTS_OF_RECEIPT` array over those before it. */
export const receiptFrom = (events: string): Receipt =>
  withoutSalt(Object.assign({}, ...(JSON.parse(events) as object[])) as Receipt);

export function lastEvent(database: Database): Link & { at: number } {
  const select = database.prepare<[], StoredEvent>(
    'SELECT seq, hash, at FROM events ORDER BY seq DESC LIMIT 1',
  );
  return select.get() ?? { ...START, at: 0 };
}

/** The events of the receipt that starts at `seq`, in order. */
export function eventsOf(database: Database, seq: number): StoredEvent[] {
  const sql = 'SELECT * FROM events WHERE (seq = @seq AND amends IS NULL) OR amends = @seq ORDER BY seq';
  return database.prepare<{ seq: number }, StoredEvent>(sql).all({ seq });
}

/** Returns a function that gives the hash of a stored event. */
export function hashesIn(database: Database): (seq: number) => string | undefined {
  const select = database.prepare<[number], string>('SELECT hash FROM events WHERE seq = ?').pluck();
  return (seq) => select.get(seq);
}
