import { randomBytes } from 'node:crypto';
import { Refusal } from '../../engine/errors.ts';
import { sha256 } from '../../engine/hashes.ts';
import { profileName, type BadgeRecord } from '../protocol/setup.ts';
import type { Clock } from '../system/clock.ts';
import type { PendingStops } from './halt/pending-stops.ts';
import type { Receipts } from './receipts/receipts.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';

interface BadgesUses {
  store: Store;
  receipts: Receipts;
  clock: Clock;
  stops: PendingStops;
  onChange(revokedProfile?: string): void;
}

/** Each profile has one badge. Only the hash of its token is stored. */
export class Badges {
  readonly #uses: BadgesUses;
  readonly #stored: Collection<BadgeRecord & { hash: string }>;
  readonly #byHash: Map<string, BadgeRecord>;

  constructor(uses: BadgesUses) {
    this.#uses = uses;
    this.#stored = uses.store.collection('badges');
    this.#byHash = new Map(this.#stored.values().map(({ hash, ...badge }) => [hash, badge]));
  }

  list(): BadgeRecord[] {
    return [...this.#byHash.values()].sort((first, second) => first.profile.localeCompare(second.profile));
  }

  has(profile: string): boolean {
    return this.#byHash.values().some((badge) => badge.profile === profile);
  }

  get tokenHashes(): string[] {
    return [...this.#byHash.keys()];
  }

  holderOf(token: string): BadgeRecord | undefined {
    return this.#byHash.get(sha256(token));
  }

  /** Returns the token, which is never shown again. The profile's earlier badge stops working. */
  issue(profile: string, { remote, host }: { remote?: boolean; host?: string } = {}): string {
    const name = profileName.safeParse(profile);
    if (!name.success) throw new Refusal('invalid_input', `"${profile}": ${name.error.issues[0]?.message}.`);
    const { receipts, clock, stops, onChange } = this.#uses;
    stops.requireSaved();
    const earlier = this.#stored.get(profile);
    const token = `csb_${randomBytes(32).toString('base64url')}`;
    const badge = { profile, host, remote: remote ?? earlier?.remote ?? false, issuedAt: clock.now() };
    this.#stored.set(profile, { ...badge, hash: sha256(token) });
    this.#byHash.delete(earlier?.hash ?? '');
    this.#byHash.set(sha256(token), badge);
    receipts.record(earlier ? 'rotate_badge' : 'issue_badge', { input: { profile, remote: badge.remote } });
    onChange();
    return token;
  }

  #require(profile: string): BadgeRecord & { hash: string } {
    const badge = this.#stored.get(profile);
    if (!badge) throw new Refusal('not_found', `The profile "${profile}" has no badge.`);
    return badge;
  }

  setRemote(profile: string, remote: boolean): void {
    this.#uses.stops.requireSaved();
    const { hash, ...badge } = { ...this.#require(profile), remote };
    this.#uses.receipts.record('place_profile', { input: { profile, remote } });
    this.#stored.set(profile, { ...badge, hash });
    this.#byHash.set(hash, badge);
    this.#uses.onChange();
  }

  revoke(profile: string): void {
    this.#byHash.delete(this.#require(profile).hash);
    this.#uses.stops.keep({ kind: 'badge', name: profile }, () => {
      this.#uses.onChange(profile);
      this.#uses.receipts.record('revoke_badge', { input: { profile } });
      // Last, because after a restart the revocation is taken up again only if the badge is still stored.
      this.#uses.store.durably(() => this.#stored.delete(profile));
    });
  }
}
