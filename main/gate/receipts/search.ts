import type { Database } from 'better-sqlite3';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { SAFEGUARDS } from '../../protocol/effects.ts';
import type { Receipt, ReceiptPage } from '../../protocol/receipt.ts';
import { EXACT_FIELDS, matchesFilter, wordsOf, type ReceiptFilter } from '../../protocol/receipt-filter.ts';
import { seqOf } from './id.ts';
import { EVENTS_OF_RECEIPT, receiptFrom } from './rows.ts';
import type { SearchIndex } from './search-index.ts';

// A search gives way to agents' calls after this many events.
const EVENTS_PER_STEP = 1000;

// LIKE folds only ASCII (and İ is lowered to i and a dot), and JSON escapes quotes, backslashes and controls.
// A tilde may stand for the home folder.
const BEYOND_LIKE = /^~|i\u0307|[^\P{Cased}a-z]|["\\\p{C}]/gu;

// An amount is stored as 1200.5 and shown as $1,200.50, so such a word need not be in the stored text.
const PART_OF_AMOUNT = /^[a-z]{0,4}\p{Sc}[\d,.]*$|^[\d,.]+$/u;

/** LIKE patterns that every match satisfies, so that SQLite skips the rest without parsing them. */
function prefilters(filter: ReceiptFilter): { pattern: string; condition: string }[] {
  const condition = 'AND whole LIKE ?';
  const orHasAmount = `AND (whole LIKE ? OR (kept = 1 AND body LIKE '%"amount_exact"%'))`;
  const fields = EXACT_FIELDS.flatMap((field) =>
    filter[field] === undefined
      ? []
      : { pattern: `%"${field}":${JSON.stringify(filter[field])}%`, condition },
  );
  const words = wordsOf(filter).map((word) => ({
    pattern: `%${word.replace(BEYOND_LIKE, '%')}%`,
    condition: PART_OF_AMOUNT.test(word) ? orHasAmount : condition,
  }));
  // A path from the root may match by a folder above it, so its own name need not be in the text.
  const kind = SAFEGUARDS.find((each) => each === filter.effect);
  // This machine has several names, and each finds the others.
  const host = filter.host?.match(/^(?:[\w-]+\.)+[a-z]+$/i)?.[0];
  const names = [kind, filter.path?.match(/^[^/~]+/)?.[0], host];
  const touched = names.flatMap((name) =>
    name ? { pattern: `%${name.replace(BEYOND_LIKE, '%')}%`, condition } : [],
  );
  return [...fields, ...touched, ...words].slice(0, 8);
}

/** Texts that every match holds, in its stored JSON or in its amount as shown. */
function certainTexts(filter: ReceiptFilter): string[] {
  const fields = EXACT_FIELDS.flatMap((field) =>
    filter[field] === undefined ? [] : `"${field}":${JSON.stringify(filter[field])}`,
  );
  const words = wordsOf(filter).flatMap((word) => word.split(/^~|["\\\p{C}]/u));
  return [...words, ...fields, ...(filter.job === undefined ? [] : [JSON.stringify(filter.job)])];
}

/** What an index of the store can find, so that the search goes straight from one such event to the next. */
function indexedCondition({ ids, work_order }: ReceiptFilter): { sql: string; values: string[] } {
  if (ids)
    return { sql: 'AND seq IN (SELECT value FROM json_each(?))', values: [JSON.stringify(ids.map(seqOf))] };
  return work_order === undefined
    ? { sql: '', values: [] }
    : { sql: 'AND work_order = ?', values: [work_order] };
}

export type PageRequest = Partial<Record<'before' | 'after' | 'limit', number>>;

export async function findReceipts(
  database: Database,
  index: SearchIndex,
  filter: ReceiptFilter,
  { limit = 100, after, before = Number.MAX_SAFE_INTEGER }: PageRequest,
): Promise<ReceiptPage> {
  const step = after === undefined ? -1 : 1;
  const quickTests = prefilters(filter);
  const patterns = quickTests.map(({ pattern }) => pattern);
  const indexed = indexedCondition(filter);
  const select = database
    .prepare<unknown[], [number, string]>(
      `SELECT seq, ${EVENTS_OF_RECEIPT} AS whole FROM events AS opening
       WHERE seq BETWEEN ? AND ? AND +amends IS NULL AND at >= ? AND at - 1000 < ? ${indexed.sql}
         ${filter.kind === 'action' ? 'AND +call_key IS NULL' : ''}
         ${quickTests.map(({ condition }) => condition).join(' ')}
       ORDER BY seq ${step > 0 ? 'ASC' : 'DESC'}`,
    )
    .raw();
  const beyond = database
    .prepare<unknown[], number | null>(
      `SELECT ${step > 0 ? 'min' : 'max'}(seq) FROM events WHERE seq ${step > 0 ? '>' : '<'} ? ${indexed.sql}`,
    )
    .pluck();
  const conditions = [
    filter.since ?? 0,
    filter.until ?? Number.MAX_SAFE_INTEGER,
    ...indexed.values,
    ...patterns,
  ];

  const receipts: Receipt[] = [];
  // Without the index, as on a full disk, a search only takes longer.
  const skip = indexed.sql ? undefined : await index.skipperFor(certainTexts(filter)).catch(() => undefined);
  for (let near = beyond.get(after ?? before, ...indexed.values); near;) {
    const far = near + step * EVENTS_PER_STEP;
    await yieldToCalls();
    const firstLikely = skip?.(near, step) ?? near;
    if (firstLikely !== near) {
      near = beyond.get(firstLikely - step);
      continue;
    }
    for (const [seq, events] of select.iterate(Math.min(near, far), Math.max(near, far), ...conditions)) {
      const receipt = receiptFrom(events);
      if (!matchesFilter(receipt, filter)) continue;
      if (receipts.length === limit) return { receipts, next: seq - step };
      receipts.push(receipt);
    }
    near = beyond.get(far, ...indexed.values);
  }
  return { receipts };
}
