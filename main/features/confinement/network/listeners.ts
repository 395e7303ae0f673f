// The ports that can be reached on loopback, as the kernel lists them.
import { readFile } from 'node:fs/promises';

/** A socket that listens on 127.0.0.1, ::1 or every address. The kernel writes each 32 bits in the processor's order. */
const LISTENING = /^ *\d+: (?:0+|0100007F|0{24}01000000|0{16}FFFF00000100007F):(\w{4}) \w+:0000 0A /gm;

/** `processFolder` is that in /proc of any process in the network. */
export async function listeningPorts(processFolder = '/proc/self'): Promise<Set<number>> {
  const read = (name: string) => readFile(`${processFolder}/net/${name}`, 'latin1').catch(() => '');
  const tables = await Promise.all(['tcp', 'tcp6'].map(read));
  return new Set([...tables.join('').matchAll(LISTENING)].map(([, port = '']) => parseInt(port, 16)));
}
