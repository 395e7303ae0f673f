import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { messageOf, Refusal } from '../../../engine/errors.ts';

/** Reads another program's SQLite file, which it never writes to. Undefined if there is no such file. */
export function readDatabase<T>(path: string, read: (database: Database.Database) => T): T | undefined {
  let database: Database.Database | undefined;
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    // Calls are decided on this thread, so a locked file is not waited for long.
    database = new Database(path, { readonly: true, timeout: 200 });
    return read(database);
  } catch (error) {
    throw new Refusal('unreadable_file', `Cannot read ${path}: ${messageOf(error)}.`);
  } finally {
    database?.close();
  }
}

export const hasTable = (database: Database.Database, name: string): boolean =>
  database.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?").get(name) !== undefined;

/** `select` is a query up to its `WHERE`. */
export const rowsWithIds = <Row>(database: Database.Database, select: string, ids: string[]): Row[] =>
  database
    .prepare<[string], Row>(`${select} WHERE id IN (SELECT value FROM json_each(?))`)
    .all(JSON.stringify(ids));
