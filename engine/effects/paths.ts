import { posix } from 'node:path';
import type { Disk } from './disk.ts';

const UNTIDY = /\/\.{0,2}(?:\/|$)/;

/** Removes `.`, `..` and spare slashes from an absolute path, without looking at the disk. */
export function tidy(path: string): string {
  return UNTIDY.test(path) ? posix.normalize(path).replace(/(?<=.)\/$/, '') : path;
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function absolute(path: string, folder: string): string {
  return path.startsWith('/') ? path : childOf(folder, path);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === '/' || folder === '/')
  );
}

/** `~name` is taken to be a sibling of the founder's home, since the user database is out of reach. */
export function expandHome(path: string, home: string): string {
  if (!path.startsWith('~')) return path;
  return path.replace(/^~([\w.-]*)(?=\/|$)/, (_, user: string) => {
    if (user === '' || user === nameOf(home)) return home;
    return user === 'root' ? '/root' : childOf(posix.dirname(home), user);
  });
}

/** A folder as a host or a person wrote it, made absolute without looking at the disk. */
export function fullPath(path: string, from: string, disk: Disk): string {
  return absolute(expandHome(disk.spell(path), disk.home), from);
}

/** Where a path that a person or a setting gave really leads. */
export function realPath(path: string, disk: Disk): string {
  return disk.locate(fullPath(path, disk.home, disk)).path;
}

export function foldName(text: string): string {
  return (/[^ -~]/.test(text) ? text.normalize('NFC') : text).toLowerCase();
}
