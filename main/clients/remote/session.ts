// One connection to a gate on another machine. Nothing is sent until the gate has proved that it holds the pinned key.
import { once } from 'node:events';
import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { json } from 'node:stream/consumers';
import { messageOf, Refusal, refusalOf } from '../../protocol/errors.ts';
import { addressText, DEVICE_PROTOCOL, isLoopback, type Address } from '../../protocol/pairing.ts';
import { SECOND } from '../../protocol/text.ts';
import type { Reply } from '../../protocol/window.ts';
import { endWhenSilent } from '../../system/keep-alive.ts';
import { peerPin, PINNED_TLS, type TlsIdentity } from '../../system/tls-identity.ts';

/** What this computer keeps in its secrets for one gate. */
export interface Credentials {
  identity: TlsIdentity;
  gatePin: string;
}

const CONNECT_PATIENCE = 8 * SECOND;
const BROKEN = 'The connection broke, so that may not have arrived.';

function whyUnreachable(address: Address, error: unknown): string {
  const where = addressText(address);
  const { code = '', name } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED')
    return `Nothing listens at ${where}. Is the ${isLoopback(address.host) ? 'SSH tunnel open' : 'gate running'}?`;
  // A tunnel takes the connection, and closes it when nothing listens at its far end.
  if (code === 'ECONNRESET') return `${where} closed the connection. Is the gate running?`;
  if (name === 'AbortError' || /TIMEDOUT|UNREACH/.test(code)) return `${where} does not answer.`;
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return `The name ${address.host} is not known here.`;
  return /SSL|EPROTO/.test(code)
    ? `What listens at ${where} is not a gate's port for devices.`
    : messageOf(error);
}

export async function openSession(
  address: Address,
  { identity, gatePin }: Credentials,
): Promise<ClientHttp2Session> {
  // Loaded here, so that a tray with no paired gate does not carry them.
  const [tls, http2] = await Promise.all([import('node:tls'), import('node:http2')]);
  const socket = tls.connect({ ...address, ...identity, ...PINNED_TLS, ALPNProtocols: ['h2'] });
  socket.on('error', () => undefined);
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(CONNECT_PATIENCE) });
  } catch (error) {
    socket.destroy();
    throw new Refusal('unreachable', whyUnreachable(address, error));
  }
  if (peerPin(socket) !== gatePin) {
    socket.destroy();
    const message = `What answers at ${addressText(address)} has another key than that gate, so nothing was sent to it.`;
    throw new Refusal('invalid_key', message);
  }
  const session = http2.connect('https://countersign', {
    createConnection: () => socket,
    maxSessionMemory: 256,
  });
  // Every way in which it fails ends in `close`.
  session.on('error', () => undefined);
  endWhenSilent(session);
  return session;
}

/** Resolves once the gate has begun to answer. A refusal of the gate's keeps its code. */
export async function openStream(
  session: ClientHttp2Session,
  path: string,
  body?: unknown,
): Promise<ClientHttp2Stream> {
  const payload = body === undefined ? undefined : Buffer.from(JSON.stringify(body));
  const headers = payload ? { ':method': 'POST', 'content-length': payload.length } : {};
  let failure;
  try {
    const stream = session.request({ ':path': `/${DEVICE_PROTOCOL}/${path}`, ...headers });
    if (payload) stream.end(payload);
    const status = await new Promise((resolve, reject) =>
      stream
        .on('response', (answer) => resolve(answer[':status']))
        .on('error', reject)
        .on('close', reject),
    );
    if (status === 200) return stream;
    failure = refusalOf(((await json(stream)) as Extract<Reply, { failure: unknown }>).failure);
  } catch {
    throw new Refusal('unreachable', BROKEN);
  }
  throw failure;
}

export async function ask(session: ClientHttp2Session, path: string, body: unknown): Promise<unknown> {
  const reply = await json(await openStream(session, path, body)).catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Refusal('unreachable', BROKEN);
  });
  return (reply as { output?: unknown }).output;
}
