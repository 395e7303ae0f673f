// Where a call stands. Its receipt alone says so, whether or not the gate still holds the call in memory.
import type { CallAnswer } from '../../../engine/call.ts';
import { MINUTE } from '../../../engine/durations.ts';
import { isPermitted, type Receipt } from '../../protocol/receipt.ts';

/** How long after it was made a call can still be claimed. */
export const CLAIM_SPAN = 15 * MINUTE;

/**
 * - `waiting`: its card has no answer yet. It goes on to `ready` or `denied`.
 * - `ready`: allowed or approved. It goes on to `claimed` or `denied`, or to `finished` if it needs no claim.
 * - `claimed`: the host or the app has taken it to run, and nothing can stop it. It goes on to `finished`.
 * - `finished`: it has an outcome. The founder, or the host that claimed it, may still correct that.
 * - `denied`: it did not run, and never will.
 */
type CallState = 'waiting' | 'ready' | 'claimed' | 'finished' | 'denied';

export function stateOf(receipt: Receipt): CallState {
  if (!isPermitted(receipt)) return 'denied';
  if (receipt.decision === 'waiting') return 'waiting';
  if (receipt.outcome) return 'finished';
  return receipt.claimed_at === undefined ? 'ready' : 'claimed';
}

/** Whether a halt, a withdrawal or a change of policy can still stop the call. */
export function isPending(receipt: Receipt): boolean {
  const state = stateOf(receipt);
  return state === 'waiting' || state === 'ready';
}

/** Whether the receipt shows a call that may only run on a claim: a ship, money, or one that had a card or a grant. */
export const neededClaim = ({ verb, amount_exact, approver, decision }: Receipt): boolean =>
  verb === 'ship' || amount_exact !== undefined || approver !== undefined || decision === 'waiting';

/** A call that has been claimed always asks for a claim, so that a host that sends its id again is refused there. */
export function answerOf(receipt: Receipt, claim = neededClaim(receipt)): CallAnswer {
  const { decision, verb, note } = receipt;
  const state =
    decision === 'allowed' || decision === 'approved' || decision === 'waiting' ? decision : 'denied';
  return {
    call_id: receipt.call_id ?? '',
    state,
    verb: verb === undefined || verb === 'connect' ? null : verb,
    code: (receipt.code ?? null) as CallAnswer['code'],
    reason: receipt.reason ?? '',
    runs_in: receipt.runs_in ?? 'host',
    claim: state !== 'denied' && (claim || receipt.claimed_at !== undefined),
    ...(note && { note }),
  };
}
