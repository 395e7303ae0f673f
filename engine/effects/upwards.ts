// Finds files in a folder or above it, as git and the package managers do.
import { posix } from 'node:path';
import type { Disk, Located } from './disk.ts';
import { childOf, tidy } from './paths.ts';

const MOST_PARENTS = 40;

/** The nearest folder, from `start` upwards, that holds one of `names`, and what it holds. */
export function findUpwards(
  names: string[],
  start: string,
  disk: Disk,
): { folder: string; found: Located } | undefined {
  if (!start.startsWith('/')) return undefined;
  let folder = tidy(start);
  for (let level = 0; level < MOST_PARENTS; level++) {
    for (const name of names) {
      const found = disk.locate(childOf(folder, name));
      if (found.kind === 'file' || found.kind === 'folder') return { folder, found };
    }
    if (folder === '/') break;
    folder = posix.dirname(folder);
  }
  return undefined;
}
