// What a repository's own files say about it. Git itself is not run.
import type { Disk } from '../../effects/disk.ts';
import { absolute } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import type { ReportContext } from '../context.ts';
import type { GitCommand } from './command.ts';

/** A git command with all that is known around it. `folder` is absolute. */
export interface GitCall extends GitCommand {
  context: ReportContext;
}

function gitFolder(folder: string, disk: Disk): string | undefined {
  const { folder: top = '', found } = findUpwards(['.git'], folder, disk) ?? {};
  if (found?.kind !== 'file') return found?.path;
  return absolute(disk.spell(disk.read(found.path)?.replace('gitdir:', '').trim() ?? ''), top);
}

export function currentBranch(folder: string, disk: Disk): string | undefined {
  const own = gitFolder(folder, disk);
  return own && /^ref: refs\/heads\/(.+)/.exec(disk.read(`${own}/HEAD`) ?? '')?.[1];
}

/** `ref` is such as `heads/main`. */
export function hasRef(ref: string, folder: string, disk: Disk): boolean {
  const own = gitFolder(folder, disk);
  if (!own || ref.includes('..')) return false;
  const common = absolute(disk.read(`${own}/commondir`)?.trim() ?? '.', own);
  if (disk.locate(`${common}/refs/${ref}`).kind === 'file') return true;
  return disk.read(`${common}/packed-refs`)?.includes(` refs/${ref}\n`) ?? false;
}
