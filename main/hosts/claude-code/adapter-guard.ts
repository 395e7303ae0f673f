// The files and commands through which an agent could take the gate's hook out of Claude Code.
import { isChange } from '../../../engine/effects/effects.ts';
import type { HostGuard } from '../../../engine/protection/host-guard.ts';
import { THEN } from '../../../engine/protection/mentions.ts';
import { HIDES_AGENTS } from '../../../engine/protection/offences.ts';
import { fromWindows } from '../../system/windows-paths.ts';
import { startGuard } from '../common/start-guard.ts';
import { MANAGED_FOLDERS } from './folders.ts';

const CHANGES_HOOKS = "change Claude Code's hooks";
const SETTINGS_FILE = String.raw`settings(?:\.local)?\.json`;
const PROJECT_SETTINGS = new RegExp(String.raw`/\.claude/${SETTINGS_FILE}$`, 'i');
const SKIPS_HOOKS = "switch off Claude Code's hooks";

export const GUARD: Omit<HostGuard, 'folders'> = {
  folderName: '.claude',
  paths: (folders) => [
    ...folders.flatMap((folder) => [
      { path: `${folder}/settings.json`, offence: CHANGES_HOOKS },
      { path: `${folder}/settings.local.json`, offence: CHANGES_HOOKS },
      { path: `${folder}/session-env`, offence: CHANGES_HOOKS, holds: [] },
      { path: `${folder}/sessions`, offence: HIDES_AGENTS, holds: [] },
    ]),
    ...Object.values(MANAGED_FOLDERS).map((folder) => ({
      path: fromWindows(folder),
      offence: CHANGES_HOOKS,
      holds: ['managed-settings.json'],
    })),
  ],
  usualFiles: ['settings.json'],
  notes: [
    ...['projects/*/memory', 'agent-memory', 'plans', 'todos', 'tasks', 'skills'],
    ...['projects/*/*/tool-results', 'projects/*/tool-results'],
  ],
  savedOutput: ['projects/*/<id>/tool-results/*', '/tmp/claude*/*/<id>/tasks/*.output'],
  programs: ['skills', 'plugins'],
  // A project's own settings can switch off every hook, too.
  fileOffence: ({ access, spelled }) =>
    isChange(access) && PROJECT_SETTINGS.test(spelled) ? CHANGES_HOOKS : undefined,
  runOffences: startGuard({
    program: /^claude(?:-code)?(?:@.*)?$/,
    variable: /^(?:CLAUDE_CONFIG_DIR|HOME)$/,
    offence: SKIPS_HOOKS,
    args: [[/\n--(?:bare|safe-mode|settings|setting-sources)[\n=]/, SKIPS_HOOKS]],
  }),
  mentions: [
    [new RegExp(String.raw`\.claude${THEN}${SETTINGS_FILE}|managed-settings\.(?:json|d)\b`), CHANGES_HOOKS],
  ],
};
