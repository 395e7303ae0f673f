import fs from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, Refusal } from '../../engine/errors.ts';
import { decodeText } from '../../engine/text/decode.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** A file that a person wrote, in whatever encoding their editor chose. */
export function readTextFile(path: string): string {
  try {
    return decodeText(fs.readFileSync(path));
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(error.code, `${path}: ${error.message}`);
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Refusal('unreadable_file', `Cannot read ${path}: ${cause}.`);
  }
}

/** Readable by its owner alone. */
export const PRIVATE = 0o600;

const RENAME_TRIES = 20;
const RENAME_PAUSE = 25;

/** Windows refuses while a reader, an indexer or a virus scanner has the target open, which is rarely for long. */
function renameOver(draft: string, target: string): void {
  for (let tries = 1; ; tries++) {
    try {
      return fs.renameSync(draft, target);
    } catch (error) {
      const isInUse = ['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (process.platform !== 'win32' || !isInUse || tries === RENAME_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE);
    }
  }
}

/** Replaces a file in one step, through a symbolic link and keeping its mode. A new file is private. */
export function replaceFile(path: string, content: string | Uint8Array, forcedMode?: number): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  try {
    // An agent may write in that folder, and could leave a link under the draft's name.
    fs.rmSync(draft, { force: true });
    fs.writeFileSync(draft, content, { mode: PRIVATE, flag: 'wx', flush: true });
    fs.chmodSync(draft, forcedMode ?? existing?.mode ?? PRIVATE);
    renameOver(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
