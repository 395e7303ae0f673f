import Big from 'big.js';
import { randomBytes } from 'node:crypto';
import { hashInput, type Judged } from '../calls/judged.ts';
import type { CallCard } from '../cards/card.ts';
import { Refusal } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { parseAmount } from '../policy/amount.ts';
import type { Clock } from '../ports.ts';
import type { Receipt } from '../receipts/receipt.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { redact } from '../text/redact.ts';
import type { GrantTerms, StandingGrant } from './grant.ts';

const HOUR = 3_600_000;
/** Long enough for a nightly job's next run. */
const LATE_ANSWER_SPAN = 36 * HOUR;
const LONGEST_GRANT = 7 * 24 * HOUR;

/** The part of an input that a grant holds to. */
export function heldPart(input: JsonObject, free: string[] | undefined): JsonObject {
  return free ? Object.fromEntries(Object.entries(input).filter(([key]) => !free.includes(key))) : input;
}

const newId = (): string => randomBytes(6).toString('hex');

/** The grant that `terms` make of a card. Nothing is stored. */
export function draftGrant(
  card: CallCard,
  rawInput: JsonObject,
  { pinned, lasts, cap }: GrantTerms,
  now: number,
): StandingGrant {
  if (!card.grantable)
    throw new Refusal('not_grantable', 'A call like this one needs its own click every time.');
  if (lasts.kind === 'work_order' && !card.workOrder)
    throw new Refusal('invalid_input', 'This call has no work order.');
  const total = parseAmount(cap);
  if (card.money && !total)
    throw new Refusal('invalid_input', 'A grant that covers money needs a cap, such as 200.');
  const free = pinned && Object.keys(rawInput).filter((key) => !pinned.includes(key));
  const part = heldPart(rawInput, free);
  const ownFolder = card.tool.includes('.') ? undefined : card.cwd;
  return {
    id: newId(),
    profile: card.profile,
    role: card.role,
    tool: card.tool,
    pinned,
    free,
    pinnedHash: hashInput(card.tool, part),
    shown: redact(part),
    cwd: ownFolder,
    workOrder: lasts.kind === 'work_order' ? card.workOrder : undefined,
    expiresAt: now + (lasts.kind === 'hour' ? HOUR : LONGEST_GRANT),
    usesLeft: lasts.kind === 'uses' ? lasts.uses : undefined,
    cap: card.money && total && { total: total.toFixed(), spent: '0', currency: card.money.currency },
    createdAt: now,
  };
}

export function draftLateAnswer(receipt: Receipt | undefined, now: number): StandingGrant {
  if (receipt?.approver?.choice !== 'timeout' || !receipt.input_hash || !receipt.profile) {
    throw new Refusal('not_grantable', 'Only a card that expired can be approved for its next attempt.');
  }
  if (receipt.via || receipt.exception)
    throw new Refusal('not_grantable', 'A call like this one needs its own click every time.');
  const { profile, role, tool, amount_exact: total, currency = 'USD' } = receipt;
  return {
    id: newId(),
    profile,
    role,
    tool,
    pinnedHash: receipt.input_hash,
    shown: receipt.input ?? {},
    expiresAt: now + LATE_ANSWER_SPAN,
    usesLeft: 1,
    cap: total === undefined ? undefined : { total, spent: '0', currency },
    isLateAnswer: true,
    createdAt: now,
  };
}

function covers(grant: StandingGrant, { call, role, decision, tool, inputHash }: Judged): boolean {
  const { cap } = grant;
  const { money } = decision;
  return (
    grant.profile === call.profile &&
    grant.role === role?.name &&
    grant.tool === decision.tool &&
    (grant.isLateAnswer || !tool.defaults?.alwaysCard) &&
    (grant.cwd === undefined || grant.cwd === call.cwd) &&
    (grant.workOrder === undefined || grant.workOrder === call.workOrder) &&
    (!money || (cap?.currency === money.currency && money.amount.plus(cap.spent).lte(cap.total))) &&
    grant.pinnedHash === (grant.pinned ? hashInput(call.tool, heldPart(call.input, grant.free)) : inputHash)
  );
}

export class Grants {
  readonly #stored: Collection<StandingGrant>;
  readonly #receipts: Receipts;
  readonly #clock: Clock;
  readonly #onChange: () => void;

  constructor(store: Store, receipts: Receipts, clock: Clock, onChange: () => void) {
    this.#stored = store.collection('grants');
    this.#receipts = receipts;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  /** Those in force, newest first. */
  list(): StandingGrant[] {
    const now = this.#clock.now();
    // A clock that was set back must not stretch a grant.
    const isInForce = (grant: StandingGrant): boolean =>
      now < grant.expiresAt && now >= grant.createdAt - 60_000;
    const all = this.#stored.values();
    for (const grant of all) if (!isInForce(grant)) this.#stored.delete(grant.id);
    return all.filter(isInForce).sort((first, second) => second.createdAt - first.createdAt);
  }

  add(grant: StandingGrant): void {
    const { id, tool, role, profile, shown } = grant;
    this.#receipts.record('grant', {
      role,
      reason: `Grant ${id} lets ${profile} run ${tool} with no card.`,
      input: shown,
    });
    this.#stored.set(id, grant);
    this.#onChange();
  }

  /** Uses up one use of the grant that covers the call, and returns that grant. */
  use(judged: Judged): StandingGrant | undefined {
    const grant = judged.insists ? undefined : this.list().find((candidate) => covers(candidate, judged));
    if (!grant) return undefined;
    const { money } = judged.decision;
    if (grant.cap && money) grant.cap.spent = money.amount.plus(grant.cap.spent).toFixed();
    if (grant.usesLeft !== undefined) grant.usesLeft--;
    if (grant.usesLeft === 0 || (grant.cap && new Big(grant.cap.spent).gte(grant.cap.total)))
      this.#stored.delete(grant.id);
    else this.#stored.set(grant.id, grant);
    this.#onChange();
    return grant;
  }

  end(why: string, isEnded: (grant: StandingGrant) => boolean = () => true): number {
    const ended = this.list().filter(isEnded);
    for (const { id } of ended) this.#stored.delete(id);
    if (ended.length > 0) {
      this.#onChange();
      this.#receipts.record('revoke_grant', { reason: why, input: { grants: ended.map(({ id }) => id) } });
    }
    return ended.length;
  }
}
