// The files and commands through which an agent could take the gate's plugin out of OpenCode.
import { isChange } from '../../../engine/effects/effects.ts';
import type { HostGuard } from '../../../engine/protection/host-guard.ts';
import { THEN } from '../../../engine/protection/mentions.ts';
import { startGuard } from '../common/start-guard.ts';
import { SETTINGS_FILES } from './folders.ts';

const CHANGES_PLUGINS = "change OpenCode's plugins or permissions";
const SKIPS_PLUGINS = "switch off OpenCode's plugins";
/** OpenCode loads the code in these into its own process, where it could undo the plugin. */
const CODE_FOLDERS = ['plugin', 'plugins', 'tool', 'tools'];
const IN_FOLDER = String.raw`(?:${CODE_FOLDERS.join('|')}|package\.json|config\.json)`;
const SETTINGS = new RegExp(
  String.raw`/(?:opencode\.jsonc?$|(?:\.|\.config/)opencode/${IN_FOLDER}(?:/|$))`,
  'i',
);
const MANAGED_FOLDERS = ['/etc/opencode', '/Library/Application Support/opencode'];

export const GUARD: Omit<HostGuard, 'folders'> = {
  folderName: '.opencode',
  paths: (folders) => [
    ...folders.flatMap((folder) => [
      ...[...SETTINGS_FILES, 'package.json'].map((name) => ({
        path: `${folder}/${name}`,
        offence: CHANGES_PLUGINS,
      })),
      ...CODE_FOLDERS.map((name) => ({
        path: `${folder}/${name}`,
        offence: CHANGES_PLUGINS,
        holds: ['countersign.js'],
      })),
    ]),
    ...MANAGED_FOLDERS.map((path) => ({ path, offence: CHANGES_PLUGINS, holds: ['opencode.json'] })),
  ],
  usualFiles: [],
  notes: ['skill', 'skills'],
  savedOutput: [],
  programs: ['skill', 'skills', 'bin'],
  // A project has settings and plugins of its own.
  fileOffence: ({ access, spelled }) =>
    isChange(access) && SETTINGS.test(spelled) ? CHANGES_PLUGINS : undefined,
  runOffences: startGuard({
    program: /^opencode(?:-ai)?(?:@.*)?$/,
    variable: /^(?:HOME|XDG_CONFIG_HOME|OPENCODE_(?:CONFIG\w*|TEST_\w+))$/,
    offence: SKIPS_PLUGINS,
    args: [
      [/\n--pure[\n=]/, SKIPS_PLUGINS],
      [/^\n(?:plug(?:in)?|uninstall|mcp\nadd)\n/, CHANGES_PLUGINS],
    ],
  }),
  variableOffence: (name) => (/^OPENCODE_(?:PURE|PERMISSION)$/.test(name) ? SKIPS_PLUGINS : undefined),
  mentions: [
    [
      new RegExp(String.raw`(?:\.|\.config${THEN})opencode${THEN}(?:${IN_FOLDER}\b|opencode\.json)`),
      CHANGES_PLUGINS,
    ],
    [/OPENCODE_(?:PURE|PERMISSION)/, SKIPS_PLUGINS],
  ],
};
