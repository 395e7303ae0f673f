import { randomBytes } from 'node:crypto';
import { profileName, type BadgeRecord } from '../protocol/setup.ts';
import { Refusal } from '../../engine/errors.ts';
import type { StopKeeper } from './halt/halt.ts';
import { sha256 } from '../../engine/hashes.ts';
import type { Clock } from '../system/clock.ts';
import type { Receipts } from './receipts/receipts.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';

interface BadgesOptions {
  store: Store;
  receipts: Receipts;
  clock: Clock;
  stops: StopKeeper;
  onChange(revokedProfile?: string): void;
}

/** Each profile has one badge. Only the hash of its token is stored. */
export class Badges {
  readonly #options: BadgesOptions;
  readonly #stored: Collection<BadgeRecord & { hash: string }>;
  readonly #byHash: Map<string, BadgeRecord>;

  constructor(options: BadgesOptions) {
    this.#options = options;
    this.#stored = options.store.collection('badges');
    this.#byHash = new Map(this.#stored.values().map(({ hash, ...badge }) => [hash, badge]));
  }

  list(): BadgeRecord[] {
    return [...this.#byHash.values()].sort((first, second) => first.profile.localeCompare(second.profile));
  }

  holderOf(token: string): BadgeRecord | undefined {
    return this.#byHash.get(sha256(token));
  }

  /** Returns the token, which is never shown again. The profile's earlier badge stops working. */
  issue(profile: string, { remote, host }: { remote?: boolean; host?: string } = {}): string {
    const name = profileName.safeParse(profile);
    if (!name.success) throw new Refusal('invalid_input', `"${profile}": ${name.error.issues[0]?.message}.`);
    this.#options.stops.requireSaved();
    const earlier = this.#stored.get(profile);
    const token = `csb_${randomBytes(32).toString('base64url')}`;
    const badge = {
      profile,
      host,
      remote: remote ?? earlier?.remote ?? false,
      issuedAt: this.#options.clock.now(),
    };
    this.#stored.set(profile, { ...badge, hash: sha256(token) });
    this.#byHash.delete(earlier?.hash ?? '');
    this.#byHash.set(sha256(token), badge);
    this.#options.receipts.record(earlier ? 'rotate_badge' : 'issue_badge', {
      input: { profile, remote: badge.remote },
    });
    this.#options.onChange();
    return token;
  }

  #require(profile: string): BadgeRecord & { hash: string } {
    const badge = this.#stored.get(profile);
    if (!badge) throw new Refusal('not_found', `The profile "${profile}" has no badge.`);
    return badge;
  }

  setRemote(profile: string, remote: boolean): void {
    this.#options.stops.requireSaved();
    const { hash, ...badge } = { ...this.#require(profile), remote };
    this.#options.receipts.record('place_profile', { input: { profile, remote } });
    this.#stored.set(profile, { ...badge, hash });
    this.#byHash.set(hash, badge);
    this.#options.onChange();
  }

  revoke(profile: string): void {
    this.#byHash.delete(this.#require(profile).hash);
    this.#options.stops.keep({ kind: 'badge', name: profile }, () => {
      this.#options.onChange(profile);
      this.#options.receipts.record('revoke_badge', { input: { profile } });
      // Last, because after a restart the revocation is taken up again only if the badge is still stored.
      this.#options.store.durably(() => this.#stored.delete(profile));
    });
  }
}
