// Brings the connections to one port inside a session to the gate.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { logError } from '../../../../system/log.ts';
import type { LinuxSession } from '../session.ts';
import { startSocat, type Socat } from './socat.ts';

export type Forward = Pick<Socat, 'stop' | 'stopped'>;

/** Further connections wait their turn. */
const MOST_CONNECTIONS = 128;
/** Otherwise socat gives an answer half a second once the other side has finished sending. */
const HALF_OPEN_SECONDS = '3600';

/**
 * Resolves once `address:port` accepts connections inside the session, and rejects if it is taken. Any process of the
 * session can connect. The handler must end or destroy each socket. The forward lasts until it is stopped, or the
 * session ends.
 */
export async function forwardPort(
  session: LinuxSession,
  port: number,
  onConnection: (socket: Socket) => void,
  address = '127.0.0.1',
): Promise<Forward> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    // A command that is killed resets its connections, which is no failure of the gate's.
    onConnection(socket.on('error', () => undefined).on('close', () => sockets.delete(socket)));
  });
  const name = `${randomUUID()}.sock`;
  // A socket's path may have only 108 bytes, which a data folder's own can exceed.
  const folder = openSync(session.folder, 'r');
  const close = (): void => {
    server.close(() => closeSync(folder));
    for (const socket of sockets) socket.destroy();
  };
  try {
    await once(server.listen(`/proc/self/fd/${folder}/${name}`).unref(), 'listening');
    server.on('error', logError);
    const listener = `TCP4-LISTEN:${port},bind=${address},reuseaddr,nodelay,fork,backlog=1024,max-children=${MOST_CONNECTIONS}`;
    const socat = await startSocat(session, [
      '-b65536',
      '-t',
      HALF_OPEN_SECONDS,
      listener,
      `UNIX-CONNECT:${name}`,
    ]);
    return { stop: socat.stop, stopped: socat.stopped.then(close) };
  } catch (error) {
    close();
    throw error;
  }
}
