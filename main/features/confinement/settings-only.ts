import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsReaderFor } from '../../../engine/confinement/settings-files.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Mount } from './mounts.ts';
import type { ConfinedCommand } from './part.ts';

/** Shows a copy of a file such as ~/.npmrc, without its secrets. Undefined for a file that must be hidden whole. */
export function settingsOnly({ session }: ConfinedCommand, path: string): Mount | undefined {
  const read = settingsReaderFor(path);
  const settings = read && orUndefined(() => read(readFileSync(path, 'utf8')));
  if (settings === undefined) return undefined;
  const from = join(session.folder, `settings-${sha256(settings)}`);
  if (!existsSync(from)) writeFileSync(from, settings);
  return { kind: 'readable', path, from };
}
