// The real file system, as engine/effects sees it.
import {
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { posix } from 'node:path';
import type { Disk, Entry, Located } from '../../engine/effects/disk.ts';
import { absolute, childOf, nameOf, realPath } from '../../engine/effects/paths.ts';
import { Refusal } from '../../engine/errors.ts';
import { MINUTE } from '../../engine/durations.ts';
import { unsavedFiles } from './git-status.ts';
import type { Environment } from './paths.ts';
import { fromWindows, toWindows } from './windows-paths.ts';

const WINDOWS = process.platform === 'win32';
const FOLDS_CASE = WINDOWS || process.platform === 'darwin';
const MOST_LINKS = 40;
const MOST_LEVELS = 2100;
const LARGEST_READ = 256_000;
const LONGEST_NAME = 255;
/** The shortest limit of any system on a whole path, in bytes. */
const LONGEST_PATH = 1024;
const SLOW_TREE_PAUSE = MINUTE;

const spell = (path: string): string => (WINDOWS ? fromWindows(path) : path);
const nativePathOf = (path: string): string | undefined => (WINDOWS ? toWindows(path, tmpdir()) : path);

/** Whether an error shows that nothing is at the path. Any other, such as "permission denied", shows nothing. */
function provesAbsence({ code = '' }: NodeJS.ErrnoException, path: string): boolean {
  // A path that is too long only as a whole can still be reached from a folder along it.
  if (code === 'ENAMETOOLONG')
    return nameOf(path).length > LONGEST_NAME || Buffer.byteLength(path) < LONGEST_PATH;
  return ['ENOENT', 'ENOTDIR', 'ELOOP', 'ERR_INVALID_ARG_VALUE'].includes(code);
}

/** Undefined when nothing is at the path. */
function ask<Answer>(path: string, question: (nativePath: string) => Answer): Answer | 'unknown' | undefined {
  const nativePath = nativePathOf(path);
  if (nativePath === undefined) return 'unknown';
  try {
    return question(nativePath);
  } catch (error) {
    return provesAbsence(error as NodeJS.ErrnoException, path) ? undefined : 'unknown';
  }
}

const kindOf = (stats: Pick<Stats, 'isDirectory'>): 'file' | 'folder' =>
  stats.isDirectory() ? 'folder' : 'file';

/** Undefined when the path has to be followed step by step to learn more. */
function existing(path: string): Located | undefined {
  const found = ask(path, (nativePath) => {
    const stats = statSync(nativePath, { throwIfNoEntry: false });
    return stats && { path: spell(realpathSync.native(nativePath)), kind: kindOf(stats) };
  });
  return found === 'unknown' ? undefined : found;
}

function locate(path: string, links = { left: MOST_LINKS }): Located {
  const found = existing(path);
  if (found || !path.startsWith('/')) return found ?? { path };
  const trimmed = path.replace(/(?<=[^/])\/+$/, '');
  if (posix.dirname(trimmed) === trimmed) return { path: '/', kind: 'unknown' };
  const parent = locate(posix.dirname(trimmed), links);
  const name = nameOf(trimmed);
  if (name === '.' || name === '') return parent;
  if (name === '..') return locate(posix.dirname(parent.path), links);
  const entry = childOf(parent.path, name);
  const stats = parent.kind && ask(entry, (nativePath) => lstatSync(nativePath, { throwIfNoEntry: false }));
  if (!stats) return { path: entry };
  if (stats === 'unknown') return { path: entry, kind: 'unknown' };
  if (!stats.isSymbolicLink() || links.left-- <= 0) return { path: entry, kind: kindOf(stats) };
  // Writing through a dangling link creates its target.
  const link = ask(entry, (nativePath) => ({ target: spell(readlinkSync(nativePath)) }));
  return typeof link === 'object'
    ? locate(absolute(link.target, parent.path), links)
    : { path: entry, kind: 'unknown' };
}

/** `locate` calls itself for each folder along a path that is not there. */
const isTooDeep = (path: string): boolean =>
  path.length > MOST_LEVELS && path.split('/').length > MOST_LEVELS;

function list(folder: string): Entry[] | undefined {
  const entries = ask(folder, (nativePath) => readdirSync(nativePath, { withFileTypes: true })) ?? [];
  if (entries === 'unknown') return undefined;
  return entries.map((entry) => ({
    name: entry.name,
    kind: entry.isSymbolicLink() ? 'link' : kindOf(entry),
  }));
}

function read(path: string): string | undefined {
  const found = ask(path, (nativePath) => {
    // Opening a pipe or a device could block the gate.
    const stats = statSync(nativePath, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_READ && { text: readFileSync(nativePath, 'utf8') };
  });
  return typeof found === 'object' ? found.text : undefined;
}

/** A work tree in which git has taken too long is not asked about again for a while, since the gate waits for git. */
function askingGit(env: Environment): Disk['unsavedIn'] {
  const slowUntil = new Map<string, number>();
  return (workTree) => {
    const nativePath = nativePathOf(workTree);
    if (!nativePath || performance.now() < (slowUntil.get(workTree) ?? 0)) return undefined;
    try {
      return unsavedFiles(nativePath, env).map(({ path, state }) => ({
        path: childOf(workTree, path),
        state,
      }));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ETIMEDOUT')
        slowUntil.set(workTree, performance.now() + SLOW_TREE_PAUSE);
      return undefined;
    }
  };
}

/** What the disk has said during one piece of work. */
class Moment {
  readonly #located = new Map<string, Located>();
  readonly #listed = new Map<string, Entry[] | undefined>();

  /**
   * In a folder that is known, one look tells of any name but a link's. Elsewhere the disk may spell that name
   * otherwise.
   */
  #inKnownFolder(path: string): Located | undefined {
    const cut = path.lastIndexOf('/');
    const [folder, name] = [this.#located.get(path.slice(0, cut)), path.slice(cut + 1)];
    if (FOLDS_CASE || cut < 0 || folder?.kind !== 'folder' || /^\.{0,2}$/.test(name)) return undefined;
    const entry = childOf(folder.path, name);
    const stats = ask(entry, (nativePath) => lstatSync(nativePath, { throwIfNoEntry: false }));
    if (!stats) return { path: entry };
    return stats === 'unknown' || stats.isSymbolicLink() ? undefined : { path: entry, kind: kindOf(stats) };
  }

  locate(path: string): Located {
    const known = this.#located.get(path);
    if (known) return known;
    const found = this.#inKnownFolder(path) ?? locate(path);
    this.#located.set(path, found);
    if (found.kind !== 'file' && found.kind !== 'folder') return found;
    // A real path has nothing but real folders above it.
    for (let above = found.path; above.lastIndexOf('/') > 0;) {
      above = above.slice(0, above.lastIndexOf('/'));
      if (this.#located.has(above)) break;
      this.#located.set(above, { path: above, kind: 'folder' });
    }
    return found;
  }

  list(folder: string): Entry[] | undefined {
    if (!this.#listed.has(folder)) this.#listed.set(folder, list(folder));
    return this.#listed.get(folder)?.slice();
  }
}

export function realDisk(env: Environment = process.env): Disk {
  let moment: Moment | undefined;
  return {
    home: locate(spell(env.HOME || homedir())).path,
    foldsCase: FOLDS_CASE,
    spell,
    locate: (path) => (isTooDeep(path) ? { path, kind: 'unknown' } : (moment?.locate(path) ?? locate(path))),
    list: (folder) => (moment ? moment.list(folder) : list(folder)),
    atOneMoment(work) {
      const outer = moment;
      moment ??= new Moment();
      try {
        return work();
      } finally {
        moment = outer;
      }
    },
    read,
    unsavedIn: askingGit(env),
    clock: () => ({ now: new Date(), isBsd: process.platform === 'darwin' }),
  };
}

/** Where a workdir that a person gave really leads. `shown` is how they wrote it. */
export function requireWorkdir(disk: Disk, path: string, shown = path): string {
  const folder = realPath(path, disk);
  const { kind } = disk.locate(folder);
  if (kind === 'folder') return folder;
  const problem = kind === 'unknown' ? 'cannot be looked at. Check its permissions' : 'is not a folder';
  throw new Refusal('invalid_input', `The workdir ${shown} ${problem}.`);
}
