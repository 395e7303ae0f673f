import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';

/** A port on loopback that leads wherever `connect` does, as that of `ssh -L` would. */
export async function startTunnel(connect: () => Socket) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    const ends = isCut ? [near] : [near, connect()];
    for (const socket of ends) {
      sockets.add(socket);
      const other = ends.find((each) => each !== socket);
      socket.on('data', (data) => isCut || other?.write(data)).on('error', () => undefined);
      socket.on('close', () => isCut || (sockets.delete(socket), other?.destroy()));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  return {
    port: (server.address() as AddressInfo).port,
    /** Nothing passes, and neither end is told, as when a laptop's lid is closed. */
    cut: () => void (isCut = true),
    mend() {
      isCut = false;
      dropAll();
    },
    close() {
      server.close();
      dropAll();
    },
  };
}
