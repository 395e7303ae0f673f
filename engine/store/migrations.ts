import type { Database } from 'better-sqlite3';
import { Refusal } from '../errors.ts';

/** Entry N takes a store from format N to N + 1. A released entry is never edited. */
const MIGRATIONS = [
  `CREATE TABLE documents (
     collection TEXT NOT NULL,
     key TEXT NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (collection, key)
   );
   CREATE TABLE events (
     seq INTEGER PRIMARY KEY,
     at INTEGER NOT NULL,
     -- The seq of the receipt's first event; null on that event itself.
     amends INTEGER,
     call_key TEXT,
     work_order TEXT,
     -- 1 on the first event of a ship, a money call or a founder action.
     kept INTEGER NOT NULL,
     body TEXT NOT NULL,
     hash TEXT NOT NULL
   );
   CREATE INDEX events_amends ON events (amends) WHERE amends IS NOT NULL;
   CREATE UNIQUE INDEX events_call ON events (call_key) WHERE call_key IS NOT NULL;
   CREATE INDEX events_work_order ON events (work_order) WHERE work_order IS NOT NULL;
   CREATE INDEX events_kept ON events (at) WHERE kept = 1;`,
];

export function migrate(database: Database): void {
  const format = database.pragma('user_version', { simple: true }) as number;
  if (format > MIGRATIONS.length) {
    throw new Refusal(
      'newer_store',
      `The store is in format ${format}, from a newer Countersign; this one reads up to ${MIGRATIONS.length}.`,
    );
  }
  MIGRATIONS.slice(format).forEach((statements, index) => {
    database.transaction(() => {
      database.exec(statements);
      database.pragma(`user_version = ${format + index + 1}`);
    })();
  });
}
