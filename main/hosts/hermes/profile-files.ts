// An agent can write in a profile's folder, so what lies there may be a pipe, or a link to a file of its choosing.
import fs from 'node:fs';
import { extname, join } from 'node:path';
import type { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { decodeText } from '../../../engine/text/decode.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { HermesProfile } from './home.ts';

const LARGEST_FILE_MIB = 16;

/** Undefined only if there is no such file. One that cannot be reached or read is an error. */
export function readProfileFile(profile: HermesProfile, path: string): string | undefined {
  const file = join(profile.home, path);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isFile() && stats.size <= LARGEST_FILE_MIB * 2 ** 20) return decodeText(fs.readFileSync(file));
  throw new Refusal('unreadable_file', `${file} is not an ordinary file of up to ${LARGEST_FILE_MIB} MiB.`);
}

/** A JSON file, or undefined if it is absent or has another shape. */
export function readProfileJson<T>(
  profile: HermesProfile,
  path: string,
  schema: z.ZodType<T>,
): T | undefined {
  return schema.safeParse(parseObject(readProfileFile(profile, path) ?? '')).data;
}

/** For a file that a running Hermes may remove at any moment, so that failing to read it is no error. */
export const readProfileRecord: typeof readProfileJson = (...file) =>
  orUndefined(() => readProfileJson(...file));

/** Follows a link only to the same kind of file: into the founder's dotfiles, but not from SOUL.md to `.bashrc`. */
export function pathToEdit(profile: HermesProfile, name: string): string {
  const path = join(profile.home, name);
  const target = fs.existsSync(path) ? fs.realpathSync(path) : path;
  const ending = extname(name) || name;
  const spelling = target.toLowerCase().replace(/\.yml$/, '.yaml');
  if (spelling.endsWith(ending)) return path;
  throw new Refusal('stray_link', `${path} is a link to ${target}, which does not end in ${ending}.`);
}

/** Countersign's own folder in a profile: its badge, its list of tools, and backups. A link there is refused. */
export function stateFolder(profile: HermesProfile): string {
  const folder = join(profile.home, 'countersign');
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  const entries = stats?.isDirectory() ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  if (![stats, ...entries].some((entry) => entry?.isSymbolicLink())) return folder;
  throw new Refusal('stray_link', `${folder} is a link, or holds one. Remove the link.`);
}
