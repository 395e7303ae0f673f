import { createReadStream, fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { isatty, ReadStream } from 'node:tty';

let opened: Readable | undefined;

function openDescriptorZero(): Readable {
  if (isatty(0)) return new ReadStream(0);
  const source = fstatSync(0);
  if (source.isFile() || source.isCharacterDevice()) return createReadStream('', { fd: 0, autoClose: false });
  // Reading a pipe as a file would block a thread, and the process could not exit until the writer closed it.
  return new Socket({ fd: 0, readable: true, writable: false });
}

/**
 * Use this in place of `process.stdin`, which Electron on Windows replaces with a stream that has already ended.
 * Electron opens the descriptor itself on every system, so that the tests on any of them cover this path.
 */
export function standardInput(): Readable {
  return process.type === 'browser' ? (opened ??= openDescriptorZero()) : process.stdin;
}

/** Whether a person can both read the output and type an answer. */
export const hasTerminal = (): boolean => isatty(0) && isatty(1);
