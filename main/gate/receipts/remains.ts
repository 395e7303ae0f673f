// Where the store still holds the text of an input that was erased, so that the founder is told and need not guess.
import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Json } from '../../../engine/json.ts';
import { receiptId } from './id.ts';
import type { Receipt } from '../../protocol/receipt.ts';

export interface Remains {
  /** Other receipts that hold the same text. */
  receipts: string[];
  /** The store's collections that hold it, such as `mandate-versions`. */
  collections: string[];
}

const PLACES = new Set(['path', 'file_path', 'workdir', 'cwd']);
/** A shorter text is in many receipts by chance. A longer one is cut in an outline. */
const LENGTH = { least: 8, most: 79 };
const MOST_TEXTS = 20;
const EVENTS_PER_STEP = 5000;

function textsOf(value: Json): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => (PLACES.has(key) ? [] : textsOf(member)));
}

/** The start of an input's longest text, as JSON spells it. */
function tellingText({ input = {} }: Receipt): string[] {
  const longest = textsOf(input).reduce((found, text) => (text.length > found.length ? text : found), '');
  const start = longest.slice(0, LENGTH.most).replace(/[\ud800-\udbff]$/, '');
  return start.length < LENGTH.least ? [] : [JSON.stringify(start).slice(1, -1)];
}

export async function findRemains(database: Database, erased: Receipt[]): Promise<Remains> {
  const texts = [...new Set(erased.flatMap(tellingText))].slice(0, MOST_TEXTS);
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
  const newest = database.prepare<[], number>('SELECT max(seq) FROM events').pluck().get() ?? 0;
  const seqs = new Set<number>();
  for (let after = 0; after < newest && database.open; after += EVENTS_PER_STEP) {
    for (const seq of select.all(after, after + EVENTS_PER_STEP, ...texts)) if (seq > 0) seqs.add(seq);
    await yieldToCalls();
  }
  return { receipts: [...seqs].map(receiptId), collections };
}
