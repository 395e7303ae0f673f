// What a repository's own files say about it. Git itself is not run.
import { posix } from 'node:path';
import type { Disk } from '../../effects/disk.ts';
import { absolute } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';

/** The folder that holds the `HEAD` of the work tree around `folder`. */
export function gitFolder(folder: string, disk: Disk): string | undefined {
  const { folder: top = '', found } = findUpwards(['.git'], folder, disk) ?? {};
  if (found?.kind !== 'file') return found?.path;
  return absolute(disk.spell(disk.read(found.path)?.replace('gitdir:', '').trim() ?? ''), top);
}

/** The folder that holds the repository's config and refs. Linked work trees share it. */
export function commonGitFolder(folder: string, disk: Disk): string | undefined {
  const own = gitFolder(folder, disk);
  return own && absolute(disk.read(`${own}/commondir`)?.trim() ?? '.', own);
}

export function currentBranch(folder: string, disk: Disk): string | undefined {
  const own = gitFolder(folder, disk);
  return own && /^ref: refs\/heads\/(.+)/.exec(disk.read(`${own}/HEAD`) ?? '')?.[1];
}

/** What a ref such as `heads/main` points at. Undefined if there is no such ref. */
export function commitOf(ref: string, folder: string, disk: Disk): string | undefined {
  const common = commonGitFolder(folder, disk);
  if (!common || ref.includes('..')) return undefined;
  const loose = disk.read(`${common}/refs/${ref}`);
  if (loose) return loose.trim();
  const packed = disk.read(`${common}/packed-refs`) ?? '';
  const end = packed.indexOf(` refs/${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

export const hasRef = (ref: string, folder: string, disk: Disk): boolean =>
  commitOf(ref, folder, disk) !== undefined;

const MOST_WORK_TREES = 40;

/** The work trees that `git worktree add` has linked to the repository whose main work tree is `top`. */
export function linkedWorkTrees(top: string, disk: Disk): string[] {
  const records = `${top}/.git/worktrees`;
  return (disk.list(records) ?? []).slice(0, MOST_WORK_TREES).flatMap(({ name }) => {
    const record = `${records}/${name}`;
    const link = disk.read(`${record}/gitdir`)?.trim();
    if (!link) return [];
    const tree = disk.locate(posix.dirname(absolute(disk.spell(link), record))).path;
    // An agent can write any folder into the record, so the folder has to point back.
    const own = gitFolder(tree, disk);
    return own && disk.locate(own).path === record ? [tree] : [];
  });
}
