// How a client names receipts: by id, or by a filter, which a client that follows events also applies itself.
import { z } from 'zod';
import { formatMoney } from '../../engine/text/money.ts';
import { EFFECT_KINDS, matchesEffects } from './effect-filter.ts';
import { isAction, MOST_ERASED_AT_ONCE, reportIn, type Receipt } from './receipt.ts';

const field = z.string().max(500).optional();

export const MOST_IDS = 200;

export const receiptFilter = z.object({
  ids: z.array(z.string().max(100)).max(MOST_IDS).optional(),
  /** The id of a scheduled job. */
  job: field,
  /** Agents' calls, or the founder's own actions. */
  kind: z.enum(['call', 'action']).optional(),
  /** Words that must all appear, in any case. */
  text: field,
  work_order: field,
  profile: field,
  role: field,
  verb: field,
  decision: field,
  code: field,
  outcome: field,
  /** What the call did: a safeguard's kind or a plain one, a file or folder that it touched, a host that it reached. */
  effect: z.enum(EFFECT_KINDS).optional(),
  path: field,
  host: field,
  /** Milliseconds since the epoch; `until` is exclusive. */
  since: z.number().optional(),
  until: z.number().optional(),
});
export type ReceiptFilter = z.output<typeof receiptFilter>;

export const pageRequest = z.object({
  filter: receiptFilter.default({}),
  /** Go back from here, newest first. */
  before: z.int().optional(),
  /** Go forward from here, oldest first. 0 is the start. */
  after: z.int().optional(),
  limit: z.int().min(1).max(1000).default(100),
});

export const oneReceipt = z.object({ id: z.string() });
export const resolution = oneReceipt.extend({ ran: z.boolean() });
export const erasureRequest = z.object({ ids: z.array(z.string().max(100)).min(1).max(MOST_ERASED_AT_ONCE) });

export const EXACT_FIELDS = ['work_order', 'profile', 'role', 'verb', 'decision', 'code', 'outcome'] as const;

export const wordsOf = (filter: ReceiptFilter): string[] =>
  filter.text?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];

function valuesOf(value: unknown): string {
  return typeof value === 'object' && value !== null
    ? Object.values(value).map(valuesOf).join('\n')
    : String(value);
}

/** The amount as screens show it, with and without its thousands separators. */
export function amountAsShown({ amount_exact: amount, currency = 'USD' }: Partial<Receipt>): string {
  const shown = amount === undefined ? '' : formatMoney(amount, currency);
  return `${shown}\n${shown.replaceAll(',', '')}`;
}

/** Screens show a path from `~`, and receipts keep it from the root. */
const withHome = (word: string, { home = '~' }: Receipt): string =>
  word.replace(/^~/, () => home.toLowerCase());

export function matchesFilter(receipt: Receipt, filter: ReceiptFilter): boolean {
  const time = Date.parse(receipt.ts);
  const words = wordsOf(filter);
  const text = words.length > 0 ? `${valuesOf(receipt)}\n${amountAsShown(receipt)}`.toLowerCase() : '';
  return (
    (!filter.kind || isAction(receipt) === (filter.kind === 'action')) &&
    (filter.ids?.includes(receipt.id) ?? true) &&
    (filter.job === undefined || receipt.job?.id === filter.job) &&
    EXACT_FIELDS.every((field) => filter[field] === undefined || receipt[field] === filter[field]) &&
    time >= (filter.since ?? -Infinity) &&
    time < (filter.until ?? Infinity) &&
    matchesEffects(reportIn(receipt), filter) &&
    words.every((word) => text.includes(word) || text.includes(withHome(word, receipt)))
  );
}
