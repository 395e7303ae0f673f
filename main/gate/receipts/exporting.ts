import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import type { PageRequest } from './query.ts';
import type { Receipt, ReceiptFilter, ReceiptPage } from '../../protocol/receipt.ts';

const HOUR = 3_600_000;
// Small, because the gate waits while a page is turned into text.
const PAGE = 100;

export async function* oldestFirst(
  page: (request: PageRequest) => Promise<ReceiptPage>,
): AsyncGenerator<Receipt> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const { receipts, next } = await page({ after, limit: PAGE });
    yield* receipts;
    after = next;
  }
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
export function dateRange({ from, to }: { from?: string; to?: string }, timeZone: string): ReceiptFilter {
  const since = from === undefined ? undefined : startOfDate(from, timeZone);
  const until = to === undefined ? undefined : startOfDay(startOfDate(to, timeZone) + 30 * HOUR, timeZone);
  if (since !== undefined && until !== undefined && since >= until)
    throw new Refusal('invalid_input', `${from} is after ${to}.`);
  return { ...(since !== undefined && { since }), ...(until !== undefined && { until }) };
}
