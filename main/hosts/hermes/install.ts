// Puts the plugin into one profile, and takes it out again without a trace.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { isObject, type Json } from '../../../engine/json.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import { filesIn } from '../../system/paths.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';
import {
  configPath,
  DISABLED,
  editConfig,
  editedConfig,
  ENABLED,
  listAt,
  LOAD_TIMEOUT,
  readConfig,
  type ConfigChange,
} from './config.ts';
import type { HermesProfile } from './home.ts';
import { pathToEdit, readProfileFile, readProfileJson, stateFolder } from './profile-files.ts';
import { copyPlugin, PLUGIN_NAME, pluginFolder } from './plugin-files.ts';
import { valueAt } from './yaml-edit.ts';

/** The app's data folder, whose endpoint.json the plugin follows, or the near end of a tunnel. */
export type AppAddress = { dataFolder: string } | { url: string };

const TRANSPORT = ['security', 'approval', 'transport'];
const TRANSPORT_FALLBACK = ['security', 'approval', 'transport_fallback'];
const TIMEOUTS = ['sequential_call', 'concurrent_batch'].map((key) => ['timeouts', 'tools', key]);
/** A wait for the founder counts against Hermes's limit for the whole tool call. */
const TOOL_SECONDS = 900;

const ORIGINAL_CONFIG = 'config.original.yaml';

const installRecord = z.object({
  /** The digest of config.yaml as the installer left it. While it matches, the original can be put back whole. */
  config_sha256: z.string(),
  had_plugins_folder: z.boolean(),
  settings: z.array(z.object({ path: z.array(z.string()), before: z.json().optional(), after: z.json() })),
});
type InstallRecord = z.output<typeof installRecord>;

const badgeFile = z.object({
  badge: z.string(),
  profile: z.string().optional(),
  endpoint_file: z.string().optional(),
  url: z.string().optional(),
});
type BadgeFile = z.output<typeof badgeFile>;

function writeState(profile: HermesProfile, name: string, value: object): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  if (readProfileFile(profile, join('countersign', name)) === text) return;
  replaceFile(join(stateFolder(profile), name), text, PRIVATE);
}

export const readBadgeFile = (profile: HermesProfile): BadgeFile | undefined =>
  readProfileJson(profile, 'countersign/badge.json', badgeFile);

/** Without a card, a profile is never moved from one gate to another, because the other might allow more. */
export function refuseToRedirect(profile: HermesProfile, address: string): void {
  const held = readBadgeFile(profile);
  const present = held?.endpoint_file ?? held?.url;
  if (present === undefined || present === address) return;
  throw new Refusal('governed_elsewhere', `${profile.name} already asks the Countersign at ${present}.`);
}

/** Hermes registers these when it next starts. */
export const writeTools = (profile: HermesProfile, tools: ToolListing[]): void =>
  writeState(profile, 'tools.json', { tools });

export const isInstalled = (profile: HermesProfile): boolean =>
  readBadgeFile(profile) !== undefined || fs.existsSync(pluginFolder(profile));

const withoutPlugin = (names: Json[]): Json[] => names.filter((name) => name !== PLUGIN_NAME);

const configDigest = (profile: HermesProfile): string =>
  fs.existsSync(configPath(profile)) ? sha256(fs.readFileSync(configPath(profile))) : '';

function neededChanges(config: Json): [string[], Json][] {
  const changes: [string[], Json][] = [];
  const [enabled, disabled] = [listAt(config, ENABLED), listAt(config, DISABLED)];
  if (!enabled.includes(PLUGIN_NAME)) changes.push([ENABLED, [...enabled, PLUGIN_NAME]]);
  if (disabled.includes(PLUGIN_NAME)) changes.push([DISABLED, withoutPlugin(disabled)]);
  if (valueAt(config, LOAD_TIMEOUT) !== 0) changes.push([LOAD_TIMEOUT, 0]);
  for (const path of TIMEOUTS) {
    const seconds = valueAt(config, path);
    const isLongEnough = typeof seconds === 'number' && (seconds >= TOOL_SECONDS || seconds <= 0);
    if (!isLongEnough) changes.push([path, TOOL_SECONDS]);
  }
  // A transport that the founder chose, `builtin` included, stays.
  if (!valueAt(config, TRANSPORT)) {
    changes.push([TRANSPORT, PLUGIN_NAME]);
    if (!valueAt(config, TRANSPORT_FALLBACK)) changes.push([TRANSPORT_FALLBACK, 'builtin']);
  }
  return changes;
}

function refuseStrayLinks(profile: HermesProfile): void {
  stateFolder(profile);
  for (const name of ['config.yaml', 'plugins']) pathToEdit(profile, name);
}

/** Throws what `installInProfile` would throw about the profile's files, and changes nothing. */
export function checkInstallable(profile: HermesProfile): void {
  refuseStrayLinks(profile);
  editedConfig(profile, neededChanges(readConfig(profile)));
}

/** It is safe to repeat, which refreshes the plugin and mends its settings. */
export function installInProfile(
  profile: HermesProfile,
  { badge, app, tools }: { badge: string; app: AppAddress; tools: ToolListing[] },
): void {
  checkInstallable(profile);
  const config = readConfig(profile);
  const changes = neededChanges(config);
  const earlier = readProfileJson(profile, 'countersign/install.json', installRecord);
  const isUntouched = !earlier || earlier.config_sha256 === configDigest(profile);
  const hadPluginsFolder = earlier?.had_plugins_folder ?? fs.existsSync(dirname(pluginFolder(profile)));
  if (!earlier && fs.existsSync(configPath(profile))) {
    replaceFile(join(stateFolder(profile), ORIGINAL_CONFIG), fs.readFileSync(configPath(profile)));
  }

  const address = 'url' in app ? { url: app.url } : { endpoint_file: filesIn(app.dataFolder).endpoint };
  writeState(profile, 'badge.json', { badge, profile: profile.name, ...address } satisfies BadgeFile);
  writeTools(profile, tools);
  copyPlugin(profile);
  editConfig(profile, changes);

  const settings = changes.map(([path, after]) => ({ path, before: valueAt(config, path), after }));
  writeState(profile, 'install.json', {
    config_sha256: isUntouched ? configDigest(profile) : 'edited',
    had_plugins_folder: hadPluginsFolder,
    settings: [...(earlier?.settings ?? []), ...settings],
  } satisfies InstallRecord);
}

/** Takes back each setting that still has the installer's value, and any section that this empties. */
function revertSettings(profile: HermesProfile, settings: InstallRecord['settings']): void {
  const revert = (...change: ConfigChange): void => editConfig(profile, [change]);
  for (const { path, before, after } of settings.toReversed()) {
    if (!isDeepStrictEqual(valueAt(readConfig(profile), path), after)) continue;
    revert(path, before);
    for (let section = path.slice(0, -1); section.length > 0; section = section.slice(0, -1)) {
      const value = valueAt(readConfig(profile), section);
      if (isObject(value) && Object.keys(value).length === 0) revert(section, undefined);
    }
  }
}

/** A cloned profile's config names the plugin, although no install there recorded the settings. */
function removeMentions(profile: HermesProfile): void {
  const config = readConfig(profile);
  const enabled = listAt(config, ENABLED);
  if (enabled.includes(PLUGIN_NAME)) editConfig(profile, [[ENABLED, withoutPlugin(enabled)]]);
  if (valueAt(config, TRANSPORT) === PLUGIN_NAME) editConfig(profile, [[TRANSPORT, undefined]]);
}

export function uninstallFromProfile(profile: HermesProfile): void {
  refuseStrayLinks(profile);
  const record = readProfileJson(profile, 'countersign/install.json', installRecord);
  const original = join(stateFolder(profile), ORIGINAL_CONFIG);
  if (record?.config_sha256 !== configDigest(profile)) {
    revertSettings(profile, record?.settings ?? []);
    removeMentions(profile);
  } else if (fs.existsSync(original)) replaceFile(configPath(profile), fs.readFileSync(original));
  else fs.rmSync(configPath(profile), { force: true });

  fs.rmSync(pluginFolder(profile), { recursive: true, force: true });
  fs.rmSync(stateFolder(profile), { recursive: true, force: true });
  const plugins = dirname(pluginFolder(profile));
  const madeByInstaller = record?.had_plugins_folder === false && fs.existsSync(plugins);
  if (madeByInstaller && fs.readdirSync(plugins).length === 0) fs.rmdirSync(plugins);
}
