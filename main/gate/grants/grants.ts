import Big from 'big.js';
import { randomBytes } from 'node:crypto';
import { hashCall, hashInput, type Judged } from '../calls/judged.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Clock } from '../../system/clock.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import type { StandingGrant } from '../../protocol/grant.ts';

export const HOUR = 3_600_000;

export const newGrantId = (): string => randomBytes(6).toString('hex');

/** The part of an input that a grant holds to. */
export function heldPart(input: JsonObject, free: string[] | undefined): JsonObject {
  return free ? Object.fromEntries(Object.entries(input).filter(([key]) => !free.includes(key))) : input;
}

export function hasRoomFor({ cap }: StandingGrant, money?: { amount: Big; currency: string }): boolean {
  return !money || (cap?.currency === money.currency && money.amount.plus(cap.spent).lte(cap.total));
}

export function isUsedUp({ usesLeft, cap }: StandingGrant): boolean {
  return (
    usesLeft === 0 || (cap !== undefined && new Big(cap.spent).gt(0) && new Big(cap.spent).gte(cap.total))
  );
}

/** The grant after one more call (1), or with one call given back (-1). */
export function charged(grant: StandingGrant, calls: 1 | -1, amount: Big | string = '0'): StandingGrant {
  const { usesLeft, cap } = grant;
  return {
    ...grant,
    usesLeft: usesLeft === undefined ? undefined : usesLeft - calls,
    cap: cap && { ...cap, spent: new Big(amount).times(calls).plus(cap.spent).toFixed() },
  };
}

function covers(grant: StandingGrant, { call, role, decision, tool, inputHash, folder }: Judged): boolean {
  const isInScope =
    grant.profile === call.profile &&
    grant.role === role?.name &&
    grant.tool === decision.tool &&
    (grant.isLateAnswer || !tool.defaults?.alwaysCard) &&
    (grant.workOrder === undefined || grant.workOrder === call.workOrder) &&
    hasRoomFor(grant, decision.money);
  if (!isInScope) return false;
  const heldHash = grant.pinned ? hashInput(call.tool, heldPart(call.input, grant.free)) : inputHash;
  if (grant.callHash) return grant.callHash === hashCall(heldHash, folder);
  return grant.pinnedHash === heldHash && (grant.cwd === undefined || grant.cwd === call.cwd);
}

/** A grant that is used up stays stored until it ends, because a call that does not run gives its share back. */
export class Grants {
  readonly #stored: Collection<StandingGrant>;
  /** Grants that have ended, and whose removal the store has not taken yet. */
  readonly #ended = new Set<string>();
  readonly #receipts: Receipts;
  readonly #clock: Clock;
  readonly #onChange: () => void;

  constructor(store: Store, receipts: Receipts, clock: Clock, onChange: () => void) {
    this.#stored = store.collection('grants');
    this.#receipts = receipts;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  #unexpired(): StandingGrant[] {
    const now = this.#clock.now();
    // A clock that was set back must not stretch a grant.
    const isCurrent = (grant: StandingGrant): boolean =>
      now < grant.expiresAt && now >= grant.createdAt - 60_000;
    const all = this.#stored.values();
    try {
      for (const grant of all) if (!isCurrent(grant)) this.#stored.delete(grant.id);
    } catch {
      // The store takes no writes. They are left out all the same, and are removed next time.
    }
    return all.filter(isCurrent);
  }

  /** Those in force, newest first. */
  list(): StandingGrant[] {
    return this.#unexpired()
      .filter((grant) => !isUsedUp(grant) && !this.#ended.has(grant.id))
      .sort((first, second) => second.createdAt - first.createdAt);
  }

  /** Whether there is anything to revoke. A grant that is used up may have allowed a call that has not run yet. */
  has(id: string): boolean {
    return this.#unexpired().some((grant) => grant.id === id);
  }

  add(grant: StandingGrant): void {
    const { id, tool, role, profile, shown, cwd } = grant;
    this.#receipts.record('grant', {
      role,
      reason: `Grant ${id} lets ${profile} run ${tool} with no card.`,
      input: shown,
      cwd,
    });
    this.#save(grant);
  }

  #save(grant: StandingGrant): void {
    this.#stored.set(grant.id, grant);
    this.#onChange();
  }

  /** Charges the call to the grant that covers it, and returns that grant. */
  use(judged: Judged): StandingGrant | undefined {
    const grant = judged.insists ? undefined : this.list().find((candidate) => covers(candidate, judged));
    if (grant) this.#save(charged(grant, 1, judged.decision.money?.amount));
    return grant;
  }

  /** Call once for a call that turned out not to run. If a grant allowed it, that grant gets back its use and money. */
  refund({ approver, amount_exact }: Receipt): void {
    const grant = approver?.choice === 'grant' && this.#stored.get(approver.decided_by ?? '');
    if (grant) this.#save(charged(grant, -1, amount_exact));
  }

  /** Returns how many were in force. They end at once, even if this then throws; calling it again stores that. */
  end(why: string, isEnded: (grant: StandingGrant) => boolean = () => true): number {
    const ended = this.#unexpired().filter(isEnded);
    const inForce = ended.filter((grant) => !isUsedUp(grant)).map(({ id }) => id);
    for (const { id } of ended) this.#ended.add(id);
    if (inForce.length > 0) this.#onChange();
    for (const { id } of ended) {
      this.#stored.delete(id);
      this.#ended.delete(id);
    }
    if (inForce.length > 0)
      this.#receipts.record('revoke_grant', { reason: why, input: { grants: inForce } });
    return inForce.length;
  }
}
