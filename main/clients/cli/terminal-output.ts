import { Console } from 'node:console';
import { createWriteStream } from 'node:fs';
import { Writable } from 'node:stream';

/** Log lines beyond this are dropped while the reader is stalled. */
const LONGEST_BACKLOG = 2 ** 20;

function withBoundedBacklog(output: Writable): Writable {
  return new Writable({
    write(line, _, done) {
      if (output.writableLength < LONGEST_BACKLOG) output.write(line);
      done();
    },
  });
}

/**
 * Node writes to a POSIX terminal on the main thread, so Ctrl-S or a stalled SSH session would stop the gate at its
 * next line of output. This moves `console` off that thread, and returns the stream that now stands for standard output.
 */
export function writeInBackground(): Writable {
  const inBackground = (stream: NodeJS.WriteStream & { fd: number }): Writable =>
    stream.isTTY && process.platform !== 'win32'
      ? createWriteStream('', { fd: stream.fd, autoClose: false }).on('error', () => undefined)
      : stream;
  const output = inBackground(process.stdout);
  // One stream for both keeps their lines in order.
  const errors = process.stdout.isTTY && process.stderr.isTTY ? output : inBackground(process.stderr);
  globalThis.console = new Console(withBoundedBacklog(output), withBoundedBacklog(errors));
  return output;
}
