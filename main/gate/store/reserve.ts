// Starting needs a little room on disk: for SQLite's side files, and to say where the gate listens.
import { randomBytes } from 'node:crypto';
import { appendFileSync, statfsSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { PRIVATE } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';

const RESERVE_BYTES = 256 * 1024;
const RELEASED_AT_ONCE = 16 * 1024;
const NEARLY_NOTHING = 1024 * 1024;

const reserveIn = (home: string): string => join(dirname(filesIn(home).store), 'reserve');
const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** SQLite reports some failed writes as mere I/O errors, so for those the disk is asked. */
export function isDiskFull(error: unknown, folder: string): boolean {
  const code = String((error as { code?: unknown } | undefined)?.code);
  if (['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(code)) return true;
  return /^SQLITE_(?:IOERR|CANTOPEN)/.test(code) && freeBytes(folder) < NEARLY_NOTHING;
}

/** Sets room aside for the next start, as far as there is any. */
export function refillReserve(home: string): void {
  const file = reserveIn(home);
  try {
    // Random, so that a file system that compresses holds real room for it.
    const missing = RESERVE_BYTES - sizeOf(file);
    if (missing > 0) appendFileSync(file, randomBytes(missing), { mode: PRIVATE });
  } catch (error) {
    if (!isDiskFull(error, home))
      console.error(`No room was set aside for the next start: ${messageOf(error)}`);
  }
}

/** Runs a step of starting. While a full disk makes it fail, gives back some of the reserve and runs it again. */
export function drawingOnReserve<T>(home: string, step: () => T): T {
  const file = reserveIn(home);
  for (;;) {
    try {
      return step();
    } catch (error) {
      if (!isDiskFull(error, home)) throw error;
      const size = sizeOf(file);
      if (size === 0)
        throw new Refusal(
          'disk_full',
          `The disk that holds ${home} is full. Free some space, then try again.`,
        );
      truncateSync(file, Math.max(0, size - RELEASED_AT_ONCE));
    }
  }
}
