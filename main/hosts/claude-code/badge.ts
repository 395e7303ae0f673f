// The badge that the hook acts with. Its token is in a file in the data folder.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Badges } from '../../gate/badges.ts';
import type { Store } from '../../gate/store/store.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';
import { badgeFileOf } from './hook-entries.ts';

const USUAL_PROFILE = 'claude-code';

export function hookBadge(home: string, badges: Badges, store: Store) {
  const file = badgeFileOf(home);
  const stored = store.collection<string>('claude-code');
  /** The badge in the file, if it is still valid. */
  const current = (): BadgeRecord | undefined =>
    existsSync(file) ? badges.holderOf(readFileSync(file, 'utf8').trim()) : undefined;

  return {
    current,
    /** The profile that the hook acts as, or last did, so that a repair does not change its role. */
    profile: (): string => current()?.profile ?? stored.get('profile') ?? USUAL_PROFILE,
    /** Whether acting as this profile would end a badge that something else holds. */
    isTaken: (profile: string): boolean =>
      profile !== current()?.profile && badges.list().some((badge) => badge.profile === profile),
    actAs(profile: string): void {
      const earlier = current()?.profile;
      if (earlier !== profile) {
        replaceFile(file, badges.issue(profile, { remote: false, host: 'claude-code' }), PRIVATE);
        if (earlier) badges.revoke(earlier);
      }
      stored.set('profile', profile);
    },
    remove(): void {
      const badge = current();
      if (badge) badges.revoke(badge.profile);
      rmSync(file, { force: true });
      stored.delete('profile');
    },
  };
}

export type HookBadge = ReturnType<typeof hookBadge>;
