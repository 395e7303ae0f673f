// What an agent can do with a call after its decision. Each goes by the state that the call's receipt shows.
import type { Call, CallAnswer, ClaimRequest, Denial } from '../../../engine/call.ts';
import { SECOND } from '../../../engine/durations.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { Refusal } from '../../../engine/errors.ts';
import { actionKey, hashCall } from '../../../engine/hashes.ts';
import { passesStop } from '../../../engine/stops.ts';
import { needsClaim } from '../../../engine/verdict.ts';
import type { ExecuteAnswer } from '../../protocol/execution.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Halt } from '../halt/halt.ts';
import type { Badge, GateExtensions } from '../ports.ts';
import { recordedText } from './call-receipt.ts';
import { answerOf, isPending, stateOf } from './call-state.ts';
import { withRunInput } from './confined-calls.ts';
import { isQueued, type OpenCalls } from './open-calls.ts';
import type { CallResolver } from './resolver.ts';
import { artifactUrl, requireReady, type Running } from './running.ts';
import type { UnconfirmedRuns } from './unconfirmed-runs.ts';
import type { Waiting } from './waiting.ts';
import { withWatchedInput } from './watched-calls.ts';

const WITHDRAWN: Denial = { code: 'withdrawn', reason: 'The agent withdrew the call.' };
const NOT_HELD = 'Countersign does not run this call, or no longer holds its input.';

const differs = (): Refusal => new Refusal('conflict', 'That call_id belongs to a different call.');

/** Both hashes are tried: a plain look's receipt has no `input_hash`, and a masked work order spoils `action_key`. */
const hasInput = (receipt: Receipt, hash: string, workOrder?: string): boolean =>
  receipt.input_hash === hash || receipt.action_key === actionKey(receipt.role, hash, workOrder);

const hasFolder = ({ call_hash, cwd }: Receipt, { inputHash, folder }: Call): boolean =>
  call_hash ? call_hash === hashCall(inputHash, folder) : cwd === undefined || cwd === recordedText(folder);

const hostMayRun = ({ runsInApp, action }: Call): boolean =>
  !runsInApp || (action.kind === 'remote' && action.hostMayRun === true);

export function createFollowUp(
  halt: Halt,
  calls: OpenCalls,
  waiting: Waiting,
  running: Running,
  unconfirmedRuns: UnconfirmedRuns,
  resolver: CallResolver,
  extensions: () => GateExtensions,
) {
  const toRun = (answer: CallAnswer, receipt: Receipt): CallAnswer =>
    receipt.confined
      ? withRunInput(answer, extensions().confiner.inputFor(receipt.id))
      : withWatchedInput(answer, extensions().confiner.watchedInputFor(receipt.id));

  function requireReceipt(profile: string, callId: string): Receipt {
    const receipt = calls.receiptOf(profile, callId);
    if (!receipt) throw new Refusal('not_found', 'This badge has made no call with that id.');
    return receipt;
  }

  /** A halt denies pending calls for good. Any other call that was let through is answered as denied until the resume. */
  function answerNow(receipt: Receipt, action?: Action): CallAnswer {
    // A receipt does not say that a call is an exit, nor that it needs a claim because its amount cannot be read.
    const verdict = calls.get(receipt)?.verdict;
    const answer = answerOf(receipt, verdict && needsClaim(verdict));
    if (stateOf(receipt) === 'denied') return answer;
    const stop = halt.denialFor(receipt.role, receipt.via);
    const isStopped = stop && !passesStop(verdict?.ruling ?? receipt, action ?? resolver.actionOf(receipt));
    const denial = receipt.outcome === 'withdrawn' ? WITHDRAWN : isStopped && stop;
    return denial ? { ...answer, state: 'denied', claim: false, ...denial } : toRun(answer, receipt);
  }

  /** For a request whose `call_id` has a receipt already. */
  function answerAgain(receipt: Receipt, call: Call): CallAnswer {
    if (receipt.erased)
      throw new Refusal('conflict', 'That call_id has been used, and its input was erased.');
    const isSame =
      hasInput(receipt, call.inputHash, call.workOrder) &&
      hasFolder(receipt, call) &&
      receipt.work_order === recordedText(call.workOrder) &&
      (call.onBehalfOf === undefined
        ? receipt.via === undefined
        : !receipt.role || receipt.role === call.onBehalfOf);
    if (!isSame) throw differs();
    const open = calls.get(receipt);
    // Asking again counts as polling.
    if (open) void waiting.poll(open, 0);
    return answerNow(receipt, call.action);
  }

  const routes = {
    async wait(profile: string, callId: string, seconds: number, hangUp?: AbortSignal): Promise<CallAnswer> {
      const open = calls.get({ profile, call_id: callId });
      if (open) await waiting.poll(open, seconds * SECOND, hangUp);
      return answerNow(open?.receipt ?? requireReceipt(profile, callId));
    },

    withdraw(profile: string, callId: string): CallAnswer {
      const receipt = requireReceipt(profile, callId);
      const open = calls.get(receipt);
      if (open) calls.void(open, WITHDRAWN);
      // One that needed no claim may have run, so its decision stays on record.
      else if (isPending(receipt)) calls.amend(receipt, { outcome: 'withdrawn' });
      return answerNow(requireReceipt(profile, callId));
    },

    claim(badge: Badge, callId: string, claim: ClaimRequest): CallAnswer {
      const receipt = requireReceipt(badge.profile, callId);
      const { call } = resolver.resolve(badge, { call_id: callId, ...claim });
      if (!hasInput(receipt, call.inputHash, receipt.work_order)) throw differs();
      if (claim.cwd !== undefined && !hasFolder(receipt, call))
        throw new Refusal('conflict', 'The call was decided on for another folder. Ask again.');
      const open = calls.get(receipt);
      if (open && (isQueued(open) || !hostMayRun(open.call)))
        throw new Refusal('run_by_app', 'Countersign runs this call itself.');
      const { state, code, reason } = answerNow(receipt, call.action);
      if (state === 'denied') throw new Refusal(code ?? state, reason);
      return toRun(answerOf(running.claim(receipt, 'host')), receipt);
    },

    /** For a claim whose answer has not left yet, once a stop has arrived. */
    undoClaimIfStopped(profile: string, callId: string, isBadgeRevoked: boolean): void {
      const receipt = requireReceipt(profile, callId);
      const { state, code, reason } = answerNow(receipt);
      if (state !== 'denied' && !isBadgeRevoked) return;
      calls.release(receipt, { outcome: 'not_run' });
      if (isBadgeRevoked) throw new Refusal('no_badge', 'This badge is not valid.');
      throw new Refusal(code ?? state, reason);
    },

    async execute(profile: string, callId: string): Promise<ExecuteAnswer> {
      const open = calls.get({ profile, call_id: callId });
      if (open) return running.execute(open);
      const receipt = requireReceipt(profile, callId);
      if (receipt.claimed_at && receipt.outcome)
        return { outcome: receipt.outcome, error: receipt.error, receipt };
      requireReady(receipt);
      throw new Refusal('not_run_by_app', NOT_HELD);
    },

    /** The host's word on how a call went. It completes the receipt, and never releases money. */
    report(profile: string, callId: string, outcome: string, url?: string): Receipt {
      const receipt = requireReceipt(profile, callId);
      const state = stateOf(receipt);
      if (state === 'waiting' || state === 'denied') requireReady(receipt);
      const confirms =
        receipt.claimed_by === 'host' && receipt.outcome === 'may_have_run' && outcome !== 'may_have_run';
      const open = calls.get(receipt);
      if ((state === 'finished' && !confirms) || open?.run)
        throw new Refusal('conflict', 'The call has an outcome already.');
      // A host that ran the call without claiming it has spent its money all the same.
      const claimed = open && state === 'ready' ? running.claim(receipt, 'host') : receipt;
      const reported = calls.amend(claimed, { outcome, url: artifactUrl(url) });
      if (confirms) unconfirmedRuns.remove(reported);
      else if (outcome === 'may_have_run' && reported.claimed_at) unconfirmedRuns.add(reported);
      extensions().mandates.noteResult({ profile, id: callId });
      return reported;
    },

    /** What the model should know about the errors in a confined command's output. */
    explainErrors: ({ id, confined }: Receipt, errorLines: string[]): string | undefined =>
      confined && extensions().confiner.explain(id, errorLines),
  };
  return { answerNow, answerAgain, routes };
}
