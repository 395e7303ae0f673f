import type { Readable } from 'node:stream';

/** The most that Linux lets a program's arguments hold, by default. */
const LONGEST_START = 2 ** 21;

/** Reads until `parse` gives something. Only its `length` in bytes is taken from the stream. */
export function readStart<Start extends { length: number }>(
  stream: Readable,
  parse: (bytes: Buffer) => Start | undefined,
): Promise<Start & { bytes: Buffer }> {
  return new Promise((resolve, reject) => {
    let bytes = Buffer.alloc(0);
    const stop = (): unknown => stream.off('data', take).off('end', fail).off('close', fail).pause();
    function fail(error?: unknown): void {
      stop();
      reject(error instanceof Error ? error : new Error('The connection ended early.'));
    }
    function take(chunk: Buffer): void {
      try {
        bytes = Buffer.concat([bytes, chunk]);
        if (bytes.length > LONGEST_START) throw new Error('The request is too long.');
        const start = parse(bytes);
        if (!start) return;
        stop();
        if (start.length < bytes.length) stream.unshift(bytes.subarray(start.length));
        resolve({ ...start, bytes: bytes.subarray(0, start.length) });
      } catch (error) {
        fail(error);
      }
    }
    stream.on('data', take).on('end', fail).on('close', fail).resume();
  });
}
