// Reads Claude Code's settings, and changes the hooks in the founder's own while leaving the rest as it was.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { parseExactJson } from '../../../engine/exact-json.ts';
import { canonicalJson, parseObject, type JsonObject } from '../../../engine/json.ts';
import { claudeFolder } from '../../system/claude-files.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import {
  badgeFileOf,
  conditionOf,
  hooksShape,
  withOurHooks,
  withoutOurHooks,
  type Hooks,
} from './hook-entries.ts';
import { MANAGED_FOLDERS } from './folders.ts';

const SYSTEM = process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux';
const MANAGED_SETTINGS = join(MANAGED_FOLDERS[SYSTEM], 'managed-settings.json');

const settingsShape = z.looseObject({ hooks: hooksShape.optional() });
type SettingsFile = z.output<typeof settingsShape>;

/** One of Claude Code's files that is only looked at. What is absent or unreadable counts as empty. */
export function readClaudeFile(path: string): JsonObject {
  // Opening a pipe would wait for ever.
  return orUndefined(() => statSync(path).isFile() && parseObject(readTextFile(path))) || {};
}

/** The project's settings file that switches hooks off there. The local one overrides the shared one. */
export function projectFileWithHooksOff(project: string): string | undefined {
  for (const name of ['settings.local.json', 'settings.json']) {
    const path = join(project, '.claude', name);
    const { disableAllHooks } = readClaudeFile(path);
    if (disableAllHooks !== undefined) return disableAllHooks === true ? path : undefined;
  }
  return undefined;
}

/** The administrator's setting that keeps a user's hooks from running. */
function managedSwitch(): string | undefined {
  const managed = readClaudeFile(MANAGED_SETTINGS);
  const { strictPluginOnlyCustomization: locked } = managed;
  if (locked === true || (Array.isArray(locked) && locked.includes('hooks')))
    return 'strictPluginOnlyCustomization';
  return ['disableAllHooks', 'allowManagedHooksOnly'].find((name) => managed[name] === true);
}

export function claudeSettings(env: Environment, home: string) {
  const folder = claudeFolder(env);
  const path = join(folder, 'settings.json');

  function read(): { text: string; settings: SettingsFile } {
    try {
      const text = existsSync(path) ? readTextFile(path) : '';
      const settings: unknown = parseExactJson(text.trim() || '{}');
      if (!settingsShape.safeParse(settings).success)
        throw new Error('Its hooks are not in the documented shape.');
      // The schema's own copy is not used, because it would reorder the keys.
      return { text, settings: settings as SettingsFile };
    } catch (error) {
      const line = /\bline (\d+)/.exec(messageOf(error))?.[1];
      const cause =
        error instanceof SyntaxError
          ? `It is not valid JSON${line ? `, at line ${line}` : ''}.`
          : messageOf(error);
      throw new Refusal('invalid_file', `${path} cannot be read, and was left alone. ${cause}`);
    }
  }

  /** `hooksOff` says which setting keeps every hook from running. */
  function state() {
    const { hooks = {}, disableAllHooks } = read().settings;
    const managed = managedSwitch();
    const own = disableAllHooks === true ? `disableAllHooks is on in ${path}` : undefined;
    return {
      condition: conditionOf(hooks, home),
      namesBadgeFile: JSON.stringify(hooks).includes(basename(badgeFileOf(home))),
      hooksOff: managed ? `${managed} is on in ${MANAGED_SETTINGS}` : own,
      changedAt: Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0),
    };
  }

  /** Returns where the earlier file was copied, if there was one to change. */
  function changeHooks(change: (hooks: Hooks) => Hooks, now: number): string | undefined {
    const { text, settings } = read();
    const hooks = change(settings.hooks ?? {});
    if (canonicalJson(hooks) === canonicalJson(settings.hooks ?? {})) return undefined;
    const stamp = new Date(now).toISOString().replace(/\D/g, '');
    const backup = text ? join(home, 'backups', `claude-code-settings-${stamp}.json`) : undefined;
    if (backup) replaceFile(backup, readFileSync(path));
    const changed = { ...settings, hooks: Object.keys(hooks).length > 0 ? hooks : undefined };
    replaceFile(path, `${JSON.stringify(changed, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
    return backup;
  }

  const install = (now: number) => changeHooks((hooks) => withOurHooks(hooks, home), now);
  return { folder, path, state, install, uninstall: (now: number) => changeHooks(withoutOurHooks, now) };
}

export type ClaudeSettings = ReturnType<typeof claudeSettings>;
