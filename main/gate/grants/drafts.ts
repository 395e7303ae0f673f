// Turns a card and the founder's terms into a grant, and tries that grant on past cards. Nothing is stored.
import Big from 'big.js';
import { DAY, HOUR } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { charged, covers, heldPart, type GrantableCall } from '../../../engine/grants.ts';
import { hashCall, hashInput } from '../../../engine/hashes.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import type { CallCard } from '../../protocol/card.ts';
import type { GrantPreview, GrantTerms, StandingGrant } from '../../protocol/grant.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { CardHandlers } from '../cards/cards.ts';
import { newGrantId } from './grants.ts';

const LONGEST_GRANT = 7 * DAY;
const SHOWN_CALLS = 20;

export const NEEDS_OWN_CARD = 'A call like this one needs its own click every time.';

export const neededOwnCard = ({ needs_own_card, via, exception }: Receipt): boolean =>
  Boolean(needs_own_card || via || exception);

export function draftGrant(
  card: CallCard,
  { rawInput = {}, rawFolder, open }: Pick<CardHandlers, 'rawInput' | 'rawFolder' | 'open'>,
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
    shown: heldPart(card.input, free),
    cwd: card.cwd,
    // The card's own is masked.
    workOrder: lasts.kind === 'work_order' ? (open?.call ?? card).workOrder : undefined,
    expiresAt: now + (lasts.kind === 'hour' ? HOUR : LONGEST_GRANT),
    usesLeft: lasts.kind === 'uses' ? lasts.uses : undefined,
    cap: card.money && total && { total: total.toFixed(), spent: '0', currency: card.money.currency },
    createdAt: now,
  };
}

/** A receipt keeps its call masked, so it is held against the grant as that is shown. */
function asShown(grant: StandingGrant): StandingGrant {
  const pinnedHash = grant.pinned ? hashInput(grant.tool, grant.shown) : grant.pinnedHash;
  return { ...grant, pinnedHash, callHash: hashCall(pinnedHash, grant.cwd) };
}

function attemptOf(receipt: Receipt): GrantableCall {
  const { profile = '', role, tool, input = {}, input_hash: inputHash = '', cwd: folder } = receipt;
  const { work_order: workOrder, amount_exact: amount, currency = 'USD' } = receipt;
  const money = amount === undefined ? undefined : { amount: new Big(amount), currency };
  return { profile, role, tool, input, inputHash, folder, workOrder, money };
}

/**
 * Puts past cards, oldest first, to the two tests by which `decide` finds a grant. Whether a call needed its own card
 * is read from its receipt, because the facts that led `decide` to say so are gone.
 */
export function previewGrant(grant: StandingGrant, receipts: Receipt[]): GrantPreview {
  const examined = receipts.filter(
    ({ approver, retry_of, profile, role, tool }) =>
      approver && !retry_of && profile === grant.profile && role === grant.role && tool === grant.tool,
  );
  let left = asShown(grant);
  const hasEnoughInput = ({ input, input_cut }: Receipt): boolean => !grant.pinned || (!!input && !input_cut);
  const matching = examined.filter(
    (receipt) => !neededOwnCard(receipt) && hasEnoughInput(receipt) && covers(left, attemptOf(receipt)),
  );
  const covered = matching.filter((receipt) => {
    if (!covers(left, attemptOf(receipt))) return false;
    left = charged(left, 1, receipt.amount_exact);
    return true;
  });
  return {
    grant,
    examined: examined.length,
    matching: matching.length,
    covered: covered.length,
    refused: matching.filter(({ code }) => code === 'refused').length,
    calls: covered.toReversed().slice(0, SHOWN_CALLS),
  };
}
