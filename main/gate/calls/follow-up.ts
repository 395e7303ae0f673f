// What an agent can do with a call after its decision. A call is open, or else known only by its receipt.
import type { CallAnswer, ClaimRequest, Denial } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { passesHalt, stopOf } from './judge.ts';
import { answerOf, neededClaim, type Badge } from './judged.ts';
import { isPermitted } from './ledger.ts';
import { OpenCall } from './open-call.ts';
import { CLAIM_SPAN, LAPSED } from './open-calls.ts';
import type { Workings } from './parts.ts';
import { artifactUrl, refuseUnlessClaimable, type Execution } from './running.ts';

type KnownCall = OpenCall | Receipt;

const WITHDRAWN: Denial = { code: 'withdrawn', reason: 'The agent withdrew the call.' };

export function findCall({ calls, parts }: Workings, profile: string, callId: string): KnownCall | undefined {
  return calls.get(profile, callId) ?? parts.receipts.ofCall(profile, callId);
}

/** A halt denies pending calls for good. Any other call that was let through is answered as denied until the resume. */
export function presentAnswer({ parts }: Workings, known: KnownCall): CallAnswer {
  const isOpen = known instanceof OpenCall;
  if (isOpen && (known.isPending || known.judged.decision.exit)) return known.answer;
  const [receipt, answer] = isOpen ? [known.receipt, known.answer] : [known, answerOf(known)];
  if (answer.state === 'denied') return answer;
  const denial =
    receipt.outcome === 'withdrawn'
      ? WITHDRAWN
      : !passesHalt(receipt) && stopOf(parts, receipt.role, receipt.via);
  return denial ? { ...answer, state: 'denied', claim: false, ...denial } : answer;
}

export interface FollowUp {
  wait(profile: string, callId: string, seconds: number, hangUp?: AbortSignal): Promise<CallAnswer>;
  withdraw(profile: string, callId: string): CallAnswer;
  claim(badge: Badge, callId: string, claim: ClaimRequest): CallAnswer;
  execute(profile: string, callId: string): Promise<Execution>;
  /** The host's word on how a call went. It completes the receipt, and never releases money. */
  report(profile: string, callId: string, outcome: string, url?: string): Receipt;
}

export function followUp(workings: Workings): FollowUp {
  const { parts, calls, waiting, running, understanding } = workings;
  const { receipts, clock, doubts } = parts;

  function requireCall(profile: string, callId: string): KnownCall {
    const known = findCall(workings, profile, callId);
    if (!known) throw new Refusal('not_found', 'This badge has made no call with that id.');
    return known;
  }

  function claimOnRecord(receipt: Receipt): CallAnswer {
    const { state, code, reason } = presentAnswer(workings, receipt);
    if (state === 'denied') throw new Refusal(code ?? state, reason);
    refuseUnlessClaimable(receipt);
    // Such a call is claimed only while it is open, where a halt or a policy change can still reach it.
    if (neededClaim(receipt) || clock.now() - Date.parse(receipt.ts) >= CLAIM_SPAN)
      throw new Refusal(LAPSED.code, LAPSED.reason);
    return answerOf(receipts.amend(receipt, { claimed_at: clock.now(), claimed_by: 'host' }));
  }

  return {
    async wait(profile, callId, seconds, hangUp) {
      const known = requireCall(profile, callId);
      if (known instanceof OpenCall) await waiting.poll(known, seconds * 1000, hangUp);
      return presentAnswer(workings, known);
    },

    withdraw(profile, callId) {
      let known = requireCall(profile, callId);
      if (known instanceof OpenCall) calls.void(known, WITHDRAWN);
      // One that needed no claim may have run, so its decision stays on record.
      else if (isPermitted(known) && !known.claimed_at && !known.outcome)
        known = receipts.amend(known, { outcome: 'withdrawn' });
      return presentAnswer(workings, known);
    },

    claim(badge, callId, claim) {
      const known = requireCall(badge.profile, callId);
      understanding.requireSameClaim(known, badge, claim);
      if (!(known instanceof OpenCall)) return claimOnRecord(known);
      const { run, hostMayRun } = known.judged.tool;
      if (known.queued || (run && !hostMayRun))
        throw new Refusal('run_by_app', 'Countersign runs this call itself.');
      running.claim(known, 'host');
      return known.answer;
    },

    async execute(profile, callId) {
      const known = requireCall(profile, callId);
      if (known instanceof OpenCall) return running.execute(known);
      if (known.claimed_at && known.outcome)
        return { outcome: known.outcome, error: known.error, receipt: known };
      refuseUnlessClaimable(known);
      throw new Refusal(
        'not_run_by_app',
        'Countersign does not run this call, or no longer holds its input.',
      );
    },

    report(profile, callId, outcome, url) {
      const known = requireCall(profile, callId);
      const open = known instanceof OpenCall ? known : undefined;
      // The founder may have said whether a claimed call ran, which only the store knows.
      if (open?.receipt.claimed_at) open.receipt = receipts.get(open.receipt.id) ?? open.receipt;
      const receipt = known instanceof OpenCall ? known.receipt : known;
      if (!isPermitted(receipt) || receipt.decision === 'waiting') refuseUnlessClaimable(receipt);
      const endsDoubt =
        receipt.claimed_by === 'host' && receipt.outcome === 'may_have_run' && outcome !== 'may_have_run';
      if ((receipt.outcome && !endsDoubt) || open?.run)
        throw new Refusal('conflict', 'The call has an outcome already.');
      // A host that ran the call without claiming it has spent its money all the same.
      if (open?.isPending) running.claim(open, 'host');
      const change = { outcome, url: artifactUrl(url) };
      const reported = open ? calls.amend(open, change) : receipts.amend(receipt, change);
      if (endsDoubt) doubts.remove(reported);
      else if (outcome === 'may_have_run' && reported.claimed_at) doubts.add(reported);
      return reported;
    },
  };
}
