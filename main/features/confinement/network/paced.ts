// Hands on what confined programs send a little at a time, so that a flood cannot keep the gate's one thread from calls.
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { setImmediate as yieldToCalls } from 'node:timers/promises';

/** Even the smallest requests take only a few milliseconds to parse, at this many bytes. */
const BYTES_PER_TURN = 4096;

/** All connections wait in one line. */
let lastTurn = Promise.resolve();
const nextTurn = (): Promise<void> => (lastTurn = lastTurn.then(() => yieldToCalls()));

async function* piecesOf(socket: Socket): AsyncGenerator<Buffer, null> {
  for await (const chunk of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>)
    for (let at = 0; at < chunk.length; at += BYTES_PER_TURN) {
      await nextTurn();
      yield chunk.subarray(at, at + BYTES_PER_TURN);
    }
  return null;
}

/** A stream to use in the socket's place. What is written to it is not held back. */
export function paced(socket: Socket): Duplex {
  const pieces = piecesOf(socket);
  const stream: Duplex = new Duplex({
    readableHighWaterMark: BYTES_PER_TURN,
    read: () =>
      void pieces.next().then(
        ({ value }) => stream.push(value),
        () => stream.destroy(),
      ),
    write: (chunk: Buffer, _, done) => socket.write(chunk, done),
    final: (done) => socket.end(done),
    destroy: (_, done) => (socket.destroy(), done()),
  });
  socket.on('error', () => undefined).on('close', () => socket.readableEnded || stream.destroy());
  return stream.on('error', () => undefined);
}
