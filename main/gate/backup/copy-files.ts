// Where the data folder keeps copies of the store, and what they are called.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CopyFile } from '../../protocol/backup.ts';
import { filesIn } from '../../system/paths.ts';

export const BACKUP_EXTENSION = 'backup';

export const storeFolder = (home: string): string => dirname(filesIn(home).store);
export const copiesFolder = (home: string): string => join(home, 'backups');

/** A time in UTC, as it can stand in a file's name on every system. */
export const stampOf = (at: number): string => new Date(at).toISOString().replaceAll(':', '-');

export const backupName = (at: number): string =>
  `countersign-${stampOf(at).slice(0, 19)}Z.${BACKUP_EXTENSION}`;

function timeIn(name: string): number {
  const [, date, time = ''] = /(\d{4}-\d\d-\d\d)T([\d.-]+)Z/.exec(name) ?? [];
  return Date.parse(`${date}T${time.replaceAll('-', ':')}Z`);
}

export const namesIn = (folder: string, pattern: RegExp): string[] =>
  existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];

function listCopies(folder: string, pattern: RegExp, fileInside = ''): CopyFile[] {
  return namesIn(folder, pattern)
    .map((name) => ({ path: join(folder, name, fileInside), at: timeIn(name) }))
    .filter(({ path, at }) => !Number.isNaN(at) && existsSync(path))
    .map((copy) => ({ ...copy, bytes: statSync(copy.path).size }))
    .sort((first, second) => second.at - first.at);
}

/** Newest first. */
export const dailyCopies = (home: string): CopyFile[] =>
  listCopies(copiesFolder(home), new RegExp(`^countersign-.*\\.${BACKUP_EXTENSION}$`));

/** The stores that restores replaced, newest first. */
export const replacedStores = (home: string): CopyFile[] =>
  listCopies(storeFolder(home), /^replaced-.*Z$/, 'countersign.db');

/** Damaged stores, and the copies that were made before a change of format. Nothing ever rewrites these. */
export const untouchedCopies = (home: string): string[] =>
  namesIn(storeFolder(home), /^damaged-|\.bak$/).map((name) => join(storeFolder(home), name));
