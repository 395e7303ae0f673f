import Big from 'big.js';
import { isPermitted } from '../calls/ledger.ts';
import { clip, visible, visibleJson } from '../../../engine/text/visible.ts';
import type { Receipt } from '../../protocol/receipt.ts';

export const EXPORT_FORMATS = ['jsonl', 'csv'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The fields of a receipt of Arcade for Hermes, in its order. */
const ARCADE_FIELDS = [
  'v',
  'id',
  'ts',
  'profile',
  'role',
  'principal',
  'via',
  'hermes_tool',
  'tool',
  'toolkit',
  'verb',
  'rule',
  'reason',
  'action_key',
  'amount',
  'input',
  'work_order',
  'decision',
  'outcome',
  'approver',
  'url',
  'task_id',
  'session_id',
] as const;

const COLUMNS = [
  'date',
  'time',
  'id',
  'profile',
  'role',
  'tool',
  'verb',
  'decision',
  'code',
  'outcome',
  'amount',
  'spent',
  'currency',
  'work_order',
  'answered_on',
  'url',
  'reason',
  'input',
] as const;

type Row = Partial<Record<(typeof COLUMNS)[number], string | null>>;

// A spreadsheet's cell holds 32,767 characters.
const LONGEST_CELL = 32_000;

// Where lists are written with semicolons, a spreadsheet starts a new cell at each one, even between quotes.
const BEFORE_FORMULA = /(^|;)(?=[\s"]{0,100}[=+\-@＝＋－＠]|[\s"]{101})/g;

/** Quoted, and never a formula. */
function cell(value: string | null | undefined): string {
  if (!value) return '';
  const text = clip(visible(value), LONGEST_CELL);
  if (/^\w[\w.:-]*$/.test(text)) return text;
  return `"${text.replace(BEFORE_FORMULA, "$1'").replaceAll('"', '""')}"`;
}

const csvLine = (row: Row): string => COLUMNS.map((column) => cell(row[column])).join(',');

async function* csvLines(receipts: AsyncIterable<Receipt>, timeZone: string): AsyncGenerator<string> {
  // Swedish dates are written the ISO way.
  const local = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const totals = new Map<string, Row & { spent: string }>();
  function addTo(total: Row, spent: string): void {
    const key = JSON.stringify([total.id, total.date, total.role, total.currency]);
    totals.set(key, { ...total, spent: new Big(totals.get(key)?.spent ?? 0).plus(spent).toFixed() });
  }

  yield COLUMNS.join(',');
  let stamp = { ts: '', parts: [''] };
  for await (const receipt of receipts) {
    const { ts, role, amount_exact: amount, currency, claimed_at, released, approver, input } = receipt;
    if (stamp.ts !== ts) stamp = { ts, parts: local.format(Date.parse(ts)).split(' ') };
    const [date, time] = stamp.parts;
    const spent = isPermitted(receipt) && claimed_at && !released ? amount : undefined;
    if (spent) {
      addTo({ id: 'day_total', date, role, currency }, spent);
      addTo({ id: 'total', currency }, spent);
    }
    yield csvLine({
      ...receipt,
      date,
      time,
      amount,
      spent,
      answered_on: approver?.surface,
      input: input && JSON.stringify(input),
    });
  }
  for (const [, total] of [...totals].sort(([first], [second]) => first.localeCompare(second)))
    yield csvLine(total);
}

/** The lines of an export, without their line ends. Dates in CSV are those of `timeZone`. */
export async function* exportLines(
  format: ExportFormat,
  receipts: AsyncIterable<Receipt>,
  timeZone: string,
): AsyncGenerator<string> {
  if (format === 'csv') return yield* csvLines(receipts, timeZone);
  for await (const receipt of receipts)
    yield visibleJson(Object.fromEntries(ARCADE_FIELDS.map((field) => [field, receipt[field] ?? undefined])));
}
