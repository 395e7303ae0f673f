// A connection whose other end has shown that it is the gate, before any token is sent over it.
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { parseObject } from '../../protocol/call.ts';
import { Refusal } from '../../protocol/errors.ts';
import { holderOf, proofOf } from '../../system/gate-proof.ts';

const LONGEST_PROOF = 1000;

/** `isTunnel`: the gate sees another peer than this process, so the connection itself cannot be checked. */
export async function provenSocket(
  url: string,
  token: string,
  { isTunnel, signal }: { isTunnel: boolean; signal?: AbortSignal },
): Promise<Socket> {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 80), noDelay: true });
  try {
    const [tokenHash, nonce] = [hash('sha256', token), randomUUID()];
    const asking = request(`${url}/v1/proof?holder=${holderOf(tokenHash)}&nonce=${nonce}`, {
      createConnection: () => socket,
      headers: { Connection: 'keep-alive' },
      signal,
    }).end();
    const [response] = (await once(asking, 'response')) as [IncomingMessage];
    // Nothing else in an unproven answer is believed or shown, and a refusal gains a stranger nothing.
    if (response.statusCode === 401) throw new Refusal('no_badge', 'This badge is not valid.');
    const isShort = Number(response.headers['content-length']) < LONGEST_PROOF;
    const { proof, peer } = (isShort && parseObject(await text(response))) || {};
    const expected = isTunnel ? String(peer) : `${socket.localAddress}:${socket.localPort}`;
    if (proof === proofOf(tokenHash, nonce, expected)) return socket;
    throw new Refusal('not_running', 'Countersign is not running, and another program has its port.');
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
