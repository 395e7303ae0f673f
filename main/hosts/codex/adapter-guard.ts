// The files and commands through which an agent could take the gate's hook out of Codex.
import { isChange } from '../../../engine/effects/effects.ts';
import type { HostGuard } from '../../../engine/protection/host-guard.ts';
import { THEN } from '../../../engine/protection/mentions.ts';
import { startGuard } from '../common/start-guard.ts';
import { MANAGED_FOLDER } from './folders.ts';

const CHANGES_HOOKS = "change Codex's hooks";
const SKIPS_HOOKS = "switch off Codex's hooks";
const IN_CLOUD = { card: 'This starts Codex on another machine, where no hook sees it.' };
/** A profile is a file named NAME.config.toml. */
const SETTINGS_FILE = String.raw`(?:(?:[\w.-]+\.)?config\.toml|hooks\.json|\.env)`;
const SETTINGS = new RegExp(String.raw`/\.codex/${SETTINGS_FILE}$`, 'i');

export const GUARD: Omit<HostGuard, 'folders'> = {
  folderName: '.codex',
  paths: (folders) => [
    ...folders.flatMap((folder) =>
      ['config.toml', 'hooks.json', '.env'].map((name) => ({
        path: `${folder}/${name}`,
        offence: CHANGES_HOOKS,
      })),
    ),
    { path: MANAGED_FOLDER, offence: CHANGES_HOOKS, holds: ['requirements.toml'] },
  ],
  usualFiles: ['config.toml'],
  notes: ['memories', 'skills'],
  savedOutput: [],
  // Codex puts `apply_patch` on its shell's PATH from a folder in `tmp`.
  programs: ['skills', 'plugins', 'tmp'],
  // A project's own settings can switch off every hook, too.
  fileOffence: ({ access, spelled }) =>
    isChange(access) && SETTINGS.test(spelled) ? CHANGES_HOOKS : undefined,
  runOffences: startGuard({
    program: /^codex(?:@.*)?$/,
    variable: /^(?:CODEX_HOME|HOME)$/,
    offence: SKIPS_HOOKS,
    args: [
      [/\n--ignore-user-config\n/, SKIPS_HOOKS],
      [/\n--(?:disable[\n=](?:\0|(?:codex_)?hooks\n)|enable[\n=](?:\0|unified_exec_tty\n))/, SKIPS_HOOKS],
      [/\n(?:-c[\n=]?|--config[\n=])[\s"']*(?:\0|features|hooks|mcp_servers|profiles)/, SKIPS_HOOKS],
      [/\n(?:features\n(?:en|dis)able|mcp\n(?:add|remove))\n/, CHANGES_HOOKS],
      [/\n(?:--cloud|--remote|cloud\nexec)[\n=]/, IN_CLOUD],
    ],
  }),
  mentions: [[new RegExp(String.raw`\.codex${THEN}${SETTINGS_FILE}|/etc/codex\b`), CHANGES_HOOKS]],
};
