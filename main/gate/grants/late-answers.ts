// "Approve the next identical attempt": the click that an expired card missed.
import { HOUR } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { MASK } from '../../../engine/text/redact.ts';
import { isArcadeName } from '../../../engine/tool-name.ts';
import type { LateAnswer, StandingGrant } from '../../protocol/grant.ts';
import { isPermitted, type Receipt } from '../../protocol/receipt.ts';
import { seqOf } from '../receipts/id.ts';
import { neededOwnCard, NEEDS_OWN_CARD } from './drafts.ts';
import { newGrantId } from './grants.ts';

/** Long enough for a nightly job's next run. */
const LATE_ANSWER_SPAN = 36 * HOUR;

/** A receipt that cannot show its whole call is not enough to approve that call from. */
function whyImpossible(receipt: Receipt): string | undefined {
  const { approver, input, input_hash, input_cut, call_hash, tool, cwd } = receipt;
  if (approver?.choice !== 'timeout') return 'Only a card that expired can be approved for its next attempt.';
  if (neededOwnCard(receipt)) return NEEDS_OWN_CARD;
  const instead = 'so only a new card can approve it.';
  if (!input || !input_hash) return `Its input was erased, ${instead}`;
  if (input_cut) return `Its input was too large to keep, ${instead}`;
  if (JSON.stringify([input, cwd]).includes(MASK)) return `Part of it is masked for good, ${instead}`;
  return call_hash || isArcadeName(tool) ? undefined : `Its folder was not recorded, ${instead}`;
}

/** Where an expired card stands, given the grants in force and the receipts since. */
export function lateAnswerTo(expired: Receipt, grants: StandingGrant[], recent: Receipt[]): LateAnswer {
  const { profile, role, input_hash: inputHash, call_hash: callHash } = expired;
  const isSameFolder = (other: string | undefined): boolean => !callHash || !other || other === callHash;
  const later = recent.find(
    (other) =>
      inputHash !== undefined &&
      other.input_hash === inputHash &&
      isSameFolder(other.call_hash) &&
      other.profile === profile &&
      isPermitted(other) &&
      other.decision !== 'waiting' &&
      !other.released &&
      seqOf(other.id) > seqOf(expired.id),
  );
  if (later) return { state: 'used', receiptId: later.id };
  const grant = grants.find(
    (other) =>
      other.isLateAnswer &&
      other.pinnedHash === inputHash &&
      isSameFolder(other.callHash) &&
      other.profile === profile &&
      other.role === role,
  );
  if (grant) return { state: 'given', grant };
  const reason = whyImpossible(expired);
  return reason ? { state: 'impossible', reason } : { state: 'possible' };
}

/** The grant that lets the next identical attempt through. Nothing is stored. */
export function draftLateAnswer(expired: Receipt, now: number): StandingGrant {
  const reason = whyImpossible(expired);
  if (reason) throw new Refusal('not_grantable', reason);
  const { profile = '', role, tool, cwd, amount_exact: total, currency = 'USD' } = expired;
  return {
    id: newGrantId(),
    profile,
    role,
    tool,
    pinnedHash: expired.input_hash ?? '',
    callHash: expired.call_hash,
    shown: expired.input ?? {},
    cwd,
    expiresAt: now + LATE_ANSWER_SPAN,
    usesLeft: 1,
    cap: total === undefined ? undefined : { total, spent: '0', currency },
    isLateAnswer: true,
    createdAt: now,
  };
}
