import Database from 'better-sqlite3';
import { chmodSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { filesIn } from '../../system/paths.ts';

/**
 * Makes this process the data folder's only writer, and returns the function that lets go; undefined if another
 * process is. SQLite's file lock is used because the system frees it however the holder dies.
 */
export function tryLock(home: string): (() => void) | undefined {
  const { lock } = filesIn(home);
  mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
  for (const folder of [home, dirname(lock)]) chmodSync(folder, 0o700);
  const database = new Database(lock, { timeout: 0 });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec('BEGIN EXCLUSIVE');
    return () => database.close();
  } catch (error) {
    database.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
