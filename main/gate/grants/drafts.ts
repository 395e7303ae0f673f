// Turns a card and the founder's terms into a grant, and tries that grant on past cards. Nothing is stored.
import Big from 'big.js';
import { hashCall, hashInput, recordedText } from '../calls/judged.ts';
import type { CallCard } from '../../protocol/card.ts';
import type { CardHandlers } from '../cards/cards.ts';
import { Refusal } from '../../../engine/errors.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { redact } from '../../../engine/text/redact.ts';
import type { GrantTerms, StandingGrant } from '../../protocol/grant.ts';
import { charged, hasRoomFor, heldPart, HOUR, isUsedUp, newGrantId } from './grants.ts';

const LONGEST_GRANT = 7 * 24 * HOUR;

export const NEEDS_OWN_CARD = 'A call like this one needs its own click every time.';

export const neededOwnCard = ({ needs_own_card, via, exception }: Receipt): boolean =>
  Boolean(needs_own_card || via || exception);

export function draftGrant(
  card: CallCard,
  { rawInput = {}, rawFolder }: Pick<CardHandlers, 'rawInput' | 'rawFolder'>,
  { pinned, lasts, cap }: GrantTerms,
  now: number,
): StandingGrant {
  if (!card.grantable) throw new Refusal('not_grantable', NEEDS_OWN_CARD);
  if (lasts.kind === 'work_order' && !card.workOrder)
    throw new Refusal('invalid_input', 'This call has no work order.');
  const total = parseAmount(cap);
  if (card.money && !total?.gt(0))
    throw new Refusal('invalid_input', 'A grant that covers money needs a cap above zero, such as 200.');
  const free = pinned && Object.keys(rawInput).filter((key) => !pinned.includes(key));
  const part = heldPart(rawInput, free);
  const pinnedHash = hashInput(card.tool, part);
  return {
    id: newGrantId(),
    profile: card.profile,
    role: card.role,
    tool: card.tool,
    pinned,
    free,
    pinnedHash,
    callHash: hashCall(pinnedHash, rawFolder),
    shown: heldPart(redact(rawInput), free),
    cwd: recordedText(rawFolder),
    workOrder: lasts.kind === 'work_order' ? card.workOrder : undefined,
    expiresAt: now + (lasts.kind === 'hour' ? HOUR : LONGEST_GRANT),
    usesLeft: lasts.kind === 'uses' ? lasts.uses : undefined,
    cap: card.money && total && { total: total.toFixed(), spent: '0', currency: card.money.currency },
    createdAt: now,
  };
}

function hasSameInput(grant: StandingGrant, { input, input_hash, input_cut }: Receipt): boolean {
  if (!grant.pinned) return input_hash === grant.pinnedHash;
  return !!input && !input_cut && canonicalJson(heldPart(input, grant.free)) === canonicalJson(grant.shown);
}

const moneyOf = ({
  amount_exact,
  currency = 'USD',
}: Receipt): { amount: Big; currency: string } | undefined =>
  amount_exact === undefined ? undefined : { amount: new Big(amount_exact), currency };

export interface GrantTrial {
  /** The past cards of the grant's profile, role and tool. */
  examined: Receipt[];
  /** Those that the grant would have answered had each come first. */
  matching: Receipt[];
  /** Those that it would have answered in turn, until its cap or its uses ran out. */
  covered: Receipt[];
}

/** Takes receipts oldest first. */
export function tryGrant(grant: StandingGrant, receipts: Receipt[]): GrantTrial {
  const examined = receipts.filter(
    ({ approver, retry_of, profile, role, tool }) =>
      approver && !retry_of && profile === grant.profile && role === grant.role && tool === grant.tool,
  );
  const matching = examined.filter(
    (receipt) =>
      !neededOwnCard(receipt) &&
      receipt.cwd === grant.cwd &&
      (grant.workOrder === undefined || receipt.work_order === grant.workOrder) &&
      hasRoomFor(grant, moneyOf(receipt)) &&
      hasSameInput(grant, receipt),
  );
  let left = grant;
  const covered = matching.filter((receipt) => {
    const money = moneyOf(receipt);
    if (isUsedUp(left) || !hasRoomFor(left, money)) return false;
    left = charged(left, 1, money?.amount);
    return true;
  });
  return { examined, matching, covered };
}
