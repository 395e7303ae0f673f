// What a receipt comes to, for every screen and command that lists one.
import type { Receipt } from '../receipt.ts';

const BAD_OUTCOMES = new Map([
  ['may_have_run', 'may have run'],
  ['error', 'failed'],
  ['not_run', 'did not run'],
  ['withdrawn', 'withdrawn'],
  ['authorization_required', 'needed sign-in'],
]);

/** What to show in place of "allowed" or "approved" for a call that was let through and did not succeed. */
export function badOutcomeOf({
  decision,
  outcome = '',
}: Pick<Receipt, 'decision' | 'outcome'>): string | undefined {
  return decision === 'allowed' || decision === 'approved' ? BAD_OUTCOMES.get(outcome) : undefined;
}

/** Whether the call was started, has no known success and still counts, so that the founder may say whether it ran. */
export function isUnconfirmed({ claimed_at, released, outcome }: Receipt): boolean {
  return claimed_at !== undefined && !released && outcome !== 'ok';
}
