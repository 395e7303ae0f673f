// Backups on their way to or from a client, which reads and writes its own files. Each has a folder among the copies.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { CHUNK_BYTES, type UploadChunk } from '../../protocol/backup.ts';
import { PRIVATE } from '../../system/files.ts';
import type { Store } from '../store/store.ts';
import { copiesFolder, pathsIn } from './copy-files.ts';

const FILE = 'backup.db';
const NAME_FILE = 'name';

export const transferPath = (home: string, kind: 'upload' | 'download', id: string): string =>
  join(copiesFolder(home), `${kind}-${sha256(id).slice(0, 16)}`, FILE);

const transfersIn = (home: string, pattern: RegExp): string[] =>
  pathsIn(copiesFolder(home), pattern).map((folder) => join(folder, FILE));

const sizeOf = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const endTransfer = (path: string): void => fs.rmSync(dirname(path), { recursive: true, force: true });

export function beginTransfer(path: string): void {
  endTransfer(path);
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** The backup is removed once its last chunk has been read. */
export async function readChunk(path: string, offset: number): Promise<string> {
  if (!fs.existsSync(path))
    throw new Refusal('not_found', 'The backup was dropped before it was saved. Try again.');
  const chunk = await buffer(fs.createReadStream(path, { start: offset, end: offset + CHUNK_BYTES - 1 }));
  if (offset + chunk.length >= sizeOf(path)) endTransfer(path);
  return chunk.toString('base64');
}

export function writeChunk(path: string, { name, isLog, offset, base64 }: UploadChunk): void {
  if (offset === 0 && !isLog) {
    beginTransfer(path);
    fs.writeFileSync(join(dirname(path), NAME_FILE), name, { mode: PRIVATE });
  }
  const file = isLog ? `${path}-wal` : path;
  if (!fs.existsSync(dirname(path)) || sizeOf(file) !== offset)
    throw new Refusal('conflict', `Part of ${name} did not arrive. Try again.`);
  try {
    fs.appendFileSync(file, base64, { encoding: 'base64', mode: PRIVATE });
  } catch (error) {
    // The disk may be full, and calls are denied until it has room again.
    endTransfer(path);
    throw error;
  }
}

/** What the client called the upload at `path`. Undefined for any other path. */
export function uploadName(home: string, path: string): string | undefined {
  const isUpload = transfersIn(home, /^upload-/).includes(path);
  return isUpload ? fs.readFileSync(join(dirname(path), NAME_FILE), 'utf8') : undefined;
}

/** Removes the transfers that are at least `age` old, except those that a waiting request names. Returns the rest. */
export function dropTransfers(home: string, store: Store, age: number): string[] {
  const requests = store.collection<{ input?: { path?: string } }>('requests').values();
  return transfersIn(home, /^(?:upload|download)-/).filter((path) => {
    const isRecent = Math.abs(Date.now() - fs.statSync(dirname(path)).mtimeMs) < age;
    const isKept = isRecent || requests.some(({ input }) => input?.path === path);
    if (!isKept) endTransfer(path);
    return isKept;
  });
}
