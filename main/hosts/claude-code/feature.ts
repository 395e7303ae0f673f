// The app's side of the Claude Code hook: its tools' names, and installing it.
import { rmSync } from 'node:fs';
import { Refusal } from '../../../engine/errors.ts';
import type { ToolSource } from '../../gate/ports.ts';
import { ON_ITS_WAY, translateClaudeTool } from './translate.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/claude-coverage.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';
import { badgeFileOf, withOurHooks, withoutOurHooks } from './hook-entries.ts';
import { HookReports } from './sessions.ts';
import { ClaudeSettings } from './settings.ts';
import { claudeCodeStatus, hookProfile, installedBadge, wouldEndBadge } from './status.ts';

const source: ToolSource = {
  list: () => [],
  resolve: (tool, input) =>
    tool === ON_ITS_WAY ? { tool, input, harmless: true } : translateClaudeTool(tool, input),
};

export function claudeCodeFeature(core: Core) {
  const { home, badges, receipts, events, clock, store } = core;
  const settings = new ClaudeSettings(core.env, home);
  const reports = new HookReports(core);
  let lastFound: string | undefined;

  function install(profile: string): { backup?: string } {
    const earlier = installedBadge(core)?.profile;
    const isCurrent = claudeCodeStatus(core, reports).hook === 'installed';
    const backup = isCurrent
      ? undefined
      : settings.changeHooks((hooks) => withOurHooks(hooks, home), clock.now());
    if (earlier !== profile)
      replaceFile(badgeFileOf(home), badges.issue(profile, { remote: false, host: 'claude-code' }), PRIVATE);
    if (earlier && earlier !== profile) badges.revoke(earlier);
    store.collection<string>('claude-code').set('profile', profile);
    receipts.record('install_hook', { input: { profile, settings: settings.path } });
    events.changed('claudeCode', 'status');
    return { backup };
  }

  const commands = {
    'claudeCode.status'() {
      const status = claudeCodeStatus(core, reports);
      // Its files and sessions change with no event, and the list of gaps must not lag behind this answer.
      const found = [status.coverage, ...status.warnings].join();
      if (found !== (lastFound ?? found)) events.changed('status');
      lastFound = found;
      return status;
    },
    /** Sent by the hook when a session starts. */
    'claudeCode.loaded'({ session }, caller) {
      if (caller.kind !== 'badge' || caller.profile !== installedBadge(core)?.profile) return null;
      reports.note(session, { profile: caller.profile, at: clock.now() });
      reports.save();
      events.changed('claudeCode', 'status');
      return null;
    },
    'claudeCode.install': {
      describe({ profile = hookProfile(core) }) {
        const role = core.policy.current.roleOf(profile)?.name;
        const earlier = installedBadge(core)?.profile;
        const ended = [wouldEndBadge(core, profile) && profile, earlier !== profile && earlier];
        return {
          title: 'Install the hook in Claude Code',
          lines: [
            `It acts as the profile ${profile}, with ${role ? `the role ${role}` : 'no role'}.`,
            `Edits ${settings.path}.`,
          ],
          warnings: ended.flatMap((name) => (name ? `The present badge of ${name} stops working.` : [])),
        };
      },
      run({ profile = hookProfile(core), replaceBadge }, caller) {
        // Anyone else has raised a card, and the founder has read its warning.
        if (caller.kind === 'founder' && !replaceBadge && wouldEndBadge(core, profile))
          throw new Refusal(
            'taken',
            `The profile ${profile} already has a badge. Choose another name, or replace it.`,
          );
        return install(profile);
      },
    },
    'claudeCode.uninstall': {
      describe: () => ({
        title: 'Remove the hook from Claude Code',
        warnings: ['Its tools will then run without receipts, halt or mandates.'],
      }),
      run() {
        const backup = settings.changeHooks(withoutOurHooks, clock.now());
        const badge = installedBadge(core);
        if (badge) badges.revoke(badge.profile);
        rmSync(badgeFileOf(home), { force: true });
        store.collection('claude-code').delete('profile');
        receipts.record('remove_hook', { input: { settings: settings.path } });
        events.changed('claudeCode', 'status');
        return { backup };
      },
    },
  } satisfies Handlers;

  return {
    commands,
    toolSources: [source],
    gaps() {
      const { found, governed, coverage, warnings } = claudeCodeStatus(core, reports);
      if (!found || (governed && warnings.length === 0)) return [];
      return [[`Claude Code is ${COVERAGE_WORDS[coverage]}.`, ...warnings].join(' ')];
    },
    stop() {
      try {
        reports.save();
      } catch {
        // With a full disk, the worst that follows is "not confirmed" until the next call.
      }
    },
  } satisfies Feature;
}
