// Puts the plugin into OpenCode. OpenCode skips a plugin that does not load, so its settings also get a rule that denies
// every tool, which only the loaded plugin takes away.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../../engine/json.ts';
import { launchOf } from '../../system/launch.ts';
import { bundledPath } from '../../system/paths.ts';
import { badgeFileOf } from '../common/badge.ts';
import { earlierProcesses } from '../common/earlier-processes.ts';
import { CAN_RUN_SCRIPT, scriptOf, scriptWords } from '../common/hook-script.ts';
import type { HostParts } from '../common/hooked-host.ts';
import { editJson, parseSettings } from '../common/json-settings.ts';
import { objectOf } from '../common/payload.ts';
import { SettingsFile } from '../common/settings-file.ts';
import type { HookState, HostSetup } from '../common/status.ts';
import { openCodeFolder, SETTINGS_FILES } from './folders.ts';

/** It matches every tool, as `*` does, and the last rule that matches wins. */
const UNLESS_LOADED = '**';
/** OpenCode would add this itself, and the file would then count as changed. */
const NEW_SETTINGS = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n';
const NO_PLUGIN = 'The plugin is gone, so OpenCode has no tools.';
const NO_RULE =
  'The rule that denies every tool while the plugin is not loaded is gone, or is no longer the last.';

const read = (text: string): JsonObject => parseSettings(text, { comments: true, trailingCommas: true });
const rulesIn = (text: string): JsonObject => objectOf(read(text).permission);

function without(text: string): string {
  const { [UNLESS_LOADED]: ours, ...others } = rulesIn(text);
  if (ours !== 'deny') return text;
  return editJson(
    text,
    Object.keys(others).length > 0 ? ['permission', UNLESS_LOADED] : ['permission'],
    undefined,
  );
}

function withRule(text: string): string {
  const rest = without(text.trim() ? text : NEW_SETTINGS);
  const { permission } = read(rest);
  if (UNLESS_LOADED in objectOf(permission))
    throw new Error(`Rename its permission "${UNLESS_LOADED}" to "*".`);
  const spelledOut =
    typeof permission === 'string' ? editJson(rest, ['permission'], { '*': permission }) : rest;
  return editJson(spelledOut, ['permission', UNLESS_LOADED], 'deny');
}

/** Where there is no bash, the plugin starts Countersign itself, which tells the kinds of event by their payloads. */
function hookFor(home: string): object {
  const [command, ...args] = scriptWords(home, 'opencode');
  if (CAN_RUN_SCRIPT) return { command, args, report: ['--report'], start: ['--start'] };
  const own = ['hook', 'opencode', '--badge-file', badgeFileOf(home, 'opencode'), '--data-folder', home];
  const { env, ...program } = launchOf(home, ...own);
  return program;
}

export function openCodeSetup(parts: HostParts): HostSetup {
  const { env, home } = parts;
  const folder = openCodeFolder(env);
  const fileAt = (name: string) => new SettingsFile(parts, 'opencode', join(folder, name));
  const plugin = fileAt('plugins/countersign.js');
  const allSettings = SETTINGS_FILES.map(fileAt);
  const lastSettings = () => allSettings.findLast(({ path }) => existsSync(path)) ?? fileAt('opencode.json');
  const pluginText = (): string =>
    readFileSync(bundledPath('assets/hooks/opencode-plugin.js'), 'utf8').replace(
      'const HOOK = {};',
      () => `const HOOK = ${JSON.stringify(hookFor(home))};`,
    );

  function state(): HookState {
    const installed = plugin.read(String);
    const lastRule = lastSettings().read((text) => Object.entries(rulesIn(text)).at(-1));
    const hasRule = allSettings.some((file) => file.read((text) => without(text) !== text));
    const changedAt = Math.max(plugin.changedAt, lastSettings().changedAt);
    if (!installed)
      return hasRule
        ? { condition: 'moved', problem: NO_PLUGIN, changedAt }
        : { condition: 'absent', changedAt };
    if (installed !== pluginText()) return { condition: 'edited', changedAt };
    if (CAN_RUN_SCRIPT && !existsSync(scriptOf(home))) return { condition: 'moved', changedAt };
    const isLast = lastRule?.join() === `${UNLESS_LOADED},deny`;
    return isLast
      ? { condition: 'current', changedAt }
      : { condition: 'outdated', problem: NO_RULE, changedAt };
  }

  /** Every file is read before any is changed. */
  function removeRules(files: SettingsFile[]): string | undefined {
    for (const file of files) file.read(without);
    return files.map((file) => file.uninstall(without)).findLast(Boolean);
  }

  return {
    folder,
    get path() {
      return lastSettings().path;
    },
    alsoDoes: [`Adds ${plugin.path}. Whenever that does not load, OpenCode has no tools.`],
    state,
    install() {
      const last = lastSettings();
      const backup = last.install(withRule, without);
      removeRules(allSettings.filter(({ path }) => path !== last.path));
      plugin.put(pluginText());
      return backup;
    },
    uninstall() {
      for (const file of allSettings) file.read(without);
      plugin.remove();
      return removeRules(allSettings);
    },
    silentSessions: (_, installedAt) => earlierProcesses('opencode', env, installedAt),
  };
}
