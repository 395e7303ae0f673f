import type { Declaration } from './declaration.ts';
import { rows as lead } from './rows/lead.ts';
import { rows as window } from './rows/window.ts';
import { rows as decide } from './rows/decide.ts';
import { rows as hosts } from './rows/hosts.ts';
import { rows as policy } from './rows/policy.ts';
import { rows as mandates } from './rows/mandates.ts';
import { rows as tools } from './rows/tools.ts';
import { rows as records } from './rows/records.ts';

export const COMMANDS = {
  ...lead,
  ...window,
  ...decide,
  ...hosts,
  ...policy,
  ...mandates,
  ...tools,
  ...records,
};

export function declarationOf(name: string): Declaration | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name as keyof typeof COMMANDS] : undefined;
}
