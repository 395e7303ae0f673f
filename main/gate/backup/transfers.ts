// Backups on their way to or from a client, which reads and writes its own files. Each has a folder among the copies.
import {
  appendFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { CHUNK_BYTES, type UploadChunk } from '../../protocol/backup.ts';
import { PRIVATE } from '../../system/files.ts';
import type { Store } from '../store/store.ts';
import type { BackupFile } from './backup-file.ts';
import { copiesFolder, namesIn } from './copy-files.ts';

const FILE = 'backup.db';
/** Beside an upload, this file holds what the client called it. */
const NAME_FILE = 'name';

export const transferPath = (home: string, kind: 'upload' | 'download', id: string): string =>
  join(copiesFolder(home), `${kind}-${sha256(id).slice(0, 16)}`, FILE);

const transfersIn = (home: string, pattern: RegExp): string[] =>
  namesIn(copiesFolder(home), pattern).map((name) => join(copiesFolder(home), name, FILE));

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const endTransfer = (path: string): void => rmSync(dirname(path), { recursive: true, force: true });

export function beginTransfer(path: string): void {
  endTransfer(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** The backup is removed once its last chunk has been read. */
export async function readChunk(path: string, offset: number): Promise<string> {
  if (!existsSync(path))
    throw new Refusal('not_found', 'The backup was dropped before it was saved. Try again.');
  const chunk = await buffer(createReadStream(path, { start: offset, end: offset + CHUNK_BYTES - 1 }));
  if (offset + chunk.length >= sizeOf(path)) endTransfer(path);
  return chunk.toString('base64');
}

export function writeChunk(path: string, { name, isLog, offset, base64 }: UploadChunk): void {
  if (offset === 0 && !isLog) {
    beginTransfer(path);
    writeFileSync(join(dirname(path), NAME_FILE), name, { mode: PRIVATE });
  }
  const file = isLog ? `${path}-wal` : path;
  if (!existsSync(dirname(path)) || sizeOf(file) !== offset)
    throw new Refusal('conflict', `Part of ${name} did not arrive. Try again.`);
  try {
    appendFileSync(file, base64, { encoding: 'base64', mode: PRIVATE });
  } catch (error) {
    // The disk may be full, and calls are denied until it has room again.
    endTransfer(path);
    throw error;
  }
}

export function findUpload(home: string, path: string): BackupFile | undefined {
  if (!transfersIn(home, /^upload-/).includes(path)) return undefined;
  return { path, name: readFileSync(join(dirname(path), NAME_FILE), 'utf8') };
}

/** Removes the transfers that are at least `age` old, except those that a waiting request names. Returns the rest. */
export function dropTransfers(home: string, store: Store, age: number): string[] {
  const requests = store.collection<{ input?: { path?: string } }>('requests').values();
  return transfersIn(home, /^(?:upload|download)-/).filter((path) => {
    const isRecent = Math.abs(Date.now() - statSync(dirname(path)).mtimeMs) < age;
    const isKept = isRecent || requests.some(({ input }) => input?.path === path);
    if (!isKept) endTransfer(path);
    return isKept;
  });
}
