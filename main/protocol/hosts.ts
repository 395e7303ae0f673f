// A host with a hook on the gate's machine, and whether it is governed.
import { z } from 'zod';
import { command, gives, noInput } from './declaration.ts';
import { profileName } from './setup.ts';
import type { HostCoverage } from './wording/host-coverage.ts';

const installation = z.strictObject({
  profile: profileName.optional(),
  /** The founder gets no card to warn that the profile's present badge would end, and confirms it with this. */
  replaceBadge: z.boolean().optional(),
});

export interface HostStatus {
  found: boolean;
  hook: 'absent' | 'installed' | 'outdated';
  /** The hook and its badge are as installing would leave them. */
  current: boolean;
  governed: boolean;
  coverage: HostCoverage;
  /** What installing would amount to. Absent if it would change nothing. */
  remedy?: 'install' | 'update' | 'repair';
  /** Installing would end a badge of `profile` that something else holds. */
  replacesBadge: boolean;
  /** When the host last ran the hook. */
  heardAt?: number;
  settingsFile: string;
  /** What installing changes beside adding the hook to that file. */
  alsoDoes?: string[];
  profile: string;
  role?: string;
  warnings: string[];
}

interface SettingsChange {
  /** Where the earlier settings were copied to, if there were any to change. */
  backup?: string;
}

/** Each such host has these three rows in the table of commands. */
export const status = command('no-agents', 'reads', noInput.strict(), gives<HostStatus>());
export const install = command('anyone', 'loosens', installation, gives<SettingsChange>());
export const uninstall = command('anyone', 'loosens', noInput.strict(), gives<SettingsChange>());
