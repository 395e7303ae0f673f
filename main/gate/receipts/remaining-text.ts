// Where the store still holds the text of an input that was erased, so that the founder is told and need not guess.
import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Json } from '../../../engine/json.ts';
import type { Erasure, Receipt } from '../../protocol/receipt.ts';
import { receiptId } from './id.ts';
import { lastEvent } from './rows.ts';

/** Many unrelated calls name the same file or folder, so these members are not searched for. */
const PATH_MEMBERS = new Set(['path', 'file_path', 'workdir', 'cwd']);
/** A shorter text is in many receipts by chance. A longer one is cut in an outline. */
const LENGTH = { least: 8, most: 79 };
const MOST_TEXTS = 20;
const EVENTS_PER_STEP = 5000;

function textsOf(value: Json): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => (PATH_MEMBERS.has(key) ? [] : textsOf(member)));
}

/** The start of an input's longest text, as JSON spells it. */
function searchText({ input = {} }: Receipt): string[] {
  const longest = textsOf(input).reduce((found, text) => (text.length > found.length ? text : found), '');
  const start = longest.slice(0, LENGTH.most).replace(/[\ud800-\udbff]$/, '');
  return start.length < LENGTH.least ? [] : [JSON.stringify(start).slice(1, -1)];
}

export async function findRemains(
  database: Database,
  erased: Receipt[],
): Promise<Pick<Erasure, 'receipts' | 'collections'>> {
  const texts = [...new Set(erased.flatMap(searchText))].slice(0, MOST_TEXTS);
  if (texts.length === 0) return { receipts: [], collections: [] };
  const holds = (column: string): string => texts.map(() => `instr(${column}, ?)`).join(' OR ');
  const collections = database
    .prepare<string[], string>(`SELECT DISTINCT collection FROM documents WHERE ${holds('value')}`)
    .pluck()
    .all(...texts);
  const select = database
    .prepare<unknown[], number>(
      `SELECT coalesce(amends, seq) FROM events WHERE seq > ? AND seq <= ? AND (${holds('body')})`,
    )
    .pluck();
  const newest = lastEvent(database).seq;
  const seqs = new Set<number>();
  for (let after = 0; after < newest && database.open; after += EVENTS_PER_STEP) {
    for (const seq of select.all(after, after + EVENTS_PER_STEP, ...texts)) if (seq > 0) seqs.add(seq);
    await yieldToCalls();
  }
  return { receipts: [...seqs].map(receiptId), collections };
}
