// Which processes belong to a watched command, and which servers on loopback they are connected to. Only Linux says.
import { readdir, readFile, readlink } from 'node:fs/promises';

/** A connection to 127.0.0.1 or ::1 that is open, with its far port and its socket's inode. */
const CONNECTED =
  /^ *\d+: \w+:\w{4} (?:0100007F|0{24}01000000|0{16}FFFF00000100007F):(\w{4}) 01 (?:\S+ +){5}(\d+)/gm;

const read = (path: string): Promise<string> => readFile(path, 'latin1').catch(() => '');
const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Those that were started with `variable`, which is `NAME=VALUE`. */
export async function processesWith(variable: string): Promise<string[]> {
  const found: string[] = [];
  for (const id of (await list('/proc')).filter((name) => /^\d+$/.test(name)))
    if (`\0${await read(`/proc/${id}/environ`)}`.includes(`\0${variable}\0`)) found.push(id);
  return found;
}

/**
 * Gives a function that says which of `ports` the command's processes have newly connected to. It sees only the
 * connections that are open at that moment.
 */
export function loopbackSampler(variable: string, ports: Set<number>): () => Promise<number[]> {
  let seen = new Set<string>();
  return async () => {
    const tables = await Promise.all(['/proc/net/tcp', '/proc/net/tcp6'].map(read));
    const open = [...tables.join('').matchAll(CONNECTED)]
      .map(([, port = '', inode]) => ({ port: parseInt(port, 16), socket: `socket:[${inode}]` }))
      .filter(({ port }) => ports.has(port));
    const fresh = open.filter(({ socket }) => !seen.has(socket));
    seen = new Set(open.map(({ socket }) => socket));
    const held = new Set<string>();
    for (const id of fresh.length > 0 ? await processesWith(variable) : [])
      for (const file of await list(`/proc/${id}/fd`))
        held.add(await readlink(`/proc/${id}/fd/${file}`).catch(() => ''));
    return fresh.filter(({ socket }) => held.has(socket)).map(({ port }) => port);
  };
}
