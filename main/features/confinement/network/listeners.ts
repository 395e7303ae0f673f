// The ports that can be reached on loopback, as the kernel lists them.
import { open } from 'node:fs/promises';

/** A socket that listens on 127.0.0.1, ::1 or every address. The kernel writes each 32 bits in the processor's order. */
const LISTENING = /^ *\d+: (?:0+|0100007F|0{24}01000000|0{16}FFFF00000100007F):(\w{4}) \w+:0000 0A /gm;
const CONNECTED = /^ *\d+: \S+ \S+ (?!0A)\w\w /m;
const FEW_LINES = 512;

/**
 * With `wanted`, it may stop once it has found those. `processFolder` is that in /proc of any process in the network.
 * The listeners come first, and the kernel takes milliseconds to go through the rest, so as little as possible is read.
 */
export async function listeningPorts(wanted?: number[], processFolder = '/proc/self'): Promise<Set<number>> {
  const ports = new Set<number>();
  const isDone = (): boolean => wanted?.every((port) => ports.has(port)) ?? false;
  for (const name of ['tcp', 'tcp6']) {
    const file = isDone() ? undefined : await open(`${processFolder}/net/${name}`).catch(() => undefined);
    try {
      for (let unread = ''; file && !isDone(); unread = unread.slice(unread.lastIndexOf('\n') + 1)) {
        const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(FEW_LINES) });
        unread += buffer.toString('latin1', 0, bytesRead);
        for (const [, port = ''] of unread.matchAll(LISTENING)) ports.add(parseInt(port, 16));
        if (bytesRead < FEW_LINES || CONNECTED.test(unread)) break;
      }
    } finally {
      await file?.close();
    }
  }
  return ports;
}
