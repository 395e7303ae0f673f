// Finds Hermes and its profiles.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';

export interface HermesProfile {
  name: string;
  /** The profile's own `HERMES_HOME`. */
  home: string;
}

export const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

/** The folder of the default profile, which holds the others. It may not exist. */
export function hermesRoot(env: Environment): string {
  const usual =
    process.platform === 'win32'
      ? join(env.LOCALAPPDATA ?? join(homeOf(env), 'AppData/Local'), 'hermes')
      : join(homeOf(env), '.hermes');
  if (!env.HERMES_HOME) return usual;
  const given = resolve(env.HERMES_HOME);
  if (given.startsWith(join(usual, 'profiles') + sep)) return usual;
  return basename(dirname(given)) === 'profiles' ? dirname(dirname(given)) : given;
}

/** Where a profile is, or would be. */
export function profileAt(root: string, name: string): HermesProfile {
  if (!PROFILE_NAME.test(name)) {
    throw new Refusal(
      'invalid_profile',
      `"${name}" cannot be a Hermes profile. Use up to 64 lowercase letters, digits, _ and -.`,
    );
  }
  return { name, home: name === 'default' ? root : join(root, 'profiles', name) };
}

export const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The default profile first. Empty when Hermes has never run. */
export function listProfiles(root: string): HermesProfile[] {
  if (!isFolder(root)) return [];
  const folder = join(root, 'profiles');
  const named = isFolder(folder) ? readdirSync(folder).sort() : [];
  return ['default', ...named.filter((name) => name !== 'default' && PROFILE_NAME.test(name))]
    .map((name) => profileAt(root, name))
    .filter(({ home }) => isFolder(home));
}

export function findProfile(root: string, name: string): HermesProfile {
  const names = listProfiles(root).map((profile) => profile.name);
  if (names.includes(name)) return profileAt(root, name);
  const advice = suggest(name, names) ?? '';
  throw new Refusal('no_profile', `Hermes has no profile "${name}" in ${root}. ${advice}`.trim());
}
