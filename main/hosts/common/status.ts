// Whether a host is governed: its hook is intact and enabled, and the host has shown that it runs it.
import { existsSync } from 'node:fs';
import { messageOf } from '../../../engine/errors.ts';
import { HOOK_HOSTS, type HookHost } from '../../protocol/hooks.ts';
import type { HostStatus } from '../../protocol/hosts.ts';
import type { HookBadge } from './badge.ts';
import type { HookReports } from './reports.ts';

type HookCondition =
  | 'absent'
  | 'edited'
  | 'moved'
  /** In the last two, the hook works. */
  | 'outdated'
  | 'current';

export interface HookState {
  condition: HookCondition;
  /** What is wrong with it, where the condition's own words would not say. */
  problem?: string;
  /** The setting that keeps it from running, as a clause. */
  switchedOff?: string;
  /** What it does not cover under the founder's settings. */
  gaps?: string[];
  /** A hook that was written by hand may have a badge of its own. */
  hasOwnBadge?: boolean;
  /** When its settings last changed. */
  changedAt: number;
}

/** One host's files. Each function throws a `Refusal` if they cannot be read, and then changes nothing. */
export interface HostSetup {
  /** The host is taken to be on this machine if this exists. */
  folder: string;
  /** The settings that installing edits. */
  path: string;
  /** What else installing changes, for its card and for Setup. */
  alsoDoes?: string[];
  state(): HookState;
  /** These give where the earlier settings were copied, if there were any to change. */
  install(): string | undefined;
  uninstall(): string | undefined;
  /** What the hook needs in the data folder, beside its script. */
  writeOwnFiles?(): void;
  /** One sentence for each running session that may not have the hook. */
  silentSessions(reports: HookReports, installedAt: number): string[] | Promise<string[]>;
}

type HookFindings = Pick<HostStatus, 'hook' | 'coverage' | 'remedy' | 'heardAt' | 'warnings'>;

async function examine(
  host: HookHost,
  setup: HostSetup,
  reports: HookReports,
  hookBadge: HookBadge,
): Promise<HookFindings> {
  const { title, part } = HOOK_HOSTS[host];
  const { condition, problem, switchedOff, gaps = [], hasOwnBadge, changedAt } = setup.state();
  const off = switchedOff ? [`${switchedOff}, so the ${part} does not run.`] : [];
  if (condition === 'absent')
    return { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: off };

  const badge = hookBadge.current();
  const isBlocked = condition === 'moved' || !badge;
  const update = condition === 'current' ? undefined : 'update';
  const findings = {
    hook: condition === 'current' ? 'installed' : 'outdated',
    remedy: isBlocked || condition === 'edited' ? 'repair' : update,
    heardAt: badge && reports.lastHeard(badge.profile),
  } as const;
  const problems: Partial<Record<HookCondition, string>> = {
    edited: `The ${part} was edited, written by hand or installed for another data folder, so calls may get past it.`,
    moved: `The program that the ${part} starts has moved or is gone, so every call is blocked.`,
  };
  const lacksBadge = !badge && !hasOwnBadge;
  const warnings = [
    problem ?? problems[condition] ?? [],
    lacksBadge ? `The ${part}'s badge is missing or revoked, so every call that reaches it is denied.` : [],
    off,
    gaps,
  ].flat();
  if (switchedOff || condition === 'edited') return { ...findings, coverage: 'ungoverned', warnings };
  if (isBlocked) return { ...findings, coverage: 'blocked', warnings };

  const missing = await setup.silentSessions(reports, hookBadge.installedAt());
  // Intact entries are no proof: one invalid value elsewhere can make a host ignore all its settings.
  if (missing.length === 0 && (findings.heardAt ?? 0) < Math.max(changedAt, badge.issuedAt))
    missing.push(`${title} has not run the ${part} since its settings last changed. Start a session.`);
  const coverage = missing.length > 0 ? 'unconfirmed' : 'governed';
  return { ...findings, coverage, warnings: [...warnings, ...missing] };
}

export async function hostStatus(host: HookHost, setup: HostSetup, reports: HookReports, badge: HookBadge) {
  const findings = await examine(host, setup, reports, badge).catch((error: unknown): HookFindings => {
    return { hook: 'absent', coverage: 'ungoverned', remedy: 'install', warnings: [messageOf(error)] };
  });
  const profile = badge.profile();
  return {
    ...findings,
    found: existsSync(setup.folder),
    current: findings.remedy === undefined,
    governed: findings.coverage === 'governed',
    replacesBadge: badge.isTaken(profile),
    settingsFile: setup.path,
    alsoDoes: setup.alsoDoes,
    profile,
  };
}
