// Answers DNS questions over TCP (RFC 1035), for the programs that look a name up in place of asking the proxy.
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { paced } from '../../network/paced.ts';

/** Gives the name's IPv4 address, or undefined if there is no such name. */
type AddressOf = (name: string) => Promise<string | undefined>;

const HEADER_LENGTH = 12;
const IPV4_QUESTION = 1;
/** An answer, from a server that does the whole lookup. */
const [FOUND, NO_SUCH_NAME] = [0x8180, 0x8183];
/** The question's own name, the type and class of an IPv4 address, no time to keep it, and its length. */
const BEFORE_ADDRESS = Buffer.from('c00c' + '00010001' + '00000000' + '0004', 'hex');

/** It throws if the message is cut short. */
async function answerTo(message: Buffer, addressOf: AddressOf): Promise<Buffer> {
  const labels: string[] = [];
  let at = HEADER_LENGTH;
  for (let length; (length = message.readUInt8(at++)) > 0; at += length)
    labels.push(message.toString('latin1', at, at + length));
  const wantsIpv4 = message.readUInt16BE(at) === IPV4_QUESTION;
  const address = await addressOf(labels.join('.'));
  const record = address && wantsIpv4 ? [BEFORE_ADDRESS, Buffer.from(address.split('.').map(Number))] : [];
  const body = Buffer.concat([message.subarray(HEADER_LENGTH, at + 4), ...record]);
  const start = [HEADER_LENGTH + body.length, message.readUInt16BE(0), address ? FOUND : NO_SUCH_NAME];
  const counts = [1, record.length > 0 ? 1 : 0, 0, 0];
  return Buffer.concat([
    Buffer.from([...start, ...counts].flatMap((word) => [word >> 8, word & 0xff])),
    body,
  ]);
}

export function serveNames(socket: Socket, addressOf: AddressOf): void {
  async function* answers(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let unread = Buffer.alloc(0);
    for await (const chunk of chunks) {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 2 && unread.length >= 2 + unread.readUInt16BE(0)) {
        const end = 2 + unread.readUInt16BE(0);
        yield await answerTo(unread.subarray(2, end), addressOf);
        unread = unread.subarray(end);
      }
    }
  }
  const stream = paced(socket);
  pipeline(stream, answers, stream).catch(() => stream.destroy());
}
