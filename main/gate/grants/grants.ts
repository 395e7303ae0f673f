import { randomBytes } from 'node:crypto';
import { MINUTE } from '../../../engine/durations.ts';
import { charged, isUsedUp } from '../../../engine/grants.ts';
import type { StandingGrant } from '../../protocol/grant.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

export const newGrantId = (): string => randomBytes(6).toString('hex');

/** A grant that is used up stays stored until it ends, because a call that does not run gives its share back. */
export class Grants {
  readonly #stored: Collection<StandingGrant>;
  /** Grants that have ended, and whose removal the store has not taken yet. */
  readonly #ended = new Set<string>();
  /** Grants that were once seen to have expired, and so stay expired whatever the clock does. */
  readonly #expired = new Set<string>();
  readonly #receipts: Receipts;
  readonly #clock: Clock;
  readonly #onChange: () => void;

  constructor(store: Store, receipts: Receipts, clock: Clock, onChange: () => void) {
    this.#stored = store.collection('grants');
    this.#receipts = receipts;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  /** All that can be revoked. That includes a grant that is used up, because its last call may not have run yet. */
  unexpired(): StandingGrant[] {
    const now = this.#clock.now();
    const all = this.#stored.values();
    // A clock that was set back must not stretch a grant.
    for (const { id, createdAt, expiresAt } of all)
      if (now >= expiresAt || now < createdAt - MINUTE) this.#expired.add(id);
    return all.filter(({ id }) => !this.#expired.has(id));
  }

  /** Reading stores nothing, so expired grants are removed here, at each start and whenever grants change. */
  removeExpired(): void {
    this.unexpired();
    for (const id of this.#expired) this.#stored.delete(id);
    this.#expired.clear();
  }

  /** Those in force, newest first. */
  list(): StandingGrant[] {
    return this.unexpired()
      .filter((grant) => !isUsedUp(grant) && !this.#ended.has(grant.id))
      .sort((first, second) => second.createdAt - first.createdAt);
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
    this.removeExpired();
    this.#onChange();
  }

  /** If a grant allowed the call, takes one use and the call's money from it (1), or gives them back (-1). */
  charge({ approver, amount_exact }: Pick<Receipt, 'approver' | 'amount_exact'>, calls: 1 | -1): void {
    const grant = approver?.choice === 'grant' && this.#stored.get(approver.decided_by ?? '');
    if (grant) this.#save(charged(grant, calls, amount_exact));
  }

  /** They end at once, even if this then throws; calling it again stores that. */
  end(why: string, isEnded: (grant: StandingGrant) => boolean = () => true): void {
    const ended = this.unexpired().filter(isEnded);
    const inForce = ended.filter((grant) => !isUsedUp(grant)).map(({ id }) => id);
    for (const { id } of ended) this.#ended.add(id);
    if (inForce.length > 0) this.#onChange();
    for (const { id } of ended) {
      this.#stored.delete(id);
      this.#ended.delete(id);
    }
    if (inForce.length > 0)
      this.#receipts.record('revoke_grant', { reason: why, input: { grants: inForce } });
    // An erasure ends grants to be rid of their copies of an input, which an expired grant holds too.
    this.removeExpired();
  }
}
