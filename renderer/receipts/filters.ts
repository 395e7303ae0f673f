import type { EffectKind } from '../../main/protocol/effect-filter.ts';
import { SAFEGUARD_WORDS, SAFEGUARDS } from '../../main/protocol/effects.ts';
import type { ReceiptFilter } from '../../main/protocol/receipt-filter.ts';

export interface Choices {
  text: string;
  show: keyof typeof SHOWN;
  effect: EffectKind | '';
  verb: string;
  role: string;
  period: keyof typeof PERIODS;
  workOrder?: string;
  /** The line of Today whose receipts these are. */
  line?: { text: string; filter: ReceiptFilter };
}

export const NO_CHOICES: Choices = { text: '', show: 'all', effect: '', verb: '', role: '', period: 'all' };

export const SHOWN = {
  all: { label: 'Any decision', filter: {} },
  allowed: { label: 'Allowed', filter: { decision: 'allowed' } },
  approved: { label: 'Approved', filter: { decision: 'approved' } },
  waiting: { label: 'Waiting', filter: { decision: 'waiting' } },
  denied: { label: 'Denied', filter: { decision: 'denied' } },
  expired: { label: 'Expired', filter: { code: 'expired' } },
  failed: { label: 'Failed', filter: { outcome: 'error' } },
  notRun: { label: 'Did not run', filter: { outcome: 'not_run' } },
  doubtful: { label: 'May have run', filter: { outcome: 'may_have_run' } },
  actions: { label: 'Your own actions', filter: { kind: 'action' } },
} satisfies Record<string, { label: string; filter: ReceiptFilter }>;

export const EFFECTS: { value: Choices['effect']; label: string }[] = [
  { value: '', label: 'Any effect' },
  ...SAFEGUARDS.map((kind) => ({ value: kind, label: SAFEGUARD_WORDS[kind].title })),
  { value: 'read', label: 'Reads a file' },
  { value: 'change', label: 'Creates or changes a file' },
  { value: 'delete', label: 'Deletes a file' },
  { value: 'request', label: 'Makes a request' },
  { value: 'run', label: 'Runs a program' },
];

export const PERIODS = {
  all: { label: 'Any time', days: undefined },
  today: { label: 'Today', days: 1 },
  week: { label: 'Last 7 days', days: 7 },
  month: { label: 'Last 30 days', days: 30 },
};

function startOfDaysBack(days: number): number {
  const start = new Date();
  start.setDate(start.getDate() - days + 1);
  return start.setHours(0, 0, 0, 0);
}

/** `path:~/Documents` or `host:stripe.com`. Quotes keep the spaces in a path, and may be yet to close. */
const TERM = /(?<!\S)(path|host):\s*(?:"([^"]*)"?|(\S*))/gi;

function searchFor(typed: string): Pick<ReceiptFilter, 'text' | 'path' | 'host'> {
  const terms = [...typed.matchAll(TERM)].map(([, name = '', quoted, bare]) => [
    name.toLowerCase(),
    (quoted ?? bare) || undefined,
  ]);
  return { text: typed.replace(TERM, '').trim() || undefined, ...Object.fromEntries(terms) };
}

export function filterOf({
  text,
  show,
  effect,
  verb,
  role,
  period,
  workOrder,
  line,
}: Choices): ReceiptFilter {
  const { days } = PERIODS[period];
  const chosen = {
    ...SHOWN[show].filter,
    ...searchFor(text),
    effect: effect || undefined,
    verb: verb || undefined,
    role: role || undefined,
    work_order: workOrder,
    since: days && startOfDaysBack(days),
  };
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  return { ...chosen, ...line?.filter, ...Object.fromEntries(given) };
}

/** A route's id names either one receipt or, as JSON, a line of Today. */
export const routeIdOf = (line: NonNullable<Choices['line']>): string => JSON.stringify(line);
export const lineIn = (routeId: string | undefined): Choices['line'] =>
  routeId?.startsWith('{') ? (JSON.parse(routeId) as Choices['line']) : undefined;
