// Backups on their way to or from a client, which reads and writes its own files. Each has a folder among the copies.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { CHUNK_BYTES, type UploadChunk } from '../../protocol/backup.ts';
import { PRIVATE } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Store } from '../store/store.ts';
import { notABackup } from './backup-file.ts';
import { copiesFolder, pathsIn } from './copy-files.ts';
import { isSqlite } from './sqlite-file.ts';

const FILE = 'backup.db';

const sizeOf = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const beside = (path: string, note: 'name' | 'hashes'): string => join(dirname(path), note);

export function createTransfers(home: string, store: Store) {
  /** The one download that the disk had no room for. */
  let held: { id: string; content: Buffer; at: number } | undefined;

  const pathOf = (kind: 'download' | 'incoming' | 'upload', id: string): string =>
    join(copiesFolder(home), `${kind}-${sha256(id).slice(0, 32)}`, FILE);
  const pathsLike = (folders: RegExp): string[] =>
    pathsIn(copiesFolder(home), folders).map((folder) => join(folder, FILE));

  function end(path: string): void {
    fs.rmSync(dirname(path), { recursive: true, force: true });
    // A data folder with no store is left empty, or `init` would refuse it.
    if (store.database.memory) orUndefined(() => fs.rmdirSync(copiesFolder(home)));
  }

  function begin(path: string): void {
    end(path);
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  }

  /** The backup is dropped once its last chunk has been read. */
  async function readChunk(id: string, offset: number): Promise<Buffer> {
    if (held?.id === id) {
      const { content } = held;
      if (offset + CHUNK_BYTES >= content.length) held = undefined;
      return content.subarray(offset, offset + CHUNK_BYTES);
    }
    const path = pathOf('download', id);
    if (!fs.existsSync(path))
      throw new Refusal('not_found', 'The backup was dropped before it was saved. Try again.');
    const chunk = await buffer(fs.createReadStream(path, { start: offset, end: offset + CHUNK_BYTES - 1 }));
    if (offset + CHUNK_BYTES >= sizeOf(path)) end(path);
    return chunk;
  }

  /**
   * After the last chunk, an upload that passes `check` moves to a path that is made from its name and bytes. No chunk
   * is ever written there, so that path names what the founder reviewed, or nothing.
   */
  function writeChunk(chunk: UploadChunk, check: (path: string) => unknown): string {
    const { name, isLog, isLast, offset } = chunk;
    const bytes = Buffer.from(chunk.base64, 'base64');
    const path = pathOf('incoming', name);
    const file = isLog ? `${path}-wal` : path;
    const isFirst = offset === 0 && !isLog;
    if (isFirst && !isSqlite(bytes)) throw notABackup(name);
    if (!isFirst && (!fs.existsSync(path) || sizeOf(file) !== offset))
      throw new Refusal('conflict', `Part of ${name} did not arrive. Try again.`);
    try {
      if (isFirst) begin(path);
      fs.appendFileSync(file, bytes, { mode: PRIVATE });
      fs.appendFileSync(beside(path, 'hashes'), sha256(`${file} ${chunk.base64}`), { mode: PRIVATE });
      if (!isLast) return path;
      check(path);
      fs.writeFileSync(beside(path, 'name'), name, { mode: PRIVATE });
      const whole = pathOf('upload', fs.readFileSync(beside(path, 'hashes'), 'utf8'));
      end(whole);
      fs.renameSync(dirname(path), dirname(whole));
      return whole;
    } catch (error) {
      end(path);
      throw error;
    }
  }

  /** What the client called the whole upload at `path`. Undefined for any other path. */
  const uploadName = (path: string): string | undefined =>
    pathsLike(/^upload-/).includes(path) ? fs.readFileSync(beside(path, 'name'), 'utf8') : undefined;

  /** Removes the transfers that are at least `age` old, except those that a waiting request names. Returns the rest. */
  function drop(age: number): string[] {
    const isRecent = (at: number): boolean => Math.abs(Date.now() - at) < age;
    if (held && !isRecent(held.at)) held = undefined;
    const requests = store.collection<{ input?: { path?: string } }>('requests').values();
    return pathsLike(/^(?:download|incoming|upload)-/).filter((path) => {
      const isKept =
        isRecent(fs.statSync(dirname(path)).mtimeMs) || requests.some(({ input }) => input?.path === path);
      if (!isKept) end(path);
      return isKept;
    });
  }

  const hold = (id: string, content: Buffer): void => void (held = { id, content, at: Date.now() });
  return { pathOf, begin, end, hold, readChunk, writeChunk, uploadName, drop };
}

export type Transfers = ReturnType<typeof createTransfers>;
