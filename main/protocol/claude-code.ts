// Claude Code on the gate's machine, and whether it is governed.
import { z } from 'zod';
import { profileName } from './setup.ts';
import type { ClaudeCodeCoverage } from './wording/claude-coverage.ts';

export const session = z.strictObject({ session: z.string().min(1).max(256) });

export const installation = z.strictObject({
  profile: profileName.optional(),
  /** The founder gets no card to warn that the profile's present badge would end, and confirms it with this. */
  replaceBadge: z.boolean().optional(),
});

export interface ClaudeCodeStatus {
  found: boolean;
  hook: 'absent' | 'installed' | 'outdated';
  /** The hook and its badge are as installing would leave them. */
  current: boolean;
  governed: boolean;
  coverage: ClaudeCodeCoverage;
  /** What installing would amount to. Absent if it would change nothing. */
  remedy?: 'install' | 'update' | 'repair';
  /** Installing would end a badge of `profile` that something else holds. */
  replacesBadge: boolean;
  /** When Claude Code last ran the hook. */
  heardAt?: number;
  settingsFile: string;
  profile: string;
  role?: string;
  warnings: string[];
}

export interface SettingsChange {
  /** Where the earlier settings were copied to, if there were any to change. */
  backup?: string;
}
