// The real file system, as engine/effects sees it.
import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import type { Disk, Entry, Located } from '../engine/effects/disk.ts';
import { absolute, childOf, nameOf } from '../engine/effects/paths.ts';
import type { Environment } from './service/places.ts';

const WINDOWS = process.platform === 'win32';
const MOST_LINKS = 40;

function spell(path: string): string {
  if (!WINDOWS) return path;
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/[?.]\/)?([a-z]):\/?/i, (_, drive: string) => `/${drive.toLowerCase()}/`);
}

const native = (path: string): string => (WINDOWS ? path.replace(/^\/([a-z])(?:\/|$)/i, '$1:/') : path);

/** What cannot be looked at (no permission, a file where a folder should be) is as good as absent. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const kindOf = (stats: Pick<Stats, 'isDirectory'>): 'file' | 'folder' =>
  stats.isDirectory() ? 'folder' : 'file';

function existing(path: string): Located | undefined {
  return attempt(() => {
    const stats = statSync(native(path), { throwIfNoEntry: false });
    return stats && { path: spell(realpathSync.native(native(path))), kind: kindOf(stats) };
  });
}

function locate(path: string, links = { left: MOST_LINKS }): Located {
  const found = existing(path);
  if (found || path === '/' || !path.startsWith('/')) return found ?? { path };
  const trimmed = path.replace(/(?<=[^/])\/+$/, '');
  if (posix.dirname(trimmed) === trimmed) return { path: '/' };
  const parent = locate(posix.dirname(trimmed), links);
  const name = nameOf(trimmed);
  if (name === '.' || name === '') return parent;
  if (name === '..') return existing(posix.dirname(parent.path)) ?? { path: posix.dirname(parent.path) };
  const entry = childOf(parent.path, name);
  const stats = parent.kind && attempt(() => lstatSync(native(entry), { throwIfNoEntry: false }));
  if (!stats) return { path: entry };
  // Writing through a dangling link creates its target.
  const target = stats.isSymbolicLink() && links.left-- > 0 && attempt(() => readlinkSync(native(entry)));
  return target ? locate(absolute(spell(target), parent.path), links) : { path: entry, kind: kindOf(stats) };
}

function list(folder: string): Entry[] {
  const entries = attempt(() => readdirSync(native(folder), { withFileTypes: true })) ?? [];
  return entries.map((entry) => ({
    name: entry.name,
    kind: entry.isSymbolicLink() ? 'link' : kindOf(entry),
  }));
}

export function realDisk(env: Environment = process.env): Disk {
  return {
    home: locate(spell(env.HOME || homedir())).path,
    foldsCase: WINDOWS || process.platform === 'darwin',
    spell,
    locate: (path) => locate(path),
    list,
  };
}
