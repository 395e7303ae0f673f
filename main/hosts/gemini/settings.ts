// Puts the hook into Gemini CLI twice, and Gemini CLI runs it once. It skips the hooks in its settings in a folder that
// is not trusted, and those of an extension when it is started with other extensions.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../engine/durations.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { LONGEST_HOOK_WAIT_SECONDS } from '../../protocol/hooks.ts';
import { earlierProcesses } from '../common/earlier-processes.ts';
import { areAlike, hooksIn, optionsOf, ourHooks, withEntries, type Hooks } from '../common/hook-groups.ts';
import { requireScript, scriptLine, scriptOf, type HookMode } from '../common/hook-script.ts';
import type { HostParts } from '../common/hooked-host.ts';
import { parseSettings, peekAtSettings } from '../common/json-settings.ts';
import { objectOf } from '../common/payload.ts';
import { SettingsFile } from '../common/settings-file.ts';
import type { HookState, HostSetup } from '../common/status.ts';
import { EXTENSION, geminiFolder, MANAGED_FOLDERS } from './folders.ts';

const NAME = 'countersign';
const MODES: Record<string, HookMode> = {
  BeforeTool: 'ask',
  AfterTool: 'report',
  SessionStart: 'start',
  AfterAgent: 'report',
};
/** A timeout lets the tool run, so this one outlasts any wait that the hook can be given. */
const TIMEOUT = (LONGEST_HOOK_WAIT_SECONDS + 600) * SECOND;
const MANIFEST = { name: NAME, version: '1.0.0', description: "Runs Countersign's hook in every folder." };
const UNTRUSTED_FOLDERS =
  'Its extension is disabled, so in a folder that Gemini CLI does not trust, no hook may run.';

const read = (text: string): JsonObject => parseSettings(text, { comments: true });
const asText = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function entriesFor(home: string, options: string[]): Hooks {
  const groupFor = (mode: HookMode) => ({
    hooks: [
      { type: 'command', name: NAME, command: scriptLine(home, 'gemini', mode, options), timeout: TIMEOUT },
    ],
  });
  return Object.fromEntries(Object.entries(MODES).map(([event, mode]) => [event, [groupFor(mode)]]));
}

/** Earlier versions kept their switches among the events. */
function eventsIn({ hooks }: JsonObject): Hooks {
  const { enabled, disabled, notifications, ...events } = objectOf(hooks);
  return hooksIn({ hooks: isObject(hooks) ? events : hooks });
}

function switchIn(path: string, settings = peekAtSettings(path)): string | undefined {
  const { enabled, disabled } = objectOf(settings.hooksConfig);
  if (enabled === false) return `hooksConfig.enabled is off in ${path}`;
  return Array.isArray(disabled) && disabled.includes(NAME)
    ? `hooksConfig.disabled names it in ${path}`
    : undefined;
}

export function geminiSetup(parts: HostParts): HostSetup {
  const { env, home } = parts;
  const folder = geminiFolder(env);
  const fileAt = (...names: string[]) => new SettingsFile(parts, 'gemini', join(folder, ...names));
  const settings = fileAt('settings.json');
  const manifest = fileAt(EXTENSION, 'gemini-extension.json');
  const extensionHooks = fileAt(EXTENSION, 'hooks', 'hooks.json');

  const without = (text: string): string => withEntries('gemini', text, eventsIn(read(text)), {});
  const ours = (text: string): Hooks => ourHooks('gemini', eventsIn(read(text)));
  const wanted = (text: string): Hooks => entriesFor(home, optionsOf(ours(text).BeforeTool?.[0]?.hooks[0]));

  function stateIn(text: string): HookState {
    const managed = MANAGED_FOLDERS.map((each) => switchIn(join(each, 'settings.json')));
    const switchedOff = [...managed, switchIn(settings.path, read(text))].find(Boolean);
    const facts = { switchedOff, changedAt: settings.changedAt };
    const inExtension = extensionHooks.read(String);
    const [installed, hooks] = [ours(text), wanted(text)];
    if (Object.keys(installed).length === 0 && !inExtension) return { ...facts, condition: 'absent' };
    const isIntact =
      areAlike(installed, hooks) &&
      inExtension === asText({ hooks }) &&
      manifest.read(String) === asText(MANIFEST);
    if (!isIntact) return { ...facts, condition: 'edited' };
    const { overrides } = objectOf(
      peekAtSettings(join(folder, 'extensions/extension-enablement.json'))[NAME],
    );
    const isDisabled = Array.isArray(overrides) && overrides.some((rule) => String(rule).startsWith('!'));
    const condition = existsSync(scriptOf(home)) ? 'current' : 'moved';
    return { ...facts, condition, gaps: isDisabled ? [UNTRUSTED_FOLDERS] : [] };
  }

  return {
    folder,
    path: settings.path,
    alsoDoes: [
      `Adds the extension ${join(folder, EXTENSION)}, which runs the hook in untrusted folders too.`,
    ],
    state: () => settings.read(stateIn),
    install() {
      requireScript('gemini');
      const hooks = settings.read(wanted);
      const backup = settings.install(
        (text) => withEntries('gemini', text, eventsIn(read(text)), hooks),
        without,
      );
      manifest.put(asText(MANIFEST));
      extensionHooks.put(asText({ hooks }));
      return backup;
    },
    uninstall() {
      settings.read(without);
      extensionHooks.remove();
      manifest.remove();
      return settings.uninstall(without);
    },
    silentSessions: (_, installedAt) => earlierProcesses('gemini', env, installedAt),
  };
}
