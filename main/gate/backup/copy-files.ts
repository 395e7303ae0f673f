// Where the data folder keeps copies of the store, and what they are called.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CopyFile } from '../../protocol/backup.ts';
import { filesIn } from '../../system/paths.ts';

export const storeFolder = (home: string): string => dirname(filesIn(home).store);
export const copiesFolder = (home: string): string => join(home, 'backups');

/** A time in UTC, as it can stand in a file's name on every system. */
export const stampOf = (at: number): string => new Date(at).toISOString().replaceAll(':', '-');

export const backupName = (at: number): string => `countersign-${stampOf(at).slice(0, 19)}Z.backup`;

function timeIn(name: string): number {
  const [, date, time = ''] = /(\d{4}-\d\d-\d\d)T([\d.-]+)Z/.exec(name) ?? [];
  return Date.parse(`${date}T${time.replaceAll('-', ':')}Z`);
}

/** The path of each entry of `folder` whose name matches. */
export function pathsIn(folder: string, pattern: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function listCopies(folder: string, pattern: RegExp, fileInside = ''): CopyFile[] {
  return pathsIn(folder, pattern)
    .map((entry) => ({ path: join(entry, fileInside), at: timeIn(basename(entry)) }))
    .filter(({ path, at }) => !Number.isNaN(at) && existsSync(path))
    .map((copy) => ({ ...copy, bytes: statSync(copy.path).size }))
    .sort((first, second) => second.at - first.at);
}

/** Newest first. */
export const dailyCopies = (home: string): CopyFile[] =>
  listCopies(copiesFolder(home), /^countersign-.*\.backup$/);

/** The stores that restores replaced, newest first. */
export const replacedStores = (home: string): CopyFile[] =>
  listCopies(storeFolder(home), /^replaced-.*Z$/, 'countersign.db');

/** Damaged stores, and the copies that were made before a change of format. Nothing ever rewrites these. */
export const untouchedCopies = (home: string): string[] => pathsIn(storeFolder(home), /^damaged-|\.bak$/);
