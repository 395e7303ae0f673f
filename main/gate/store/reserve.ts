// Room that is set aside, as spare files, for a full disk. A stop is written into a spare, which needs no new room.
// A start deletes spares, to make room for SQLite's side files and to say where the gate listens.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { PRIVATE } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import { syncFolder } from './sync.ts';

const SPARES = 32;
/** A start never deletes the first spares, so that it cannot use up the room for a halt. */
const SPARES_FOR_STOPS = 16;
const SPARE_BYTES = 16 * 1024;
const NEARLY_NOTHING = 1024 * 1024;

function sparesOf(home: string): string[] {
  const folder = join(dirname(filesIn(home).store), 'spare');
  return Array.from({ length: SPARES }, (_, index) => join(folder, String(index)));
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = fs.statfsSync(folder);
  return bavail * bsize;
}

/** SQLite reports some failed writes as mere I/O errors, so for those the disk is asked. */
export function isDiskFull(error: unknown, folder: string): boolean {
  const code = String((error as { code?: unknown } | undefined)?.code);
  if (['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(code)) return true;
  return /^SQLITE_(?:IOERR|CANTOPEN)/.test(code) && freeBytes(folder) < NEARLY_NOTHING;
}

/** Makes the spares that are missing or short, as far as the disk allows. */
export function refillReserve(home: string): void {
  try {
    for (const spare of sparesOf(home)) {
      const missing = SPARE_BYTES - (fs.statSync(spare, { throwIfNoEntry: false })?.size ?? 0);
      if (missing <= 0) continue;
      fs.mkdirSync(dirname(spare), { recursive: true, mode: 0o700 });
      // Random, so that a file system that compresses holds real room for it.
      fs.appendFileSync(spare, randomBytes(missing), { mode: PRIVATE });
    }
  } catch (error) {
    if (!isDiskFull(error, home)) console.error(`No room was set aside for a full disk: ${messageOf(error)}`);
  }
}

/** Runs a step of starting. While a full disk makes it fail, deletes a spare and runs it again. */
export function drawingOnReserve<T>(home: string, step: () => T): T {
  for (;;) {
    try {
      return step();
    } catch (error) {
      if (!isDiskFull(error, home)) throw error;
      const spare = sparesOf(home).slice(SPARES_FOR_STOPS).findLast(fs.existsSync);
      if (!spare)
        throw new Refusal(
          'disk_full',
          `The disk that holds ${home} is full. Free some space, then try again.`,
        );
      fs.rmSync(spare);
    }
  }
}

/** The file is padded and never truncated, since that would give its room away. */
function overwrite(path: string, details: JsonObject): void {
  const text = JSON.stringify(details);
  const padding = ' '.repeat(Math.max(0, SPARE_BYTES - Buffer.byteLength(text)));
  const descriptor = fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_NOFOLLOW);
  try {
    fs.writeSync(descriptor, text + padding);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Makes sure that the data folder has a file called `name`, or throws. Some file systems refuse even to overwrite
 * when they are full, so `details` may be lost, and the name must say all that matters.
 */
export function leaveFile(home: string, name: string, details: JsonObject): void {
  const path = join(home, name);
  if (fs.existsSync(path)) return void succeeds(() => overwrite(path, details));
  const draft = join(home, `draft.${process.pid}.tmp`);
  // Renaming is atomic, so two processes cannot take the same spare.
  if (!sparesOf(home).some((spare) => succeeds(() => fs.renameSync(spare, draft)))) {
    fs.mkdirSync(home, { recursive: true, mode: 0o700 });
    fs.rmSync(draft, { force: true });
    fs.writeFileSync(draft, '', { mode: PRIVATE, flag: 'wx' });
  }
  succeeds(() => overwrite(draft, details));
  fs.renameSync(draft, path);
  succeeds(() => syncFolder(home));
}

/** Removes a file that `leaveFile` left, and sets its room aside again. */
export function removeLeftFile(home: string, name: string): void {
  const path = join(home, name);
  if (!fs.existsSync(path)) return;
  fs.rmSync(path, { force: true, recursive: true });
  refillReserve(home);
}
