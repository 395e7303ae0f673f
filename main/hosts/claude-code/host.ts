// Claude Code as a host: installing its hook, and saying what the hook covers.
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Badges } from '../../gate/badges.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/claude-coverage.ts';
import { removeSwaps } from '../../system/claude-files.ts';
import type { Clock } from '../../system/clock.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { claudeCodeAdapter } from './adapter.ts';
import { hookBadge } from './badge.ts';
import { HookReports } from './sessions.ts';
import { claudeSettings } from './settings.ts';
import { claudeCodeStatus } from './status.ts';

interface ClaudeCodeOptions {
  env: Environment;
  /** The data folder. */
  home: string;
  store: Store;
  badges: Badges;
  receipts: Receipts;
  events: Events;
  clock: Clock;
  policy: { readonly current: Policy };
}

export function claudeCodeHost(options: ClaudeCodeOptions) {
  const { env, home, store, badges, receipts, events, clock, policy } = options;
  const settings = claudeSettings(env, home);
  const badge = hookBadge(home, badges, store);
  const reports = new HookReports(store);
  const status = () => claudeCodeStatus(settings, reports, badge);
  let lastFound: string | undefined;

  const commands = {
    'claudeCode.status'() {
      const present = status();
      // Claude Code's files and sessions change with no event, so a change that is seen here refreshes the list of gaps.
      const found = [present.coverage, ...present.warnings].join();
      if (found !== (lastFound ?? found)) events.changed('status');
      lastFound = found;
      return { ...present, role: policy.current.roleOf(present.profile)?.name };
    },
    /** The hook sends this when a session starts. It counts only with the hook's own badge. */
    'claudeCode.loaded'({ session }, caller) {
      const profile = askingProfile(caller);
      if (!profile || profile !== badge.current()?.profile) return null;
      reports.note(session, { profile, at: clock.now() });
      reports.save();
      events.changed('claudeCode', 'status');
      return null;
    },
    'claudeCode.install': {
      describe({ profile = badge.profile() }) {
        const role = policy.current.roleOf(profile)?.name;
        const earlier = badge.current()?.profile;
        const ended = [badge.isTaken(profile) && profile, earlier !== profile && earlier];
        return {
          title: 'Install the hook in Claude Code',
          lines: [
            `It acts as the profile ${profile}, with ${role ? `the role ${role}` : 'no role'}.`,
            `Edits ${settings.path}.`,
          ],
          warnings: ended.flatMap((name) => (name ? `The present badge of ${name} stops working.` : [])),
        };
      },
      run({ profile = badge.profile(), replaceBadge }, caller) {
        // Anyone else has raised a card, and the founder has read its warning.
        if (caller.kind === 'founder' && !replaceBadge && badge.isTaken(profile))
          throw new Refusal(
            'taken',
            `The profile ${profile} already has a badge. Choose another name, or replace it.`,
          );
        const backup = status().hook === 'installed' ? undefined : settings.install(clock.now());
        badge.actAs(profile);
        receipts.record('install_hook', { input: { profile, settings: settings.path } });
        events.changed('claudeCode', 'status');
        return { backup };
      },
    },
    'claudeCode.uninstall': {
      describe: () => ({
        title: 'Remove the hook from Claude Code',
        warnings: ['Its tools will then run without receipts, halt or mandates.'],
      }),
      run() {
        const backup = settings.uninstall(clock.now());
        badge.remove();
        removeSwaps(env, home);
        receipts.record('remove_hook', { input: { settings: settings.path } });
        events.changed('claudeCode', 'status');
        return { backup };
      },
    },
  } satisfies Handlers;

  const feature = {
    commands,
    gaps() {
      const { found, governed, coverage, warnings } = status();
      if (!found || (governed && warnings.length === 0)) return [];
      return [[`Claude Code is ${COVERAGE_WORDS[coverage]}.`, ...warnings].join(' ')];
    },
    onReceipt: (receipt) => reports.noteReceipt(receipt, clock.now()),
    // If a full disk refuses this, a session only shows as not confirmed until its next call.
    stop: () => orUndefined(() => reports.save()),
  } satisfies Feature;
  return { ...feature, adapter: claudeCodeAdapter(env) };
}
