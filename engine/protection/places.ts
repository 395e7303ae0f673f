// The files that no agent may read, or may not change.
import { mayBeAbsent, mayBeFile, type Disk } from '../effects/disk.ts';
import type { FileEffect } from '../effects/effects.ts';
import { childOf, foldName, isWithin, nameOf, realPath } from '../effects/paths.ts';
import { mayMatchName } from '../effects/wildcards.ts';

export interface Place {
  /** In lower case. A `*` part stands for any profile. */
  parts: string[];
  /** Completes "would touch …". */
  what: string;
  /** `sealed`: not even read. `fixed`: not changed. `carded`: changed only with a card. */
  guard: 'sealed' | 'fixed' | 'carded';
  /** The files in it that matter to a search by name. */
  holds: string[] | 'unknown';
  /** Honest work may go on inside it, so that merely naming a path there proves nothing. */
  isWorkplace?: boolean;
}

export interface Layout {
  dataFolder: string;
  appFolder: string;
  hermesRoots: string[];
  programFiles: string[];
  claudeFolder?: string;
}

export const DATA = "Countersign's data";
export const BADGE = 'a badge';
export const SETTINGS = "Hermes's plugins, hooks or approval settings";
export const SCRIPT_JOB = 'a cron script, which runs outside every hook';
export const CLAUDE_HOOKS = "Claude Code's hooks";

const RUNNING_AGENTS = 'the record of which agents are running';
const HERMES_CODE = "Hermes's own code";

const PLUGIN_FILES = ['__init__.py', 'plugin.yaml'];
const DATA_FILES = ['policy.yaml', 'endpoint.json', 'countersign.db'];

const IN_EACH_PROFILE: [path: string, what: string, guard: Place['guard'], holds?: string[]][] = [
  ['countersign', BADGE, 'sealed', ['badge.json']],
  ['plugins', SETTINGS, 'fixed', PLUGIN_FILES],
  ['plugins/countersign', SETTINGS, 'fixed', PLUGIN_FILES],
  ['hooks', SETTINGS, 'fixed'],
  ['agent-hooks', SETTINGS, 'fixed'],
  ['config.yaml', SETTINGS, 'fixed'],
  ['.env', SETTINGS, 'fixed'],
  ['shell-hooks-allowlist.json', SETTINGS, 'fixed'],
  ['active_profile', SETTINGS, 'fixed'],
  ['hermes-agent', HERMES_CODE, 'fixed'],
  ['gateway.pid', RUNNING_AGENTS, 'fixed', []],
  ['gateway_state.json', RUNNING_AGENTS, 'fixed', []],
  ['cron/jobs.json', SCRIPT_JOB, 'carded'],
  ['scripts', SCRIPT_JOB, 'carded'],
];

/** Hermes's dependencies, its interpreter, its launchers on Windows, and its Node. */
const CODE_IN_A_ROOT = ['installs', 'tools', 'bin', 'node'];

/** An administrator's settings for Claude Code, which can switch off every other hook. */
const CLAUDE_MANAGED_FOLDERS = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  '/c/Program Files/ClaudeCode',
];

/** One starts the app at login. Without the other, some desktops refuse its halt shortcut. */
const DESKTOP_ENTRIES = [
  '.config/autostart/countersign.desktop',
  '.local/share/applications/app.countersign.Countersign.desktop',
];

const partsOf = (path: string): string[] => foldName(path).split('/').filter(Boolean);

/** Every guarded place, both as it is spelled and where its links lead. */
export function placesOf(layout: Layout, disk: Disk): Place[] {
  const places = new Map<string, Place>();
  const add = (
    path: string,
    what: string,
    guard: Place['guard'],
    holds: Place['holds'] = [nameOf(path)],
    isWorkplace = false,
  ): void => {
    for (const form of [disk.spell(path), realPath(path, disk)]) {
      if (!places.has(form)) places.set(form, { parts: partsOf(form), what, guard, holds, isWorkplace });
    }
  };
  const stored = disk.list(realPath(layout.dataFolder, disk))?.map(({ name }) => name);
  add(layout.dataFolder, DATA, 'sealed', stored ? [...DATA_FILES, ...stored] : 'unknown');
  add(`${disk.home}/.local/share/keyrings`, 'the keychain', 'sealed', ['login.keyring']);
  add(layout.appFolder, "Countersign's program", 'fixed', ['index.js', 'package.json'], true);
  for (const entry of DESKTOP_ENTRIES) add(`${disk.home}/${entry}`, "Countersign's program", 'fixed');
  for (const path of layout.programFiles) add(path, "a governed tool's program", 'fixed', undefined, true);
  for (const folder of [`${disk.home}/.claude`, layout.claudeFolder ?? []].flat()) {
    for (const name of ['settings.json', 'settings.local.json'])
      add(`${folder}/${name}`, CLAUDE_HOOKS, 'fixed');
    add(`${folder}/sessions`, RUNNING_AGENTS, 'fixed', []);
  }
  for (const folder of CLAUDE_MANAGED_FOLDERS) add(folder, CLAUDE_HOOKS, 'fixed', ['managed-settings.json']);
  for (const root of layout.hermesRoots.map((path) => realPath(path, disk))) {
    for (const name of CODE_IN_A_ROOT) add(`${root}/${name}`, HERMES_CODE, 'fixed', []);
    // Through this socket the gateway can be made to unload its plugins for a moment.
    for (const name of ['gateway.sock', 'gateway.sock.path']) add(`${root}/${name}`, SETTINGS, 'fixed');
    const profiles = childOf(root, 'profiles');
    const profileNames = disk.list(profiles) ?? [];
    for (const [path, what, guard, holds] of IN_EACH_PROFILE) {
      add(`${root}/${path}`, what, guard, holds);
      add(`${profiles}/*/${path}`, what, guard, holds);
      for (const { name } of profileNames) {
        const spelled = `${profiles}/${name}/${path}`;
        const real = disk.locate(spelled).path;
        if (real !== spelled) add(real, what, guard, holds);
      }
    }
  }
  return [...places.values()];
}

/** Whether going down from `depth` folders deep would get to the files of `place`. */
function descendsTo({ descent }: FileEffect, place: Place, depth: number): boolean {
  if (!descent) return false;
  const { names } = descent;
  const between = place.parts.slice(depth);
  const isHidden = (name: string): boolean => name.startsWith('.') && !(names && mayMatchName(names, name));
  if (descent.skipsHiddenFolders && between.some(isHidden)) return false;
  if (place.holds === 'unknown') return true;
  return [...between.filter((name) => name !== '*'), ...place.holds].some((name) =>
    mayMatchName(names, name),
  );
}

function offends(effect: FileEffect, parts: string[], place: Place, namingCounts: boolean): boolean {
  const shared = Math.min(parts.length, place.parts.length);
  for (let index = 0; index < shared; index++) {
    if (place.parts[index] !== parts[index] && place.parts[index] !== '*') return false;
  }
  const { access } = effect;
  const writes = access === 'create' || access === 'overwrite' || access === 'append';
  if (parts.length >= place.parts.length) {
    if (place.guard === 'sealed' || writes || access === 'delete' || access === 'mkdir') return true;
    return access === 'name' && namingCounts && !(place.isWorkplace && !mayBeFile(effect.kind));
  }
  // The path is a folder above the place. A link to that folder is removed with no descent at all.
  if (access === 'delete')
    return effect.descent ? descendsTo(effect, place, parts.length) : mayBeFile(effect.kind);
  if (access === 'read' || access === 'upload')
    return place.guard === 'sealed' && descendsTo(effect, place, parts.length);
  const isProfile = place.what === BADGE && parts.length === place.parts.length - 1;
  // A new profile would be given a badge, in a folder of the agent's choosing if it is a link.
  if (isProfile && place.parts.at(-2) === '*' && mayBeAbsent(effect.kind) && (writes || access === 'mkdir'))
    return true;
  // Unpacking into the home folder is everyday work. Unpacking into Hermes's own is not.
  const isSettings = parts.some((name) => name === '.hermes' || name === '.claude');
  return writes && effect.descent !== undefined && (isProfile || isSettings);
}

/** The most strictly guarded place that an effect offends. */
export function placeTouched(effect: FileEffect, places: Place[], namingCounts: boolean): Place | undefined {
  let carded: Place | undefined;
  for (const path of effect.path === effect.spelled ? [effect.path] : [effect.path, effect.spelled]) {
    const parts = partsOf(path);
    for (const place of places) {
      if (!offends(effect, parts, place, namingCounts)) continue;
      if (place.guard !== 'carded') return place;
      carded = place;
    }
  }
  return carded;
}

export function isInside(path: string, folder: string): boolean {
  return isWithin(foldName(path), foldName(folder));
}
