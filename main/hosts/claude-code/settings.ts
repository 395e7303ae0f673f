// Puts the hook into the founder's settings for Claude Code, and reads what could keep it from running.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hooksIn, withEntries, type Hooks } from '../common/hook-groups.ts';
import { scriptOf, writeIfChanged } from '../common/hook-script.ts';
import type { HostParts } from '../common/hooked-host.ts';
import { parseSettings, peekAtSettings } from '../common/json-settings.ts';
import { SettingsFile } from '../common/settings-file.ts';
import type { HostSetup } from '../common/status.ts';
import { claudeFolder, MANAGED_FOLDERS } from './folders.ts';
import { conditionOf, ourEntries } from './hook-entries.ts';
import { silentSessions } from './sessions.ts';
import { removeSwaps, swapLine } from './swap-files.ts';

const SYSTEM = process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux';
const MANAGED_SETTINGS = join(MANAGED_FOLDERS[SYSTEM], 'managed-settings.json');

/** The administrator's setting that keeps a user's hooks from running. */
function managedSwitch(): string | undefined {
  const managed = peekAtSettings(MANAGED_SETTINGS);
  const { strictPluginOnlyCustomization: locked } = managed;
  if (locked === true || (Array.isArray(locked) && locked.includes('hooks')))
    return 'strictPluginOnlyCustomization';
  return ['disableAllHooks', 'allowManagedHooksOnly'].find((name) => managed[name] === true);
}

export function claudeCodeSetup(parts: HostParts): HostSetup {
  const { env, home } = parts;
  const folder = claudeFolder(env);
  const file = new SettingsFile(parts, 'claude-code', join(folder, 'settings.json'));
  const { path } = file;
  // The hook's script adds this to a session that starts while the gate is down.
  const sessionScript = join(dirname(scriptOf(home)), 'claude-code-session');

  function edit(text: string, entriesFor: (hooks: Hooks) => Hooks): string {
    const hooks = hooksIn(parseSettings(text, {}));
    return withEntries('claude-code', text, hooks, entriesFor(hooks));
  }
  const without = (text: string): string => edit(text, () => ({}));

  return {
    folder,
    path,
    state: () =>
      file.read((text) => {
        const settings = parseSettings(text, {});
        const managed = managedSwitch();
        const own = settings.disableAllHooks === true ? `disableAllHooks is on in ${path}` : undefined;
        return {
          ...conditionOf(hooksIn(settings), home),
          hasOwnBadge: !/claude-code\.badge|hooks\/hook\b/.test(text),
          switchedOff: managed ? `${managed} is on in ${MANAGED_SETTINGS}` : own,
          changedAt: file.changedAt,
        };
      }),
    install: () => file.install((text) => edit(text, (hooks) => ourEntries(hooks, home)), without),
    uninstall() {
      const backup = file.uninstall(without);
      removeSwaps(env, home);
      rmSync(sessionScript, { force: true });
      return backup;
    },
    writeOwnFiles: () => writeIfChanged(sessionScript, `\n${swapLine(home)}`),
    silentSessions: (reports) => silentSessions(folder, reports),
  };
}
