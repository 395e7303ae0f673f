// The files and commands through which an agent could take the gate's hook out of Gemini CLI.
import { isChange } from '../../../engine/effects/effects.ts';
import type { HostGuard } from '../../../engine/protection/host-guard.ts';
import { THEN } from '../../../engine/protection/mentions.ts';
import { startGuard } from '../common/start-guard.ts';
import { EXTENSION, MANAGED_FOLDERS } from './folders.ts';

const CHANGES_HOOKS = "change Gemini CLI's hooks";
const SKIPS_HOOKS = "switch off Gemini CLI's hooks";
const SETTINGS_FILE = String.raw`(?:settings\.json|\.env)`;
const PROJECT_SETTINGS = new RegExp(String.raw`/\.gemini/${SETTINGS_FILE}$`, 'i');
const OWN_FILES = ['settings.json', '.env', 'extensions/extension-enablement.json'];

export const GUARD: Omit<HostGuard, 'folders'> = {
  folderName: '.gemini',
  paths: (folders) => [
    ...folders.flatMap((folder) => [
      ...OWN_FILES.map((name) => ({ path: `${folder}/${name}`, offence: CHANGES_HOOKS })),
      {
        path: `${folder}/${EXTENSION}`,
        offence: CHANGES_HOOKS,
        holds: ['hooks.json', 'gemini-extension.json'],
      },
    ]),
    ...MANAGED_FOLDERS.map((path) => ({ path, offence: CHANGES_HOOKS, holds: ['settings.json'] })),
  ],
  usualFiles: ['settings.json'],
  notes: ['skills', 'tmp/*/memory', 'tmp/*/*/plans', 'tmp/*/tool-outputs'],
  savedOutput: ['tmp/*/tool-outputs/session-<id>/*'],
  programs: ['skills', 'extensions'],
  // A project's own settings can switch off every hook, too.
  fileOffence: ({ access, spelled }) =>
    isChange(access) && PROJECT_SETTINGS.test(spelled) ? CHANGES_HOOKS : undefined,
  runOffences: startGuard({
    program: /^gemini(?:-cli)?(?:@.*)?$/,
    variable: /^(?:HOME|GEMINI_CLI_(?:HOME|SYSTEM_\w+_PATH))$/,
    offence: SKIPS_HOOKS,
    args: [
      [
        /\n(?:extensions?\n(?:disable|uninstall|install|link)|hooks?\nmigrate|mcp\n(?:add|remove))\n/,
        CHANGES_HOOKS,
      ],
    ],
  }),
  variableOffence: (name) => (/^GEMINI_CLI_SYSTEM_\w+_PATH$/.test(name) ? SKIPS_HOOKS : undefined),
  mentions: [
    [
      new RegExp(String.raw`\.gemini${THEN}(?:${SETTINGS_FILE}|extensions\b)|/etc/gemini-cli\b`),
      CHANGES_HOOKS,
    ],
  ],
};
