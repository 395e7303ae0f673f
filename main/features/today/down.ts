// The times in which agents could not work: the gate was not running, could store nothing, or was halted.
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Stop } from '../../protocol/halt.ts';
import { isAction } from '../../protocol/receipt.ts';
import type { TodayLine } from '../../protocol/today.ts';
import type { DownSpan } from './downtime.ts';
import { ReceiptGroup, sentences, type Tally } from './tally.ts';

const CAUSES: Record<DownSpan['cause'], string> = {
  stopped: 'It was stopped',
  killed: 'It ended without warning, up to a minute after this time',
  asleep: 'Its machine was asleep, or its clock was set forward',
};

/** "2 hours 5 minutes". */
function lengthText(milliseconds: number): string {
  if (milliseconds < MINUTE) return plural(Math.ceil(milliseconds / SECOND), 'second');
  const minutes = Math.round(milliseconds / MINUTE);
  const parts = { hour: Math.floor(minutes / 60), minute: minutes % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count > 0 ? plural(count, unit) : []))
    .join(' ');
}

export function downTally(spans: DownSpan[], halt: Stop | undefined, since: number, now: number): Tally {
  const downs = spans.map((span) => ({ ...span, blocked: new ReceiptGroup() }));
  const halts: { at: number; by: string; reason?: string; resumedAt?: number; receipts: ReceiptGroup }[] = [];
  const outages: TodayLine[] = [];

  const downLine = ({ from, to, cause, blocked }: (typeof downs)[number]): TodayLine => ({
    text: `The gate ${to ? 'was' : 'has been'} down for ${cause === 'stopped' ? '' : 'up to '}${lengthText((to ?? now) - from)}`,
    detail: sentences(
      CAUSES[cause],
      blocked.count > 0 && `${plural(blocked.count, 'call was', 'calls were')} blocked`,
    ),
    tone: blocked.count > 0 || !to ? 'danger' : cause === 'killed' ? 'warning' : undefined,
    ...blocked.leadTo({ code: 'unreachable', since }),
    at: from,
  });

  const haltLine = ({ at, by, reason, resumedAt, receipts }: (typeof halts)[number]): TodayLine => ({
    text: resumedAt ? `Halted for ${lengthText(resumedAt - at)}` : 'Halted, and not resumed',
    detail: sentences(`By ${by}`, reason),
    tone: resumedAt ? undefined : 'danger',
    ...receipts.leadTo({ kind: 'action', since }),
    at,
  });

  return {
    note(receipt, at) {
      const { code, decision, role, reason, input } = receipt;
      // A plugin reports the calls that it blocked once the gate is back.
      if (code === 'unreachable') downs.findLast(({ from }) => from <= at)?.blocked.add(receipt, at);
      if (!isAction(receipt) || role !== undefined) return;
      if (decision === 'halt' && (halts.length === 0 || halts.at(-1)?.resumedAt))
        halts.push({ at, by: String(input?.by ?? 'someone'), reason, receipts: new ReceiptGroup() });
      const last = halts.at(-1);
      if (last && (decision === 'halt' || decision === 'resume')) last.receipts.add(receipt, at);
      if (last && decision === 'resume') last.resumedAt = at + 1;
      const receipts = { count: 1, first: receipt.id, filter: { ids: [receipt.id] } };
      if (decision === 'resume' && !last)
        outages.push({
          text: 'Resumed',
          detail: 'Agents had been halted since before this span.',
          at,
          receipts,
        });
      if (decision === 'outage')
        outages.push({ text: 'Every call was denied', detail: reason ?? '', tone: 'danger', at, receipts });
    },
    result() {
      if (halt && halts.length === 0) halts.push({ ...halt, receipts: new ReceiptGroup() });
      const downFor = downs.reduce((sum, { from, to = now }) => sum + to - Math.max(from, since), 0);
      const isExact = downs.every(({ cause }) => cause === 'stopped');
      const lines = [...downs.map(downLine), ...halts.map(haltLine), ...outages];
      const parts = [
        downs.length > 0 && `down for ${isExact ? '' : 'up to '}${lengthText(downFor)}`,
        halt ? 'halted now' : halts.length > 0 && plural(halts.length, 'halt'),
        outages.some(({ tone }) => tone) && 'unable to store receipts for a time',
      ];
      return {
        summary: parts.filter(Boolean).join(', ') || (lines.length > 0 ? 'resumed' : 'none recorded'),
        lines,
      };
    },
  };
}
