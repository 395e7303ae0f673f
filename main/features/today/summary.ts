// Reads the receipts of a span once, and shows each to every section.
import { HOUR } from '../../../engine/durations.ts';
import { QUEUE_SPAN } from '../../gate/calls/queue.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { ModelUsage } from '../../protocol/floor.ts';
import type { Stop } from '../../protocol/halt.ts';
import type { Receipt, ReceiptPage } from '../../protocol/receipt.ts';
import type { SectionName, Today, TodayLine, TodaySection } from '../../protocol/today.ts';
import { shippedTally, stoppedTally } from './calls.ts';
import { downTally } from './down.ts';
import type { DownSpan } from './downtime.ts';
import { filesTally } from './files.ts';
import { jobsTally, type JobRecord } from './jobs.ts';
import { moneyTally } from './money.ts';
import type { Tally } from './tally.ts';

const MOST_LINES = 100;
const PAGE = 200;
const TONE_RANKS = { danger: 0, warning: 1, none: 2 };

interface Facts {
  since: number;
  now: number;
  timezone: string;
  jobs: JobRecord[];
  usage: ModelUsage;
  downSpans: DownSpan[];
  halt?: Stop;
}

export const startOfSpan = (now: number, hours: number): number => now - (now % HOUR) - hours * HOUR;

/** Oldest first. A call from before the span counts if it was settled within it, as a queued one can be days later. */
async function* receiptsSince(receipts: Receipts, since: number): AsyncGenerator<[Receipt, at: number]> {
  for (const receipt of receipts.keptAcross(since, QUEUE_SPAN)) {
    const answer = receipts.history(receipt.id).find(({ fields }) => fields.approver);
    const settledAt = receipt.claimed_at ?? answer?.at ?? 0;
    if (settledAt >= since) yield [receipt, settledAt];
  }
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: ReceiptPage = await receipts.page({ since }, { after, limit: PAGE });
    for (const receipt of page.receipts) yield [receipt, receipt.claimed_at ?? Date.parse(receipt.ts)];
    after = page.next;
  }
}

function sectionOf(tally: Tally): TodaySection {
  const { summary, lines } = tally.result();
  const rank = ({ tone }: TodayLine): number => TONE_RANKS[tone ?? 'none'];
  const sorted = lines.toSorted((one, other) => rank(one) - rank(other) || (other.at ?? 0) - (one.at ?? 0));
  return { summary, lines: sorted.slice(0, MOST_LINES), omitted: Math.max(0, lines.length - MOST_LINES) };
}

export async function summarise(receipts: Receipts, facts: Facts): Promise<Today> {
  const { since, now, timezone } = facts;
  const tallies: Record<SectionName, Tally> = {
    jobs: jobsTally(facts.jobs, since, now),
    shipped: shippedTally(since),
    stopped: stoppedTally(since),
    files: filesTally(since),
    money: moneyTally(facts.usage, since),
    down: downTally(facts.downSpans, facts.halt, since, now),
  };
  let calls = 0;
  for await (const [receipt, at] of receiptsSince(receipts, since)) {
    if (receipt.call_id !== undefined) calls++;
    for (const tally of Object.values(tallies)) tally.note(receipt, at);
  }
  const sections = Object.entries(tallies).map(([name, tally]) => [name, sectionOf(tally)]);
  return { since, until: now, timezone, calls, sections: Object.fromEntries(sections) };
}
