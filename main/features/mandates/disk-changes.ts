// Finds what changed on the disk while a command ran, from the files' own times. The command is not touched, and the
// disk is only asked in the background.
import type { Dirent, Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import type { Disk } from '../../../engine/effects/disk.ts';
import { childOf, nameOf } from '../../../engine/effects/paths.ts';
import { findUpwards } from '../../../engine/effects/upwards.ts';
import { readIgnoreFile, type IgnoreFile } from '../../../engine/mandate/git-ignore.ts';
import type { ProgramChange, Sighting } from '../../../engine/mandate/program-use.ts';
import type { WatchedFolder } from '../../../engine/mandate/watched-folders.ts';
import { isDisposableFolder, isSurelyDisposable } from '../../../engine/safeguards/files/disposable.ts';

export interface Look {
  folders: WatchedFolder[];
  disk: Disk;
  /** Whether nothing may be learned at the path or below it. */
  isSkipped(path: string): boolean;
  /** Whether one of the agents' own calls accounts for the change. For a folder, that is any change in it. */
  isExplained(path: string, what: 'file' | 'gone' | 'folder'): boolean;
}

/** The entries of each folder, when the command began. */
export type Listing = Map<string, Dirent[]>;

type Visit = WatchedFolder & { ignoreFiles: IgnoreFile[]; isInRepository: boolean; isRoot?: true };

const MOST_ENTRIES = 20_000;
/** In a folder that is learned whole, one change is enough, and the first levels show it. */
const MOST_ENTRIES_IN_OUTPUT = 1000;
const MOST_CHANGES = 200;
const ENTRIES_AT_ONCE = 100;
/** A folder that holds only new files, and at least so many, was made for them. */
const ENOUGH_NEW_FILES = 3;

const entriesOf = (folder: string): Promise<Dirent[]> =>
  readdir(folder, { withFileTypes: true }).catch(() => []);

async function statsOf(paths: string[]): Promise<[string, Stats][]> {
  const found: [string, Stats][] = [];
  for (let start = 0; start < paths.length; start += ENTRIES_AT_ONCE) {
    const some = paths.slice(start, start + ENTRIES_AT_ONCE);
    await Promise.allSettled(some.map(async (path) => found.push([path, await lstat(path)])));
  }
  return found;
}

/** Whether a folder belongs to a program, as `.git` or a build's output does. */
function isOutput(path: string, { ignoreFiles, isInRepository }: Visit): boolean {
  const name = nameOf(path);
  if (name === '.git' || isSurelyDisposable(name)) return true;
  if (!isInRepository) return isDisposableFolder(name);
  return ignoreFiles.map((ignores) => ignores(path)).findLast((says) => says !== undefined) ?? false;
}

/** Goes level by level. `visit` answers false to leave a folder's subfolders out. Gives whether it got through. */
async function walk(
  { folders, disk, isSkipped }: Look,
  visit: (folder: Visit, entries: Dirent[], outputs: string[]) => boolean | Promise<boolean>,
): Promise<boolean> {
  const roots = new Set(folders.map(({ path }) => path));
  let isComplete = true;
  for (const root of folders) {
    const top = findUpwards(['.git'], root.path, disk)?.folder;
    const ignoreFiles =
      top && top !== root.path ? [readIgnoreFile(top, disk.read(childOf(top, '.gitignore')) ?? '')] : [];
    const queue: Visit[] = [{ ...root, ignoreFiles, isInRepository: top !== undefined, isRoot: true }];
    let room = root.isFar ? MOST_ENTRIES_IN_OUTPUT : MOST_ENTRIES;
    for (const folder of queue) {
      const entries = await entriesOf(folder.path);
      if ((room -= entries.length) < 0) {
        isComplete &&= root.isFar === true;
        break;
      }
      const has = (name: string): boolean => entries.some((entry) => entry.name === name);
      const inside: Visit = {
        ...folder,
        isRoot: undefined,
        isInRepository: folder.isInRepository || has('.git'),
      };
      const ignored = has('.gitignore') && disk.read(childOf(folder.path, '.gitignore'));
      if (ignored) inside.ignoreFiles = [...folder.ignoreFiles, readIgnoreFile(folder.path, ignored)];
      const below = entries
        .filter((entry) => entry.isDirectory() && folder.levels > 1)
        .map(({ name }) => childOf(folder.path, name))
        .filter((path) => !roots.has(path) && !isSkipped(path));
      const { outputs = [], others = [] } = Object.groupBy(below, (path) =>
        isOutput(path, inside) ? 'outputs' : 'others',
      );
      if (await visit(folder, entries, outputs))
        queue.push(...others.map((path) => ({ ...inside, path, levels: folder.levels - 1 })));
    }
  }
  return isComplete;
}

/** Only deletions are found with it. The command does not wait, so one that comes at once in a large tree is missed. */
export async function listFolders(look: Look): Promise<Listing> {
  const listing: Listing = new Map();
  await walk(look, ({ path }, entries) => Boolean(listing.set(path, entries)));
  return listing;
}

async function holdsChange(top: string, since: number, { isExplained, isSkipped }: Look): Promise<boolean> {
  const levels = [[top]];
  let room = MOST_ENTRIES_IN_OUTPUT;
  for (const paths of levels) {
    for (const [path, stats] of await statsOf(paths)) {
      const isFolder = stats.isDirectory();
      const inside =
        isFolder && room > 0
          ? (await entriesOf(path)).slice(0, room).map(({ name }) => childOf(path, name))
          : [];
      room -= inside.length;
      const isFresh = stats.ctimeMs >= since && !isExplained(path, isFolder ? 'folder' : 'file');
      // A folder's time may come from a file in it that is skipped, as that of `.git` does from its index.
      if (isFresh && !isSkipped(path) && !inside.some(isSkipped)) return true;
      if (inside.length > 0 && !isSkipped(path)) levels.push(inside);
    }
  }
  return false;
}

/** `since` is in milliseconds since the epoch. */
export async function changesSince(since: number, before: Listing, look: Look): Promise<Sighting> {
  const changes: ProgramChange[] = [];
  const isFresh = ({ ctimeMs }: Stats): boolean => ctimeMs >= since;
  const isNew = ({ birthtimeMs }: Stats): boolean => birthtimeMs >= since;

  const isComplete = await walk(look, async ({ path: folder, isFar, isRoot }, entries, outputs) => {
    const note = (path: string, how: ProgramChange['how']): void => {
      if (!look.isSkipped(path)) changes.push({ path, how, ...(isFar && { isFar }) });
    };
    const [[, own] = []] = await statsOf([folder]);
    const stats = await statsOf(entries.map(({ name }) => childOf(folder, name)));
    const isFilledAnew = stats.length >= ENOUGH_NEW_FILES && stats.every(([, each]) => isNew(each));
    // Where a system keeps no time of birth, it gives that of the last change, so the entries must agree.
    const isMade = own && isNew(own) && stats.every(([, each]) => isFresh(each));
    if (isMade || (isFilledAnew && !isRoot)) {
      if (await holdsChange(folder, since, look)) note(folder, 'folder');
      return false;
    }
    for (const path of outputs) if (await holdsChange(path, since, look)) note(path, 'folder');
    for (const [path, each] of stats) {
      if (!each.isFile() && !each.isSymbolicLink()) continue;
      if (isFresh(each) && !look.isExplained(path, 'file')) note(path, isNew(each) ? 'created' : 'changed');
    }
    const left = new Set(entries.map(({ name }) => name));
    for (const gone of before.get(folder)?.filter(({ name }) => !left.has(name)) ?? []) {
      const path = childOf(folder, gone.name);
      if (!look.isExplained(path, 'gone')) note(path, gone.isDirectory() ? 'folder' : 'deleted');
    }
    return changes.length <= MOST_CHANGES;
  });
  const isPartial = !isComplete || changes.length > MOST_CHANGES;
  return { changes: changes.slice(0, MOST_CHANGES), ...(isPartial && { isPartial }) };
}
