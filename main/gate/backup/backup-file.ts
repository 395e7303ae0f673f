// A backup is a store of its own: one SQLite file, with a document that says when it was made and what it held.
import Sqlite, { type Database } from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { BackupSummary } from '../../protocol/backup.ts';
import { PRIVATE } from '../../system/files.ts';
import type { Link } from '../receipts/chain-format.ts';
import { lastEvent } from '../receipts/rows.ts';
import { verifyChain } from '../receipts/verify.ts';
import { Collection } from '../store/collection.ts';
import { formatOf, MIGRATIONS } from '../store/migrations.ts';
import { bytesOf, IN_MEMORY, isCorruption } from '../store/store.ts';
import { BACKUP_RECORDS, SINGLE_USE } from './collections.ts';
import { clearCollections } from './documents.ts';

interface BackupLabel {
  /** When the backup's documents were copied, and which event was the newest then. */
  at: number;
  head: Link;
  /** These two are absent from a store's own file, which can be restored too. */
  documentsHash?: string;
  last?: Link;
  /** What was wrong with the chain already, when it was copied. */
  problem?: string;
}

const TABLES = ['documents', 'events'];
const ROWS_PER_STEP = 200;

export function labelOf(database: Database): BackupLabel {
  const { at, ...head } = lastEvent(database);
  return new Collection<BackupLabel>(database, BACKUP_RECORDS).get('label') ?? { at, head };
}

export function hashDocuments(database: Database): string {
  const rows = database.prepare<[string], string>(
    'SELECT json_array(collection, key) || value FROM documents WHERE collection <> ? ORDER BY collection, key',
  );
  return sha256(rows.pluck().all(BACKUP_RECORDS).map(sha256).join());
}

export function writeLabel(database: Database, label: BackupLabel): void {
  const { seq, hash } = lastEvent(database);
  const contents = { documentsHash: hashDocuments(database), last: { seq, hash } };
  new Collection<BackupLabel>(database, BACKUP_RECORDS).set('label', { ...label, ...contents });
}

export const notABackup = (name: string): Refusal =>
  new Refusal('invalid_backup', `${name} is not a backup of Countersign.`);

export const damagedBackup = (name: string, cause: string): Refusal =>
  new Refusal('invalid_backup', `${name} is damaged or cut short (${cause}). Nothing was changed.`);

function requireStore(database: Database, name: string): void {
  const format = formatOf(database);
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  if (format < 1 || !TABLES.every((table) => tables.includes(table))) throw notABackup(name);
  if (format > MIGRATIONS.length)
    throw new Refusal(
      'newer_store',
      `${name} is in format ${format}, from a newer Countersign; this one reads up to ${MIGRATIONS.length}. Update Countersign first.`,
    );
}

/** Gives `read` the file as a database, which it cannot change. Whatever is wrong with the file is a `Refusal`. */
export function readBackup<T>(path: string, read: (database: Database) => T, name = path): T {
  let database: Database | undefined;
  try {
    database = new Sqlite(path, { readonly: true, timeout: 250 });
    requireStore(database, name);
    return read(database);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if ((error as { code?: string }).code === 'SQLITE_NOTADB') throw notABackup(name);
    if (isCorruption(error) || error instanceof SyntaxError) throw damagedBackup(name, messageOf(error));
    throw new Refusal('unreadable_file', `Cannot read ${name}: ${messageOf(error)}.`);
  } finally {
    database?.close();
  }
}

/** For a file that nothing relies on until it has been synced and renamed. */
export function writeUnsynced(database: Database): void {
  database.pragma('journal_mode = MEMORY');
  database.pragma('synchronous = OFF');
  // The cache is kept small, because what is left in it is written in one step at the end, while calls wait.
  database.pragma('cache_size = -2000');
}

/**
 * Copies the rows of `source`, as they are at one moment, into a new private file or into memory, and leaves that
 * open. It works in short steps between calls. Unlike a copy of the pages, it carries nothing that was deleted.
 */
export async function copyStore(source: string, target: string, signal?: AbortSignal): Promise<Database> {
  if (target !== IN_MEMORY) writeFileSync(target, '', { mode: PRIVATE, flag: 'wx' });
  const copy = new Sqlite(target, { timeout: 250 });
  try {
    writeUnsynced(copy);
    copy.prepare('ATTACH ? AS source').run(source);
    copy.exec('BEGIN');
    const format = copy.pragma('source.user_version', { simple: true }) as number;
    copy.exec(`${MIGRATIONS.slice(0, format).join(';')}; PRAGMA main.user_version = ${format}`);
    for (const table of TABLES) {
      const endOfStep = copy.prepare<[number], number | null>(
        `SELECT max(id) FROM (SELECT rowid AS id FROM source.${table} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_PER_STEP})`,
      );
      const insert = copy.prepare(
        `INSERT INTO main.${table} SELECT * FROM source.${table} WHERE rowid > ? AND rowid <= ?`,
      );
      for (let done = 0, end = endOfStep.pluck().get(0); end; done = end, end = endOfStep.get(end)) {
        insert.run(done, end);
        await yieldToCalls();
        signal?.throwIfAborted();
      }
    }
    copy.exec('COMMIT; DETACH source');
    return copy;
  } catch (error) {
    copy.close();
    throw error;
  }
}

/** What has happened to the backup since it was made, if anything. */
export async function findAlteration(database: Database): Promise<string | undefined> {
  const { documentsHash, last = lastEvent(database), problem } = labelOf(database);
  if (documentsHash !== undefined && documentsHash !== hashDocuments(database))
    return 'its documents differ from those that were copied';
  if (problem !== undefined) return undefined;
  return (await verifyChain(database, { head: last })).problem?.replace(/\.$/, '');
}

/** Syncs `draft`, and puts it in the place of `path` in one step. */
export async function publish(draft: string, path: string): Promise<void> {
  const file = await open(draft, 'r+');
  await file.sync().finally(() => file.close());
  await rename(draft, path);
}

/** Copies the store, reads the copy back and labels it. `content` is that of a copy in memory. */
export async function writeBackup(
  store: string,
  target: string,
  at: number,
  signal: AbortSignal,
): Promise<BackupSummary & { content?: Buffer }> {
  const copy = await copyStore(store, target, signal);
  try {
    copy.pragma('secure_delete = ON');
    clearCollections(copy, [...SINGLE_USE, BACKUP_RECORDS]);
    const { seq, hash } = lastEvent(copy);
    const { events, problem } = await verifyChain(copy, { head: { seq, hash } });
    writeLabel(copy, { at, head: { seq, hash }, problem });
    return { bytes: bytesOf(copy), events, problem, content: copy.memory ? copy.serialize() : undefined };
  } finally {
    copy.close();
  }
}
