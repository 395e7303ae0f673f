// Whether Claude Code is governed: its hook is intact and enabled, and Claude Code has shown that it runs it.
import { existsSync } from 'node:fs';
import { messageOf } from '../../../engine/errors.ts';
import type { ClaudeCodeStatus } from '../../protocol/claude-code.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import type { HookBadge } from './badge.ts';
import type { HookCondition } from './hook-entries.ts';
import { runningSessions, type HookReports } from './sessions.ts';
import { projectFileWithHooksOff, type ClaudeSettings } from './settings.ts';

const HOOK_WARNINGS: Partial<Record<HookCondition, string>> = {
  edited:
    'The hook was edited, written by hand or installed for another data folder, so calls may get past it.',
  moved: 'The program that the hook starts has moved or is gone, so every call is blocked.',
  earlier_version:
    'The hook is from an earlier version. It works, but shell commands inside skills get past it until it is updated.',
  other_installation: 'The hook starts another installation of Countersign.',
};

/** Says why an intact hook is not yet known to be loaded, and what to do about it. */
function missingProof(folder: string, reports: HookReports, isHeard: boolean): string[] {
  const sessions = runningSessions(folder).flatMap((session) => {
    const name = `The session in ${session.cwd} (process ${session.pid})`;
    const file = projectFileWithHooksOff(session.cwd);
    if (file) return `${name} runs no hooks, because disableAllHooks is on in ${file}.`;
    return reports.hasHeard(session)
      ? []
      : `${name} has not run the hook. Restart it, or have it use a tool.`;
  });
  if (isHeard || sessions.length > 0) return sessions;
  // Intact entries are no proof, because one invalid value anywhere in its settings makes Claude Code ignore them all.
  return [
    'Claude Code has not run the hook since its settings last changed. Start a session, or have an open one use a tool.',
  ];
}

type HookFindings = Pick<ClaudeCodeStatus, 'hook' | 'coverage' | 'remedy' | 'heardAt' | 'warnings'>;

function examine(settings: ClaudeSettings, reports: HookReports, badge?: BadgeRecord): HookFindings {
  const { condition, namesBadgeFile, hooksOff, changedAt } = settings.state();
  const switchedOff = hooksOff ? [`${hooksOff}, so no hook runs.`] : [];
  if (condition === 'absent')
    return { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: switchedOff };

  const isBlocked = condition === 'moved' || !badge;
  const update = condition === 'current' ? undefined : 'update';
  const findings = {
    hook: condition === 'current' ? 'installed' : 'outdated',
    remedy: isBlocked || condition === 'edited' ? 'repair' : update,
    heardAt: badge && reports.lastHeard(badge.profile),
  } as const;
  // A hook that was written by hand may have a badge of its own.
  const lacksBadge = !badge && namesBadgeFile;
  const warnings = [
    HOOK_WARNINGS[condition] ?? [],
    lacksBadge ? "The hook's badge is missing or revoked, so every call that reaches it is denied." : [],
    switchedOff,
  ].flat();
  if (hooksOff || condition === 'edited') return { ...findings, coverage: 'ungoverned', warnings };
  if (isBlocked) return { ...findings, coverage: 'blocked', warnings };

  const isHeard = (findings.heardAt ?? 0) >= Math.max(changedAt, badge.issuedAt);
  const missing = missingProof(settings.folder, reports, isHeard);
  const coverage = missing.length > 0 ? 'unconfirmed' : 'governed';
  return { ...findings, coverage, warnings: [...warnings, ...missing] };
}

export function claudeCodeStatus(settings: ClaudeSettings, reports: HookReports, badge: HookBadge) {
  const profile = badge.profile();
  let findings: HookFindings;
  try {
    findings = examine(settings, reports, badge.current());
  } catch (error) {
    findings = { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: [messageOf(error)] };
  }
  return {
    ...findings,
    found: existsSync(settings.folder),
    current: findings.remedy === undefined,
    governed: findings.coverage === 'governed',
    replacesBadge: badge.isTaken(profile),
    settingsFile: settings.path,
    profile,
  };
}
