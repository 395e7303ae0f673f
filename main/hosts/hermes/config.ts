// Reads and edits a profile's config.yaml, and reads its .env.
import fs from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Json } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { replaceFile } from '../../system/files.ts';
import type { HermesProfile } from './home.ts';
import { pathToEdit, readProfileFile, stateFolder } from './profile-files.ts';
import { readYaml, setYamlValue, valueAt, type KeyPath } from './yaml-edit.ts';

const BACKUPS_KEPT = 10;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]*)/gm;

export const ENABLED = ['plugins', 'enabled'];
export const DISABLED = ['plugins', 'disabled'];
/** With a deadline, a later Hermes that is slow to load the plugin carries on without it. 0 means none. */
export const LOAD_TIMEOUT = ['plugins', 'load_timeout_seconds'];
export const YES = ['1', 'true', 'yes', 'on'];

/** An undefined value removes the key. */
export type ConfigChange = readonly [path: KeyPath, value: Json | undefined];

/** What config.yaml and .env say. The variables' values are in lowercase, like those of `setting`. */
export type ProfileSettings = { config: Json; variables: Map<string, string> };

export const configPath = (profile: HermesProfile): string => join(profile.home, 'config.yaml');

function withConfigText<T>(profile: HermesProfile, use: (text: string) => T): T {
  try {
    return use(readProfileFile(profile, 'config.yaml') ?? '');
  } catch (error) {
    // A syntax error can quote the text that it stopped at.
    throw new Refusal('bad_config', `${configPath(profile)}: ${redactText(messageOf(error))}`);
  }
}

export const readConfig = (profile: HermesProfile): Json => withConfigText(profile, readYaml);

/** The value at a dotted key, as lowercase text. */
export const setting = (config: Json, key: string): string =>
  String(valueAt(config, key.split('.')) ?? '').toLowerCase();

export function listAt(config: Json, path: KeyPath): Json[] {
  const value = valueAt(config, path);
  return Array.isArray(value) ? value : [];
}

export function readSettings(profile: HermesProfile): ProfileSettings {
  const config = readConfig(profile);
  const found = (readProfileFile(profile, '.env') ?? '').matchAll(ASSIGNMENT);
  return {
    config,
    variables: new Map(found.map(([, name = '', value = '']) => [name, value.toLowerCase()])),
  };
}

function backUp(profile: HermesProfile): void {
  if (!fs.existsSync(configPath(profile))) return;
  const folder = join(stateFolder(profile), 'backups');
  const name = `config-${new Date().toISOString().replaceAll(':', '')}.yaml`;
  replaceFile(join(folder, name), fs.readFileSync(configPath(profile)));
  for (const old of fs.readdirSync(folder).sort().slice(0, -BACKUPS_KEPT)) fs.rmSync(join(folder, old));
}

/** The file's text with `changes` made, or undefined if they change nothing. */
export function editedConfig(profile: HermesProfile, changes: readonly ConfigChange[]): string | undefined {
  return withConfigText(profile, (text) => {
    const edited = changes.reduce((result, [path, value]) => setYamlValue(result, path, value), text);
    return edited === text ? undefined : edited;
  });
}

/** Makes all the changes or none, keeps comments and layout, and backs the file up first. */
export function editConfig(profile: HermesProfile, changes: readonly ConfigChange[]): void {
  const edited = editedConfig(profile, changes);
  if (edited === undefined) return;
  const path = pathToEdit(profile, 'config.yaml');
  backUp(profile);
  replaceFile(path, edited);
}
