import Sqlite, { type Database } from 'better-sqlite3';
import { Collection } from './collection.ts';
import { migrate } from './migrations.ts';

export const IN_MEMORY = ':memory:';

export function bytesOf(database: Database): number {
  const pragma = (name: string): number => database.pragma(name, { simple: true }) as number;
  return pragma('page_count') * pragma('page_size');
}

export const isCorruption = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && /CORRUPT|NOTADB/.test(error.code);

/** The SQLite file. One process at a time writes to it: the one that holds the data folder's lock. */
export class Store {
  readonly database: Database;

  constructor(file: string) {
    // The timeout is short: only another program can lock the database, and every agent waits while the gate does.
    this.database = new Sqlite(file, { timeout: 250 });
    try {
      this.database.pragma('journal_mode = WAL');
      // A commit survives a killed process. `durably` adds surviving a power cut.
      this.database.pragma('synchronous = NORMAL');
      // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
      this.database.pragma('fullfsync = ON');
      migrate(this.database);
    } catch (error) {
      this.database.close();
      throw error;
    }
  }

  /** JSON documents by key. What is stored must stay readable by every later release. */
  collection<T>(name: string): Collection<T> {
    return new Collection<T>(this.database, name);
  }

  transaction<T>(work: () => T): T {
    return this.database.transaction(work)();
  }

  /** Runs `work` with each commit synced to disk. */
  durably<T>(work: () => T): T {
    if (this.database.inTransaction) return work();
    this.database.exec('PRAGMA synchronous = FULL');
    try {
      return work();
    } finally {
      this.database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  close(): void {
    this.database.close();
  }
}
