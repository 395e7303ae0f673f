// The app's side of the Claude Code hook: its tools' names, and installing it.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { messageOf } from '../../engine/errors.ts';
import type { ToolSource } from '../../engine/ports.ts';
import { ON_ITS_WAY, translateClaudeTool } from '../../engine/tools/claude-code.ts';
import { profileName } from '../service/badges.ts';
import { command } from '../service/command.ts';
import type { Core } from '../service/core.ts';
import { PRIVATE, replaceFile } from '../service/files.ts';
import { badgeFileOf, claudeFolder, ClaudeSettings } from './claude-settings.ts';

const USUAL_PROFILE = 'claude-code';

export const claudeCodeSource: ToolSource = {
  list: () => [],
  resolve: (tool, input) =>
    tool === ON_ITS_WAY ? { tool, input, harmless: true } : translateClaudeTool(tool, input),
};

interface ClaudeCodeStatus {
  found: boolean;
  hook: 'absent' | 'installed' | 'outdated';
  /** The hook and its badge are as installing would leave them. */
  current: boolean;
  governed: boolean;
  settingsFile: string;
  profile: string;
  role?: string;
  warnings: string[];
}

function installedProfile({ home, badges }: Core): string | undefined {
  const file = badgeFileOf(home);
  return existsSync(file) ? badges.holderOf(readFileSync(file, 'utf8').trim())?.profile : undefined;
}

export function claudeCodeStatus(core: Core): ClaudeCodeStatus {
  const settings = new ClaudeSettings(core.env, core.home);
  const holder = installedProfile(core);
  const profile = holder ?? USUAL_PROFILE;
  const known = {
    found: existsSync(claudeFolder(core.env)),
    settingsFile: settings.path,
    profile,
    role: core.policy.current.roleOf(profile)?.name,
  };
  try {
    const { hook, allHooksOff } = settings.state();
    const warnings = [
      hook === 'outdated' && 'The hook has been edited, or starts another installation of Countersign.',
      hook !== 'absent' && !holder && "The hook's badge is missing or revoked, so every call is denied.",
      allHooksOff && 'disableAllHooks is on in its settings, so no hook runs.',
    ].filter((warning) => warning !== false);
    const current = hook === 'installed' && holder !== undefined;
    return { ...known, hook, current, governed: current && !allHooksOff, warnings };
  } catch (error) {
    return { ...known, hook: 'absent', current: false, governed: false, warnings: [messageOf(error)] };
  }
}

export function claudeCodeCommands(core: Core) {
  const { home, badges, receipts, events, clock } = core;
  const settings = new ClaudeSettings(core.env, home);
  return {
    'claudeCode.status': command({
      access: 'local',
      input: z.strictObject({}),
      run: () => claudeCodeStatus(core),
    }),
    'claudeCode.install': command({
      access: 'loosen',
      input: z.strictObject({ profile: profileName.optional() }),
      describe({ profile = installedProfile(core) ?? USUAL_PROFILE }) {
        const role = core.policy.current.roleOf(profile)?.name;
        const replaces =
          profile !== installedProfile(core) && badges.list().some((badge) => badge.profile === profile);
        return {
          title: 'Install the hook in Claude Code',
          lines: [
            `It acts as the profile ${profile}, with ${role ? `the role ${role}` : 'no role'}.`,
            `Edits ${settings.path}.`,
          ],
          warnings: replaces ? [`The present badge of ${profile} stops working.`] : [],
        };
      },
      run({ profile = installedProfile(core) ?? USUAL_PROFILE }) {
        const backup = settings.write(true, clock.now());
        const earlier = installedProfile(core);
        if (earlier !== profile)
          replaceFile(badgeFileOf(home), badges.issue(profile, { remote: false }), PRIVATE);
        if (earlier && earlier !== profile) badges.revoke(earlier);
        receipts.record('install_hook', { input: { profile, settings: settings.path } });
        events.changed('claudeCode', 'status');
        return { backup };
      },
    }),
    'claudeCode.uninstall': command({
      access: 'loosen',
      input: z.strictObject({}),
      describe: () => ({
        title: 'Remove the hook from Claude Code',
        warnings: ['Its tools will then run without receipts, halt or mandates.'],
      }),
      run() {
        const backup = settings.write(false, clock.now());
        const profile = installedProfile(core);
        if (profile) badges.revoke(profile);
        rmSync(badgeFileOf(home), { force: true });
        receipts.record('remove_hook', { input: { settings: settings.path } });
        events.changed('claudeCode', 'status');
        return { backup };
      },
    }),
  };
}
