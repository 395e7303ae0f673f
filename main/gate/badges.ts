import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Badge } from './calls/judged.ts';
import { Refusal } from '../../engine/errors.ts';
import type { StopKeeper } from './halt/halt.ts';
import { sha256 } from '../../engine/json.ts';
import type { Clock } from '../system/clock.ts';
import type { Receipts } from './receipts/receipts.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';

export const profileName = z
  .string()
  .regex(
    /^[a-z0-9][\w.-]{0,63}$/i,
    'A profile name is up to 64 letters, digits, dots, dashes and underscores',
  );

export interface IssuedBadge extends Badge {
  issuedAt: number;
  /** Since the app started. */
  lastSeenAt?: number;
  pluginVersion?: string;
}

interface BadgeParts {
  store: Store;
  receipts: Receipts;
  clock: Clock;
  stops: StopKeeper;
  onChange(revokedProfile?: string): void;
}

/** One badge a profile. Only its hash is stored. */
export class Badges {
  readonly #parts: BadgeParts;
  readonly #stored: Collection<IssuedBadge & { hash: string }>;
  readonly #byHash: Map<string, IssuedBadge>;

  constructor(parts: BadgeParts) {
    this.#parts = parts;
    this.#stored = parts.store.collection('badges');
    this.#byHash = new Map(this.#stored.values().map(({ hash, ...badge }) => [hash, badge]));
  }

  list(): IssuedBadge[] {
    return [...this.#byHash.values()].sort((first, second) => first.profile.localeCompare(second.profile));
  }

  /** The badge that a token is. */
  holderOf(token: string): IssuedBadge | undefined {
    return this.#byHash.get(sha256(token));
  }

  /** Returns the token, which is never shown again. The profile's earlier badge stops working. */
  issue(profile: string, { remote }: { remote?: boolean } = {}): string {
    const name = profileName.safeParse(profile);
    if (!name.success) throw new Refusal('invalid_input', `"${profile}": ${name.error.issues[0]?.message}.`);
    this.#parts.stops.requireSaved();
    const earlier = this.#stored.get(profile);
    const token = `csb_${randomBytes(32).toString('base64url')}`;
    const badge = { profile, remote: remote ?? earlier?.remote ?? false, issuedAt: this.#parts.clock.now() };
    this.#stored.set(profile, { ...badge, hash: sha256(token) });
    this.#byHash.delete(earlier?.hash ?? '');
    this.#byHash.set(sha256(token), badge);
    this.#parts.receipts.record(earlier ? 'rotate_badge' : 'issue_badge', {
      input: { profile, remote: badge.remote },
    });
    this.#parts.onChange();
    return token;
  }

  #require(profile: string): IssuedBadge & { hash: string } {
    const badge = this.#stored.get(profile);
    if (!badge) throw new Refusal('not_found', `The profile "${profile}" has no badge.`);
    return badge;
  }

  setRemote(profile: string, remote: boolean): void {
    this.#parts.stops.requireSaved();
    const { hash, ...badge } = { ...this.#require(profile), remote };
    this.#parts.receipts.record('place_profile', { input: { profile, remote } });
    this.#stored.set(profile, { ...badge, hash });
    this.#byHash.set(hash, badge);
    this.#parts.onChange();
  }

  revoke(profile: string): void {
    this.#byHash.delete(this.#require(profile).hash);
    this.#parts.stops.keep({ kind: 'badge', name: profile }, () => {
      this.#parts.onChange(profile);
      this.#parts.receipts.record('revoke_badge', { input: { profile } });
      // Last, because after a restart the revocation is taken up again only if the badge is still stored.
      this.#parts.store.durably(() => this.#stored.delete(profile));
    });
  }
}
