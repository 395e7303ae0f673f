import type { Policy } from '../../engine/policy/policy.ts';
import type { SettingValues } from '../protocol/setup.ts';
import type { Badges } from './badges.ts';
import type { Handlers } from './command.ts';
import type { Events } from './events.ts';
import type { Settings } from './store/settings.ts';

export function badgeCommands(badges: Badges, policy: { current: Policy }) {
  const roleOf = (profile: string): string | undefined => policy.current.roleOf(profile)?.name;
  return {
    'badges.list': () => badges.list().map((badge) => ({ ...badge, role: roleOf(badge.profile) })),
    'badges.issue': {
      describe: ({ profile, remote }) => ({
        title: `Issue a badge for the profile ${profile}`,
        lines: [
          `Whoever asked will be able to act as ${roleOf(profile) ?? 'a profile with no role'}.`,
          ...(badges.has(profile) ? ['Its present badge stops working.'] : []),
          ...(remote ? ['It runs on another machine, so no mandate applies to it.'] : []),
        ],
      }),
      run: ({ profile, remote }) => ({ profile, token: badges.issue(profile, { remote }) }),
    },
    'badges.setRemote': ({ profile, remote }) => badges.setRemote(profile, remote),
    'badges.revoke': ({ profile }) => badges.revoke(profile),
  } satisfies Handlers;
}

export function settingCommands(settings: Settings<SettingValues>, events: Events) {
  return {
    'settings.get': () => settings.values,
    'settings.set': {
      describe: (change) => ({
        title: 'Change settings',
        lines: Object.entries(change)
          .filter(([, value]) => value !== undefined)
          .map(([key, value]) => `${key}: ${value}`),
      }),
      run(change) {
        settings.set(change);
        events.changed('settings', 'status');
      },
    },
  } satisfies Handlers;
}
