// File operations for folders that a hostile process may be changing. No path is used until it is known to hold no link.
// Long work is written as a generator, which `mapInTurns` runs with a pause at any `yield`.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { posix } from 'node:path';
import { nameOf } from '../../../../../engine/effects/paths.ts';
import type { Change } from '../../../../../engine/confinement/grants.ts';
import { messageOf } from '../../../../../engine/errors.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';

export type Steps<Result = void> = Generator<void, Result, void>;

const { O_RDONLY, O_WRONLY, O_CREAT, O_EXCL, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
/** Opens a folder only to name it, which needs no permission. Node has no constant for it. */
export const O_PATH = 0o10000000;
const CHUNK = 2 ** 18;
const LARGEST_HOLES = 2 ** 30;
/** Without the setuid, setgid and sticky bits. */
export const PLAIN_MODE = 0o777;

export const pathOf = (descriptor: number): string => `/proc/self/fd/${descriptor}`;

/** The kernel says which folder was opened, so a link anywhere on the way is noticed. */
function openFolder(path: string): number {
  const folder = fs.openSync(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
  if (orUndefined(() => fs.readlinkSync(pathOf(folder))) === path) return folder;
  fs.closeSync(folder);
  throw new Error('A link lies on the way to it.');
}

/** Gives `use` a name for the path in which only the last part can change. `use` must not follow that part. */
export function at<Result>(path: string, use: (name: string) => Result): Result {
  const folder = openFolder(posix.dirname(path));
  try {
    return use(`${pathOf(folder)}/${nameOf(path)}`);
  } finally {
    fs.closeSync(folder);
  }
}

export const statOf = (path: string): fs.Stats | undefined =>
  orUndefined(() => at(path, (name) => fs.lstatSync(name, { throwIfNoEntry: false })));

/** An entry that has gone, or whose name is not text, has no stats. It throws if the folder cannot be read. */
export function* entriesOf(path: string): Steps<Map<string, fs.Stats | undefined>> {
  const folder = openFolder(path);
  try {
    const entries = new Map<string, fs.Stats | undefined>();
    for (const name of fs.readdirSync(pathOf(folder))) {
      const stats = fs.lstatSync(`${pathOf(folder)}/${name}`, { throwIfNoEntry: false });
      entries.set(name, name.includes('\uFFFD') ? undefined : stats);
      yield;
    }
    return entries;
  } finally {
    fs.closeSync(folder);
  }
}

/** The system's own message would name a path in /proc. */
export function reasonFor(error: unknown): string | undefined {
  const { code } = error as NodeJS.ErrnoException;
  // What is left in a folder has been told of by itself.
  if (code === 'ENOTEMPTY') return undefined;
  return code ? `The system answered ${code}.` : messageOf(error);
}

export function kindOf(stats: fs.Stats): Change['kind'] {
  if (stats.isDirectory()) return 'folder';
  if (stats.isSymbolicLink()) return 'link';
  return stats.isFile() ? 'file' : 'special';
}

/** It differs once the contents may have changed. */
export const stampOf = (stats?: fs.Stats): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.mode}` : '';

export const targetOf = (link: string): string => at(link, (name) => fs.readlinkSync(name));

function* withFile<Result>(
  path: string,
  flags: number,
  use: (file: number, stats: fs.Stats) => Steps<Result>,
): Steps<Result> {
  // A pipe that took the file's place would otherwise keep the gate waiting.
  const file = at(path, (name) => fs.openSync(name, flags | O_NOFOLLOW | O_NONBLOCK, 0o600));
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw new Error('It is no longer a file.');
    return yield* use(file, stats);
  } finally {
    fs.closeSync(file);
  }
}

function chunkOf(file: number, position: number, size: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK, size - position));
  return buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, position));
}

export function* haveSameBytes(one: string, other: string): Steps<boolean> {
  try {
    return yield* withFile(one, O_RDONLY, (first, { size }) =>
      withFile(other, O_RDONLY, function* (second, stats) {
        for (let position = 0; position < size; position += CHUNK) {
          if (!chunkOf(first, position, size).equals(chunkOf(second, position, size))) return false;
          yield;
        }
        return stats.size === size;
      }),
    );
  } catch {
    return false;
  }
}

/** The file is cut to length only at the end, so that whoever follows a growing log never sees it shrink. */
const copyInto = (from: string, to: string, flags: number): Steps =>
  withFile(from, O_RDONLY, (source, { size, blocks, mode, atimeMs, mtimeMs }) =>
    withFile(to, O_WRONLY | flags, function* (copy, { nlink, uid }) {
      if (nlink > 1) throw new Error('It has another name as well.');
      if (size - blocks * 512 > LARGEST_HOLES) throw new Error('It is too large a sparse file to copy.');
      let position = 0;
      while (position < size) {
        const chunk = chunkOf(source, position, size);
        if (chunk.length === 0) break;
        position += fs.writeSync(copy, chunk, 0, chunk.length, position);
        yield;
      }
      fs.ftruncateSync(copy, position);
      if (uid !== process.getuid?.()) return;
      fs.fchmodSync(copy, mode & PLAIN_MODE);
      fs.futimesSync(copy, atimeMs / 1000, mtimeMs / 1000);
    }),
  );

export const rename = (from: string, to: string): void =>
  at(from, (source) => at(to, (name) => fs.renameSync(source, name)));

export const remove = (path: string, stats: fs.Stats): void =>
  at(path, stats.isDirectory() ? fs.rmdirSync : fs.unlinkSync);

export function makeFolder(path: string, mode = PLAIN_MODE): void {
  if (statOf(path)?.isDirectory()) return;
  if (!statOf(posix.dirname(path))) makeFolder(posix.dirname(path));
  at(path, (name) => fs.mkdirSync(name, (mode & PLAIN_MODE) | 0o700));
}

export function requireUnchanged(path: string, before: fs.Stats | undefined): void {
  if (stampOf(statOf(path)) !== stampOf(before)) throw new Error('Something else changed it meanwhile.');
}

/**
 * Puts a copy of a file, or a link, where `before` is. An ordinary file is written in place, because other programs may
 * have it open. One that is read-only, may be running or has other names is replaced.
 */
export function* put(source: { file: string } | { target: string }, to: string, before?: fs.Stats): Steps {
  requireUnchanged(to, before);
  if ('file' in source && before?.isFile() && before.nlink === 1 && (before.mode & 0o311) === 0o200)
    return yield* copyInto(source.file, to, 0);
  if (!before) makeFolder(posix.dirname(to));
  const draft = posix.join(posix.dirname(to), `.countersign-${randomUUID()}`);
  try {
    if ('file' in source) yield* copyInto(source.file, draft, O_CREAT | O_EXCL);
    else at(draft, (name) => fs.symlinkSync(source.target, name));
    requireUnchanged(to, before);
    rename(draft, to);
  } catch (error) {
    orUndefined(() => at(draft, fs.unlinkSync));
    throw error;
  }
}
