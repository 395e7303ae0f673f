// The sections of Today that are about single calls: what shipped, and what was stopped.
import { formatMoney } from '../../../engine/text/money.ts';
import { clip, plural } from '../../../engine/text/visible.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { TodayLine } from '../../protocol/today.ts';
import { whereAnswered } from '../../protocol/wording/approver.ts';
import { badOutcomeOf } from '../../protocol/wording/outcome.ts';
import {
  counted,
  entryIn,
  ReceiptGroup,
  sentences,
  wasStarted,
  whatCallDoes,
  whoCalled,
  type Tally,
} from './tally.ts';

const LONGEST_REASON = 160;

function approvalOf({ approver }: Receipt): string {
  if (approver?.choice === 'grant') return 'Approved by a standing grant';
  if (approver?.choice === 'mandate') return "Approved by its job's mandate";
  return approver
    ? `You approved it ${whereAnswered(approver)}`.trim()
    : 'Your policy let it run with no card';
}

/** Calls that would read alike share a line. */
function alikeCalls(since: number) {
  const groups = new Map<string, { line: TodayLine; example: Receipt; receipts: ReceiptGroup }>();
  return {
    add(receipt: Receipt, at: number, line: TodayLine): void {
      const make = () => ({ line, example: receipt, receipts: new ReceiptGroup() });
      entryIn(groups, [receipt.profile, line], make).receipts.add(receipt, at);
    },
    lines: (): TodayLine[] =>
      [...groups.values()].map(({ line, example: { profile, verb, decision, code }, receipts }) => ({
        ...line,
        text: receipts.count > 1 ? `${line.text}, ${plural(receipts.count, 'time')}` : line.text,
        ...receipts.leadTo({ profile, verb, decision, code: code ?? undefined, since }),
      })),
  };
}

export function shippedTally(since: number): Tally {
  const calls = alikeCalls(since);
  const counts = { shipped: 0, failed: 0, 'may have run': 0 };
  return {
    note(receipt, at) {
      if (receipt.verb !== 'ship' || !wasStarted(receipt)) return;
      const { amount_exact: amount, currency = 'USD', outcome } = receipt;
      const mishap = badOutcomeOf(receipt);
      counts[outcome === 'error' ? 'failed' : mishap ? 'may have run' : 'shipped']++;
      calls.add(receipt, at, {
        text: `${whatCallDoes(receipt)}${amount ? `, for ${formatMoney(amount, currency)}` : ''}`,
        detail: sentences(mishap && `It ${mishap}`, `From ${whoCalled(receipt)}`, approvalOf(receipt)),
        tone: mishap ? 'danger' : undefined,
      });
    },
    result: () => ({ summary: counted(counts, 'nothing'), lines: calls.lines() }),
  };
}

/** The calls that did not run only because the founder, or the gate, was not there. */
const MISSED = new Map([
  ['expired', 'Expired unanswered'],
  ['needs_human', 'Denied, because no device was there to ask you on'],
  ['unreachable', 'Blocked, because the gate could not be reached'],
  ['restarted', 'Denied, because the gate was stopped while it waited'],
]);

/** Their receipts' reasons are addressed to the agent. */
const BLOCKED = new Map([
  ['off_mandate', "Blocked, as outside its job's mandate"],
  ['halted', 'Blocked, because agents were halted'],
  ['paused', 'Blocked, because its role was paused'],
]);

export const wasMissed = ({ code }: Receipt): boolean => MISSED.has(code ?? '');

function whyStopped({ decision, code, approver, reason = '' }: Receipt): string {
  if (decision === 'waiting') return 'Still waits for you';
  if (approver?.choice === 'deny') return `You denied it ${whereAnswered(approver)}`.trim();
  return MISSED.get(code ?? '') ?? BLOCKED.get(code ?? '') ?? clip(reason, LONGEST_REASON);
}

export function stoppedTally(since: number): Tally {
  const calls = alikeCalls(since);
  const counts = { blocked: 0, expired: 0, 'denied by you': 0, waiting: 0 };
  return {
    note(receipt, at) {
      const { call_id, decision, code, approver } = receipt;
      if (call_id === undefined || decision === 'allowed' || decision === 'approved') return;
      const isRefused = approver?.choice === 'deny';
      const kind = decision === 'waiting' ? 'waiting' : code === 'expired' ? 'expired' : 'blocked';
      counts[isRefused ? 'denied by you' : kind]++;
      calls.add(receipt, at, {
        text: whatCallDoes(receipt),
        detail: sentences(`From ${whoCalled(receipt)}`, whyStopped(receipt)),
        tone: isRefused ? undefined : wasMissed(receipt) ? 'danger' : 'warning',
      });
    },
    result: () => ({ summary: counted(counts, 'nothing'), lines: calls.lines() }),
  };
}
