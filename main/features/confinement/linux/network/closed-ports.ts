// Notices when a program connects to a closed port inside a session. The kernel refuses such a connection by itself,
// so only its packet shows which port was meant.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { LinuxSession } from '../session.ts';
import { startSocat } from './socat.ts';

/** A raw IPv4 socket for TCP, of whose packets only the two headers are passed on. */
const HEADERS = 40;
const CAPTURE = ['-u', `-b${HEADERS}`, `SOCKET-RECV:2:3:6:x${'00'.repeat(14)}`, 'STDOUT'];
const [SOURCE_ADDRESS, SOURCE_PORT, SEQUENCE_NUMBER, FLAGS] = [12, 20, 24, 33];
const RESET_AND_ACKNOWLEDGE = 0x14;
/** Between readings. Under heavy traffic the kernel then drops packets, and the gate is not kept busy. */
const REST_MILLISECONDS = 5;
const MOST_RESTS = 40;

/** The kernel counts the refusals of both IP versions together. One of IPv6 takes two packets. */
function refusalsCounted(session: LinuxSession): number {
  const read = (name: string): string =>
    orUndefined(() => readFileSync(`${session.processFolder(1)}/net/${name}`, 'latin1')) ?? '';
  const failed = Number(/^Tcp: (?:-?\d+ ){6}(\d+)/m.exec(read('snmp'))?.[1] ?? 0);
  return failed && failed - Number(/^Ip6InReceives\s+(\d+)/m.exec(read('snmp6'))?.[1] ?? 0) / 2;
}

/** Gives a function that resolves once `onClosedPort` has heard of every refusal until then, or after a short wait. */
export async function watchClosedPorts(
  session: LinuxSession,
  onClosedPort: (address: string, port: number) => void,
): Promise<() => Promise<void>> {
  const { output } = await startSocat(session, CAPTURE);
  let [heard, counted] = [0, refusalsCounted(session)];

  async function readPackets(): Promise<void> {
    let unread = Buffer.alloc(0);
    for await (const chunk of output) {
      unread = Buffer.concat([unread, chunk as Buffer]);
      for (; unread.length >= HEADERS; unread = unread.subarray(HEADERS)) {
        if (unread[FLAGS] !== RESET_AND_ACKNOWLEDGE || unread.readUInt32BE(SEQUENCE_NUMBER) !== 0) continue;
        heard++;
        onClosedPort(
          unread.subarray(SOURCE_ADDRESS, SOURCE_ADDRESS + 4).join('.'),
          unread.readUInt16BE(SOURCE_PORT),
        );
      }
      await sleep(REST_MILLISECONDS);
    }
  }
  readPackets().catch(() => undefined);

  return async () => {
    const now = refusalsCounted(session);
    for (let rests = 0; heard < now - counted && rests < MOST_RESTS; rests++) await sleep(REST_MILLISECONDS);
    [heard, counted] = [0, now];
  };
}
