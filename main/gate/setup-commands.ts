import { z } from 'zod';
import { profileName } from './badges.ts';
import { command } from './command.ts';
import type { Core } from './core.ts';
import { settingsSchema } from './settings.ts';

const byProfile = z.object({ profile: profileName });

export function setupCommands({ badges, settings, policy, events }: Core) {
  return {
    'badges.list': command({
      access: 'local',
      input: z.object({}),
      run: () =>
        badges.list().map((badge) => ({ ...badge, role: policy.current.roleOf(badge.profile)?.name })),
    }),
    /** Also rotates: the profile's earlier badge stops working. */
    'badges.issue': command({
      access: 'loosen',
      input: byProfile.extend({ remote: z.boolean().optional() }),
      describe: ({ profile, remote }) => ({
        title: `Issue a badge for the profile ${profile}`,
        lines: [
          `Whoever asked will be able to act as ${policy.current.roleOf(profile)?.name ?? 'a profile with no role'}.`,
          ...(badges.list().some((badge) => badge.profile === profile)
            ? ['Its present badge stops working.']
            : []),
          ...(remote ? ['It runs on another machine, so no mandate applies to it.'] : []),
        ],
      }),
      run: ({ profile, remote }) => ({ profile, token: badges.issue(profile, { remote }) }),
    }),
    'badges.setRemote': command({
      access: 'founder',
      input: byProfile.extend({ remote: z.boolean() }),
      run: ({ profile, remote }) => badges.setRemote(profile, remote),
    }),
    'badges.revoke': command({
      access: 'local',
      input: byProfile,
      run: ({ profile }) => badges.revoke(profile),
    }),
    'settings.get': command({ access: 'local', input: z.object({}), run: () => settings.values }),
    'settings.set': command({
      access: 'loosen',
      input: settingsSchema.partial(),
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
    }),
  };
}
