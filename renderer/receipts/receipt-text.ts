import type { Receipt, ReceiptEvent } from '../../main/protocol/receipt.ts';
import { formatMoney, visible } from '../../main/protocol/text.ts';
import { whereAnswered } from '../../main/protocol/wording/approver.ts';

export function amountOf({ amount_exact: exact, amount, currency = 'USD' }: Receipt): string | undefined {
  const decimal = exact ?? amount?.toString();
  return decimal && formatMoney(decimal, currency);
}

const OUTCOMES = new Map([
  ['ok', 'Ran'],
  ['error', 'Failed'],
  ['may_have_run', 'Sent, with no clear answer'],
  ['not_run', 'Did not run'],
  ['authorization_required', 'Needed a sign-in'],
]);

function decisionText({ decision, code, approver }: Partial<Receipt>): string | undefined {
  const where = approver ? ` ${whereAnswered(approver)}`.trimEnd() : '';
  if (approver?.choice === 'grant') return 'Approved by a standing grant';
  if (approver?.choice === 'mandate') return 'Approved by its job’s mandate';
  if (approver?.choice === 'deny') return `You denied it${where}`;
  if (code === 'expired') return 'Expired unanswered';
  if (decision === 'approved') return `You approved it${where}`;
  if (decision === 'waiting') return code === 'queued' ? 'Queued for you' : 'Waited for you';
  if (decision === 'allowed') return 'Allowed';
  return decision && `Denied${code ? ` (${code})` : ''}`;
}

/** One event of a call's receipt, in words. */
export function eventText({ fields }: ReceiptEvent): string {
  const { claimed_at: claimedAt, outcome, released } = fields;
  const parts = [
    decisionText(fields),
    claimedAt !== undefined && 'Started',
    outcome && (OUTCOMES.get(outcome) ?? outcome),
    released && 'Money released',
  ];
  return visible(parts.filter(Boolean).join(' · ')) || 'Amended';
}
