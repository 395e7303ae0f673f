import type { Database } from 'better-sqlite3';
import { renameSync, rmSync } from 'node:fs';
import { Refusal } from '../../../engine/errors.ts';

/** Entry N takes a store from format N to N + 1. A released entry is never edited. */
export const MIGRATIONS = [
  `CREATE TABLE documents (
     collection TEXT NOT NULL,
     key TEXT NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (collection, key)
   );
   CREATE TABLE events (
     seq INTEGER PRIMARY KEY,
     at INTEGER NOT NULL,
     -- The seq of the receipt's first event; null on that event itself, 0 on a checkpoint.
     amends INTEGER,
     call_key TEXT,
     work_order TEXT,
     -- 1 on the first event of a ship, a money call or a founder action.
     kept INTEGER NOT NULL,
     body TEXT NOT NULL,
     hash TEXT NOT NULL,
     seal TEXT
   );
   CREATE INDEX events_amends ON events (amends) WHERE amends IS NOT NULL;
   CREATE UNIQUE INDEX events_call ON events (call_key) WHERE call_key IS NOT NULL;
   CREATE INDEX events_work_order ON events (work_order) WHERE work_order IS NOT NULL;
   CREATE INDEX events_kept ON events (at) WHERE kept = 1;`,
];

export const formatOf = (database: Database): number =>
  database.pragma('user_version', { simple: true }) as number;

export function migrate(database: Database, migrations: string[] = MIGRATIONS): void {
  const stored = formatOf(database);
  if (stored > migrations.length) {
    throw new Refusal(
      'newer_store',
      `The store is in format ${stored}, from a newer Countersign; this one reads up to ${migrations.length}.`,
    );
  }
  for (const [format, statements] of [...migrations.entries()].slice(stored)) {
    if (format > 0) backUp(database, format);
    database.transaction(() => {
      database.exec(statements);
      database.pragma(`user_version = ${format + 1}`);
    })();
  }
}

function backUp(database: Database, format: number): void {
  const backup = `${database.name}.format-${format}.bak`;
  rmSync(`${backup}.part`, { force: true });
  database.prepare('VACUUM INTO ?').run(`${backup}.part`);
  renameSync(`${backup}.part`, backup);
}
