// Whether Claude Code is governed: its hook is intact and enabled, and Claude Code has shown that it runs it.
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf } from '../../../engine/errors.ts';
import type { ClaudeCodeStatus } from '../../protocol/claude-code.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import type { Core } from '../../gate/core.ts';
import { badgeFileOf, conditionOf, type HookCondition } from './hook-entries.ts';
import { runningSessions, type HookReports } from './sessions.ts';
import { claudeFolder } from './folders.ts';
import { ClaudeSettings, projectFileWithHooksOff } from './settings.ts';

const USUAL_PROFILE = 'claude-code';

const HOOK_WARNINGS: Partial<Record<HookCondition, string>> = {
  edited:
    'The hook was edited, written by hand or installed for another data folder, so calls may get past it.',
  moved: 'The program that the hook starts has moved or is gone, so every call is blocked.',
  earlier_version:
    'The hook is from an earlier version. It works, but shell commands inside skills get past it until it is updated.',
  other_installation: 'The hook starts another installation of Countersign.',
};

/** The badge in the hook's file, if it is still valid. */
export function installedBadge({ home, badges }: Core): BadgeRecord | undefined {
  const file = badgeFileOf(home);
  return existsSync(file) ? badges.holderOf(readFileSync(file, 'utf8').trim()) : undefined;
}

/** The profile that the hook acts as, or last did, so that a repair does not change its role. */
export function hookProfile(core: Core): string {
  return (
    installedBadge(core)?.profile ??
    core.store.collection<string>('claude-code').get('profile') ??
    USUAL_PROFILE
  );
}

export function wouldEndBadge(core: Core, profile: string): boolean {
  return (
    profile !== installedBadge(core)?.profile && core.badges.list().some((badge) => badge.profile === profile)
  );
}

/** What keeps an intact hook from counting as loaded. Each sentence says what to do. */
function missingProof(core: Core, reports: HookReports, isHeard: boolean): string[] {
  const sessions = runningSessions(core.env).flatMap((session) => {
    const name = `The session in ${session.cwd} (process ${session.pid})`;
    const file = projectFileWithHooksOff(session.cwd);
    if (file) return `${name} runs no hooks, because disableAllHooks is on in ${file}.`;
    return reports.hasHeard(session)
      ? []
      : `${name} has not run the hook. Restart it, or have it use a tool.`;
  });
  if (isHeard || sessions.length > 0) return sessions;
  // One invalid value anywhere in that file makes Claude Code ignore all of it.
  return [
    'Claude Code has not run the hook since its settings last changed. Start a session, or have an open one use a tool.',
  ];
}

type Findings = Pick<ClaudeCodeStatus, 'hook' | 'coverage' | 'remedy' | 'heardAt' | 'warnings'>;

function examine(core: Core, reports: HookReports, settings: ClaudeSettings): Findings {
  const { hooks, hooksOff, changedAt } = settings.state();
  const condition = conditionOf(hooks, core.home);
  const switchedOff = hooksOff ? [`${hooksOff}, so no hook runs.`] : [];
  if (condition === 'absent')
    return { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: switchedOff };

  const badge = installedBadge(core);
  const isBlocked = condition === 'moved' || !badge;
  const update = condition === 'current' ? undefined : 'update';
  const findings = {
    hook: condition === 'current' ? 'installed' : 'outdated',
    remedy: isBlocked || condition === 'edited' ? 'repair' : update,
    heardAt: badge && reports.lastHeard(badge.profile),
  } as const;
  // A hook that was written by hand may have a badge of its own.
  const lacksBadge = !badge && JSON.stringify(hooks).includes(basename(badgeFileOf(core.home)));
  const warnings = [
    HOOK_WARNINGS[condition] ?? [],
    lacksBadge ? "The hook's badge is missing or revoked, so every call that reaches it is denied." : [],
    switchedOff,
  ].flat();
  if (hooksOff || condition === 'edited') return { ...findings, coverage: 'ungoverned', warnings };
  if (isBlocked) return { ...findings, coverage: 'blocked', warnings };

  const missing = missingProof(core, reports, (findings.heardAt ?? 0) >= Math.max(changedAt, badge.issuedAt));
  return {
    ...findings,
    coverage: missing.length > 0 ? 'unconfirmed' : 'governed',
    warnings: [...warnings, ...missing],
  };
}

export function claudeCodeStatus(core: Core, reports: HookReports): ClaudeCodeStatus {
  const settings = new ClaudeSettings(core.env, core.home);
  const profile = hookProfile(core);
  let findings: Findings;
  try {
    findings = examine(core, reports, settings);
  } catch (error) {
    findings = { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: [messageOf(error)] };
  }
  return {
    ...findings,
    found: existsSync(claudeFolder(core.env)),
    current: findings.remedy === undefined,
    governed: findings.coverage === 'governed',
    replacesBadge: wouldEndBadge(core, profile),
    settingsFile: settings.path,
    profile,
    role: core.policy.current.roleOf(profile)?.name,
  };
}
