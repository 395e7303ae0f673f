// What the sections of Today share: how receipts are gathered into a line, and how a call is named.
import { clip } from '../../../engine/text/visible.ts';
import { neededClaim } from '../../gate/calls/call-state.ts';
import { isPermitted, reportIn, type Receipt } from '../../protocol/receipt.ts';
import { MOST_IDS, type ReceiptFilter } from '../../protocol/receipt-filter.ts';
import type { TodayLine } from '../../protocol/today.ts';
import { inputLines } from '../../protocol/wording/call-input.ts';
import { leadOf, shortLead } from '../../protocol/wording/card-lead.ts';

const LONGEST_GIST = 100;

/** One section. It is shown every receipt of the span, oldest first, with the time at which its call ran or was stopped. */
export interface Tally {
  note(receipt: Receipt, at: number): void;
  result(): { summary: string; lines: TodayLine[] };
}

/** The receipts behind one line. */
export class ReceiptGroup {
  count = 0;
  lastAt?: number;
  readonly #ids: string[] = [];

  add({ id }: Receipt, at: number): void {
    if (++this.count <= MOST_IDS) this.#ids.push(id);
    this.lastAt = Math.max(at, this.lastAt ?? at);
  }

  /** Too many to name one by one are found by the `wider` filter. */
  leadTo(wider: ReceiptFilter): Pick<TodayLine, 'at' | 'receipts'> {
    const [first] = this.#ids;
    const filter = this.count <= MOST_IDS ? { ids: this.#ids } : wider;
    return { at: this.lastAt, receipts: first ? { count: this.count, first, filter } : undefined };
  }
}

export function entryIn<Value>(map: Map<string, Value>, key: unknown[], make: () => Value): Value {
  const text = JSON.stringify(key);
  const value = map.get(text) ?? make();
  map.set(text, value);
  return value;
}

/** Whether the call was started, as far as the gate knows. */
export function wasStarted(receipt: Receipt): boolean {
  const { call_id, claimed_at, outcome = '' } = receipt;
  const isTaken = claimed_at !== undefined || outcome !== '' || !neededClaim(receipt);
  const didNotRun = ['not_run', 'withdrawn', 'authorization_required'].includes(outcome);
  return call_id !== undefined && isPermitted(receipt) && isTaken && !didNotRun;
}

/** "Pushes to origin/main". Where only the kind of act is known, as in "Sends mail", the start of the input follows. */
export function whatCallDoes(receipt: Receipt): string {
  const { tool, input = {}, effects } = receipt;
  const lead = shortLead(leadOf(reportIn(receipt)));
  if (lead && effects?.some(({ does }) => does !== 'use')) return lead;
  const gist = inputLines(tool, input, () => true)
    .slice(0, 2)
    .join(', ');
  return gist ? `${lead ?? tool} (${clip(gist, LONGEST_GIST)})` : (lead ?? tool);
}

export const whoCalled = ({ job, profile = 'an agent' }: Receipt): string => job?.name ?? profile;

export const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? part.replace(/(?<![.!?…])$/, '.') : [])).join(' ');

/** "2 ran, 1 failed". A count of nothing is left out. */
export const counted = (counts: Record<string, number>, otherwise: string): string =>
  Object.entries(counts)
    .flatMap(([words, count]) => (count > 0 ? `${count.toLocaleString('en-US')} ${words}` : []))
    .join(', ') || otherwise;
