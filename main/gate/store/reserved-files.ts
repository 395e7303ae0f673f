// Small files that can still be written when the disk is full, because their room was taken beforehand.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { JsonObject } from '../../../engine/json.ts';
import { PRIVATE } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';

const SPARES = 16;
const SPARE_BYTES = 4096;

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

/** Makes the spare files that are missing, as far as the disk allows. */
export function reserveRoom(home: string): void {
  for (const spare of sparesOf(home)) {
    if (fs.statSync(spare, { throwIfNoEntry: false })?.size) continue;
    succeeds(() => {
      fs.mkdirSync(dirname(spare), { recursive: true, mode: 0o700 });
      fs.writeFileSync(spare, ' '.repeat(SPARE_BYTES), { mode: PRIVATE });
    });
  }
}

/** The file is not truncated, since that would give its room away. */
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

function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  try {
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
  // Windows cannot sync a folder.
  succeeds(() => syncFolder(home));
}

/** Removes a file that `leaveFile` left, and reserves its room again. */
export function removeLeftFile(home: string, name: string): void {
  const path = join(home, name);
  if (!fs.existsSync(path)) return;
  fs.rmSync(path, { force: true, recursive: true });
  reserveRoom(home);
}
