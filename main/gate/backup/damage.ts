import Sqlite, { type Database } from 'better-sqlite3';
import { statSync } from 'node:fs';
import { messageOf } from '../../../engine/errors.ts';
import { filesIn } from '../../system/paths.ts';
import { LEDGER_SPAN } from '../calls/ledger.ts';
import { readHead } from '../receipts/head-file.ts';
import { EVENTS_OF_RECEIPT } from '../receipts/rows.ts';
import { formatOf, MIGRATIONS } from '../store/migrations.ts';
import { isCorruption } from '../store/store.ts';
import { dailyCopies } from './copy-files.ts';
import { isJson } from './salvage.ts';

/** How much is read: what opening the store reads, every page, or also every row and index entry. */
export type CheckDepth = 'opening' | 'pages' | 'rows';

/** Whether a damaged store would explain this error. */
export function suggestsDamage(error: unknown): boolean {
  const isMalformed = /database disk image is malformed|malformed JSON/.test(messageOf(error));
  return isMalformed || isCorruption(error) || error instanceof SyntaxError;
}

/** SQLite finds the suspects quickly, but also refuses JSON that is merely nested very deeply. */
function findsBadJson(database: Database, text: string, rows: string): boolean {
  const suspects = database.prepare<[], string>(`SELECT ${text} FROM ${rows} AND NOT json_valid(${text})`);
  return !suspects.pluck().all().every(isJson);
}

function check(database: Database, depth: CheckDepth, now: number): string | undefined {
  if (depth !== 'opening') {
    const pragma = depth === 'rows' ? 'integrity_check(1)' : 'quick_check(1)';
    const verdict = database.pragma(pragma, { simple: true }) as string;
    const [, page] = /\bpage (\d+)/i.exec(verdict) ?? [];
    if (verdict !== 'ok') return page ? `page ${page} of its file is unsound` : 'its file is inconsistent';
    // SQLite does not notice when the last page of a long row is zeroed. That page holds the event's hash.
    if (database.prepare('SELECT 1 FROM events WHERE length(hash) < octet_length(hash)').get())
      return 'part of a receipt is blank';
  }
  if (findsBadJson(database, 'value', "documents WHERE collection >= ''")) return 'a document cannot be read';
  const receiptRows: [text: string, rows: string][] = [
    ['body', 'events WHERE seq = (SELECT max(seq) FROM events)'],
    depth === 'rows'
      ? ['body', 'events WHERE seq > 0']
      : [EVENTS_OF_RECEIPT, `events AS opening WHERE kept = 1 AND at >= ${now - LEDGER_SPAN}`],
  ];
  return receiptRows.some(([text, rows]) => findsBadJson(database, text, rows))
    ? 'a receipt cannot be read'
    : undefined;
}

/** Checking every page of a smaller store takes under a tenth of a second. */
const LARGE_STORE = 64 * 2 ** 20;

export const isLarge = (home: string): boolean =>
  (statSync(filesIn(home).store, { throwIfNoEntry: false })?.size ?? 0) > LARGE_STORE;

/** Whether the data folder shows that it once had a store. */
export const hasHeldStore = (home: string): boolean =>
  readHead(filesIn(home).head) !== undefined || dailyCopies(home).length > 0;

/** What is wrong with the store, if anything. It changes nothing. */
export function findDamage(home: string, depth: CheckDepth, now: number): string | undefined {
  const { store } = filesIn(home);
  const size = statSync(store, { throwIfNoEntry: false })?.size;
  // SQLite would take an empty file for a new store, and delete the log beside it.
  if (!size) return hasHeldStore(home) ? `its file is ${size === 0 ? 'empty' : 'gone'}` : undefined;
  // Read-only, so that closing it folds nothing into a damaged file.
  const database = new Sqlite(store, { readonly: true, timeout: 250 });
  try {
    const format = formatOf(database);
    if (format === 0) return hasHeldStore(home) ? 'its file is empty' : undefined;
    // Opening a newer store says so, and this release must not try to repair one.
    return format > MIGRATIONS.length ? undefined : check(database, depth, now);
  } catch (error) {
    if (isCorruption(error)) return 'part of its file cannot be read';
    throw error;
  } finally {
    database.close();
  }
}
