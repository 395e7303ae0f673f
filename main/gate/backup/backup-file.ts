// A backup is a store of its own: one SQLite file, with a document that says when it was made and what it held.
import Database from 'better-sqlite3';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { START, type Link } from '../receipts/link.ts';
import { verifyChain } from '../receipts/verify.ts';
import { Collection } from '../store/collection.ts';
import { MIGRATIONS } from '../store/migrations.ts';
import { PRIVATE } from '../../system/files.ts';
import { SINGLE_USE } from './collections.ts';
import { isCorruption } from './damage.ts';
import { clearCollections } from './documents.ts';

export interface Label {
  /** When the documents were as they are in the backup, and the newest event at that time. */
  at: number;
  head: Link;
  /** These two are absent from a store's own file, which can be restored too. */
  documentsHash?: string;
  last?: Link;
  /** What was wrong with the chain already, when it was copied. */
  problem?: string;
}

export const LABELS = 'backup';
const TABLES = ['documents', 'events'];
const ROWS_PER_STEP = 200;

export function lastEvent(database: Database.Database): Link & { at: number } {
  const select = database.prepare<[], Link & { at: number }>(
    'SELECT seq, hash, at FROM events ORDER BY seq DESC LIMIT 1',
  );
  return select.get() ?? { ...START, at: 0 };
}

export function labelOf(database: Database.Database): Label {
  const { at, ...head } = lastEvent(database);
  return new Collection<Label>(database, LABELS).get('label') ?? { at, head };
}

export function hashDocuments(database: Database.Database): string {
  const rows = database.prepare<[string], string>(
    'SELECT json_array(collection, key) || value FROM documents WHERE collection <> ? ORDER BY collection, key',
  );
  return sha256(rows.pluck().all(LABELS).map(sha256).join());
}

export function writeLabel(database: Database.Database, label: Pick<Label, 'at' | 'head' | 'problem'>): void {
  const { seq, hash } = lastEvent(database);
  const contents = { documentsHash: hashDocuments(database), last: { seq, hash } };
  new Collection<Label>(database, LABELS).set('label', { ...label, ...contents });
}

export function damagedBackup(path: string, cause: string): Refusal {
  return new Refusal('invalid_backup', `${path} is damaged or cut short (${cause}). Nothing was changed.`);
}

function requireStore(database: Database.Database, path: string): void {
  const format = database.pragma('user_version', { simple: true }) as number;
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  if (format < 1 || !TABLES.every((table) => tables.includes(table)))
    throw new Refusal('invalid_backup', `${path} is not a backup of Countersign.`);
  if (format > MIGRATIONS.length) {
    throw new Refusal(
      'newer_store',
      `${path} is in format ${format}, from a newer Countersign; this one reads up to ${MIGRATIONS.length}. Update Countersign first.`,
    );
  }
}

/** Gives `read` the file as a database, which it cannot change. Whatever is wrong with the file is a `Refusal`. */
export function readBackup<T>(path: string, read: (database: Database.Database) => T): T {
  let database: Database.Database | undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) {
      const cause = stats ? 'it is not a file' : 'there is no such file';
      throw new Refusal('unreadable_file', `Cannot read ${path}: ${cause}.`);
    }
    database = new Database(path, { readonly: true, timeout: 250 });
    requireStore(database, path);
    return read(database);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if ((error as { code?: string }).code === 'SQLITE_NOTADB')
      throw new Refusal('invalid_backup', `${path} is not a backup of Countersign.`);
    if (isCorruption(error) || error instanceof SyntaxError) throw damagedBackup(path, messageOf(error));
    throw new Refusal('unreadable_file', `Cannot read ${path}: ${messageOf(error)}.`);
  } finally {
    database?.close();
  }
}

/** For a file that nothing relies on until it has been synced and renamed. */
export function writeUnsynced(database: Database.Database): void {
  database.pragma('journal_mode = MEMORY');
  database.pragma('synchronous = OFF');
  // What is still in the cache is written in one step at the end, while calls wait.
  database.pragma('cache_size = -2000');
}

/**
 * Copies the rows of `source`, as they are at one moment, into a new private file, and leaves that open. It works in
 * short steps between calls. Unlike a copy of the pages, it carries nothing that was deleted.
 */
export async function copyStore(
  source: string,
  target: string,
  signal?: AbortSignal,
): Promise<Database.Database> {
  writeFileSync(target, '', { mode: PRIVATE, flag: 'wx' });
  const copy = new Database(target, { timeout: 250 });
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

/** Reads every event back. Gives what is wrong with the chain, if anything. */
async function chainProblem(database: Database.Database, last: Link): Promise<string | undefined> {
  const verification = await verifyChain(database, { head: last });
  return verification.ok ? undefined : verification.problem;
}

/** What has happened to the backup since it was made, if anything. */
export async function findAlteration(database: Database.Database): Promise<string | undefined> {
  const { documentsHash, last = lastEvent(database), problem } = labelOf(database);
  if (documentsHash !== undefined && documentsHash !== hashDocuments(database))
    return 'its documents differ from those that were copied';
  return problem === undefined ? (await chainProblem(database, last))?.replace(/\.$/, '') : undefined;
}

/** Syncs `draft`, and puts it in the place of `path` in one step. */
export async function publish(draft: string, path: string): Promise<void> {
  const file = await open(draft, 'r+');
  await file.sync().finally(() => file.close());
  await rename(draft, path);
}

export interface WrittenBackup {
  path: string;
  bytes: number;
  events: number;
  /** What is wrong with the chain of receipts, in the store as in the backup. */
  problem?: string;
}

/** Copies the store to `path`, which appears only once the copy is whole and has been read back. */
export async function writeBackup(
  store: string,
  path: string,
  at: number,
  signal?: AbortSignal,
): Promise<WrittenBackup> {
  const draft = `${path}.part`;
  try {
    rmSync(draft, { force: true });
    const copy = await copyStore(store, draft, signal);
    let found: Pick<WrittenBackup, 'events' | 'problem'>;
    try {
      copy.pragma('secure_delete = ON');
      clearCollections(copy, [...SINGLE_USE, LABELS]);
      const { seq, hash } = lastEvent(copy);
      const verification = await verifyChain(copy, { head: { seq, hash } });
      found = { events: verification.events, problem: verification.ok ? undefined : verification.problem };
      writeLabel(copy, { at, head: { seq, hash }, problem: found.problem });
    } finally {
      copy.close();
    }
    await publish(draft, path);
    return { path, bytes: statSync(path).size, ...found };
  } finally {
    rmSync(draft, { force: true });
  }
}
