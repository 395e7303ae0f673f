// The two formats in which a client exports the receipts that it reads from the gate.
import Big from 'big.js';
import { z } from 'zod';
import { HOUR } from '../../engine/durations.ts';
import { Refusal } from '../../engine/errors.ts';
import { clip, visible, visibleJson } from '../../engine/text/visible.ts';
import { startOfDay } from './day.ts';
import { isPermitted, type Receipt } from './receipt.ts';
import { receiptFilter, type ReceiptFilter } from './receipt-filter.ts';

export const exportRequest = z.strictObject({
  format: z.enum(['jsonl', 'csv']),
  filter: receiptFilter.optional(),
  /** The first and the last day, as 2026-03-31, in the policy's time zone. */
  from: z.string().optional(),
  to: z.string().optional(),
});
export type ExportRequest = z.output<typeof exportRequest>;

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
  format: ExportRequest['format'],
  receipts: AsyncIterable<Receipt>,
  timeZone: string,
): AsyncGenerator<string> {
  if (format === 'csv') return yield* csvLines(receipts, timeZone);
  for await (const receipt of receipts)
    yield visibleJson(Object.fromEntries(ARCADE_FIELDS.map((field) => [field, receipt[field] ?? undefined])));
}

function startOfDate(date: string, timeZone: string): number {
  if (!z.iso.date().safeParse(date).success)
    throw new Refusal('invalid_input', `"${date}" is not a date like 2026-03-31.`);
  const dates = new Intl.DateTimeFormat('sv-SE', { timeZone });
  // One of these is inside that date in every time zone.
  const within = [0, 12]
    .map((hours) => Date.parse(date) + hours * HOUR)
    .find((time) => dates.format(time) === date);
  return startOfDay(within ?? Date.parse(date) + 13 * HOUR, timeZone);
}

/** From the start of `from` to the end of `to`, both dates in `timeZone`. */
export function dateRange({ from, to }: ExportRequest, timeZone: string): ReceiptFilter {
  const since = from === undefined ? undefined : startOfDate(from, timeZone);
  // Thirty hours after a day starts is within the next one, however its clocks change.
  const until = to === undefined ? undefined : startOfDay(startOfDate(to, timeZone) + 30 * HOUR, timeZone);
  if (since !== undefined && until !== undefined && since >= until)
    throw new Refusal('invalid_input', `${from} is after ${to}.`);
  return { ...(since !== undefined && { since }), ...(until !== undefined && { until }) };
}
