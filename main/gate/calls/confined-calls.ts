// A confined command is answered with `run_input`, and is never allowed without it.
import type { CallAnswer, Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Confiner } from '../ports.ts';
import type { DecidedCall } from './call-receipt.ts';
import { stateOf } from './call-state.ts';
import { innerCallsOf, type InnerCallUses } from './inner-calls.ts';
import type { OpenCalls } from './open-calls.ts';

const NOT_HELD: Denial = {
  code: 'restarted',
  reason: 'Countersign no longer holds the sandbox of this command. Send it again as a new call.',
};
const UNCLAIMED: Denial = { code: 'needs_human', reason: 'Its host has not claimed the call.' };

interface AdmissionUses extends InnerCallUses {
  calls: OpenCalls;
  followUp: { answerNow(receipt: Receipt, action?: Action): CallAnswer };
  confiner: Confiner;
}

/** It does nothing for a call that is not confined. */
export function admitConfined(decided: DecidedCall, { id }: Receipt, uses: AdmissionUses): void {
  const { confined, call, request, verdict } = decided;
  if (!confined || verdict.kind === 'deny') return;
  function denial(): Denial | undefined {
    const receipt = uses.calls.receiptOf(call.profile, call.id);
    if (!receipt) return NOT_HELD;
    const { state, code, reason, claim } = uses.followUp.answerNow(receipt, call.action);
    if (state === 'denied') return { code, reason } as Denial;
    return claim && stateOf(receipt) !== 'claimed' ? UNCLAIMED : undefined;
  }
  uses.confiner.admit({
    confined,
    receiptId: id,
    input: request.input,
    sendsErrorLines: decided.badge.host !== undefined,
    denial,
    inner: innerCallsOf({ ...decided, confined, verdict }, denial, uses),
  });
}

/** For the answer about a confined call. */
export function withRunInput(answer: CallAnswer, input: JsonObject | undefined): CallAnswer {
  if (answer.state === 'waiting') return answer;
  return input ? { ...answer, run_input: input } : { ...answer, state: 'denied', claim: false, ...NOT_HELD };
}
