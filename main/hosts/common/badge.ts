// The badge that the hook acts with. Its token is in a file in the data folder.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Badges } from '../../gate/badges.ts';
import type { Store } from '../../gate/store/store.ts';
import type { HookHost } from '../../protocol/hooks.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';

/** It is in the data folder, which no agent may read. */
export const badgeFileOf = (home: string, host: HookHost): string => join(home, `${host}.badge`);

export function hookBadge(home: string, host: HookHost, badges: Badges, store: Store) {
  const file = badgeFileOf(home, host);
  const stored = store.collection<string>(host);
  /** The badge in the file, if it is still valid. */
  const current = (): BadgeRecord | undefined =>
    existsSync(file) ? badges.holderOf(readFileSync(file, 'utf8').trim()) : undefined;

  return {
    current,
    /** The profile that the hook acts as, or last did, so that a repair does not change its role. */
    profile: (): string => current()?.profile ?? stored.get('profile') ?? host,
    /** When the host's settings were last given the hook. */
    installedAt: (): number => Number(stored.get('installed-at') ?? 0),
    noteInstalled: (at: number): void => stored.set('installed-at', String(at)),
    /** Whether acting as this profile would end a badge that something else holds. */
    isTaken: (profile: string): boolean =>
      profile !== current()?.profile && badges.list().some((badge) => badge.profile === profile),
    actAs(profile: string): void {
      const earlier = current()?.profile;
      if (earlier !== profile) {
        replaceFile(file, badges.issue(profile, { remote: false, host }), PRIVATE);
        if (earlier) badges.revoke(earlier);
      }
      stored.set('profile', profile);
    },
    remove(): void {
      const badge = current();
      if (badge) badges.revoke(badge.profile);
      rmSync(file, { force: true });
      stored.clear();
    },
  };
}

export type HookBadge = ReturnType<typeof hookBadge>;
