import { readFileSync, renameSync, writeFileSync } from 'node:fs';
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
    return decodeText(readFileSync(path));
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(error.code, `${path}: ${error.message}`);
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Refusal('unreadable_file', `Cannot read ${path}: ${cause}.`);
  }
}

/** Replaces a file all at once, readable by its owner alone. */
export function writePrivateFile(path: string, content: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, path);
}
