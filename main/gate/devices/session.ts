// One computer's connection. Its key, which TLS has checked, says who it is. No header or token counts here.
import type { IncomingHttpHeaders, ServerHttp2Session, ServerHttp2Stream } from 'node:http2';
import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import { SECOND } from '../../../engine/durations.ts';
import { parseObject } from '../../../engine/json.ts';
import type { Device } from '../../protocol/caller.ts';
import type { CommandName, GateClient } from '../../protocol/client.ts';
import { failureOf, Refusal } from '../../protocol/errors.ts';
import { parseInput } from '../../protocol/input.ts';
import { DEVICE_PROTOCOL, pairingRequest } from '../../protocol/pairing.ts';
import type { Reply } from '../../protocol/window.ts';
import type { Clock } from '../../system/clock.ts';
import { endWhenSilent } from '../../system/keep-alive.ts';
import { APP_VERSION } from '../../system/paths.ts';
import { peerPin } from '../../system/tls-identity.ts';
import { LONGEST_BACKLOG, type EventLog } from '../event-log.ts';
import type { Events } from '../events.ts';
import type { Keychain } from '../secrets/keychain.ts';
import type { Store } from '../store/store.ts';
import { asDevice, type PairedDevices } from './paired.ts';

/** What the devices' port needs of the service that it is part of. */
export interface SessionOwner {
  /** These are made anew with the store. */
  readonly core: {
    pairedDevices: PairedDevices;
    store: Store;
    keychain: Keychain;
    clock: Clock;
    events: Events;
  };
  readonly reopening: Promise<unknown> | undefined;
  readonly events: EventLog;
  connect(device: Device): GateClient;
}

/** A computer that is not paired may stay only long enough to pair. */
const STRANGERS_STAY = 10 * SECOND;
const LARGEST_BODY = { paired: 64 * 2 ** 20, stranger: 1024 };
const NOT_PAIRED = 'This computer is not paired with that gate. It may have been revoked.';
const BAD_CODE = 'That link has been used, replaced by a newer one, or is over ten minutes old.';
const NO_ROUTE = `That gate runs Countersign ${APP_VERSION}, which does not know this request.`;

/** HTTP/2 itself resets a stream that is longer than it said. */
async function readJson(stream: ServerHttp2Stream, headers: IncomingHttpHeaders, most: number) {
  if (!(Number(headers['content-length']) <= most))
    throw new Refusal('too_large', `A request must give its length, of up to ${most} bytes.`);
  const body = parseObject(await text(stream.iterator({ destroyOnReturn: false })));
  if (!body) throw new Refusal('invalid_input', 'The body is not a JSON object.');
  return body;
}

/** Of what the computer missed, it is sent only the notices. `missed` then has it read the rest afresh. */
function streamEvents(events: EventLog, stream: ServerHttp2Stream, after: string | null): void {
  let isCatchingUp = true;
  stream.respond({ ':status': 200, 'content-type': 'application/x-ndjson' });
  const unsubscribe = events.subscribe(
    (json, type) => {
      if (stream.writableLength > LONGEST_BACKLOG) stream.destroy();
      else if (!isCatchingUp || type === 'notice') stream.write(`${json}\n`);
    },
    after === null ? undefined : Number(after),
  );
  isCatchingUp = false;
  stream.once('close', unsubscribe).write(`${events.missedEvent()}\n`);
}

function reply(stream: ServerHttp2Stream, status: number, value: Reply): void {
  if (stream.destroyed || stream.closed || stream.headersSent) return;
  stream.respond({ ':status': status, 'content-type': 'application/json' });
  stream.end(JSON.stringify(value));
}

/** Returns the function that ends the session if its computer has been revoked. */
export function serveComputer(owner: SessionOwner, session: ServerHttp2Session): () => void {
  const pin = peerPin(session.socket as TLSSocket);
  const device = owner.core.pairedDevices.holderOf('computer', pin);
  const client = device && owner.connect(asDevice(device));

  async function pair(body: unknown): Promise<unknown> {
    const { code, name } = parseInput(pairingRequest, body);
    while (owner.reopening) await owner.reopening;
    const paired = pin && owner.core.pairedDevices.accept('computer', code, { name, key: pin });
    if (!paired) throw new Refusal('invalid_link', BAD_CODE);
    return { deviceId: paired.id, gateName: hostname() };
  }

  async function answer(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<unknown> {
    const [path = '', query] = String(headers[':path']).split('?');
    const [, version, route, name = ''] = path.split('/');
    const request = version === DEVICE_PROTOCOL && `${headers[':method']} ${route}`;
    if (!client) {
      if (request !== 'POST pair') throw new Refusal('forbidden', NOT_PAIRED);
      return pair(await readJson(stream, headers, LARGEST_BODY.stranger));
    }
    if (request === 'GET events')
      return streamEvents(owner.events, stream, new URLSearchParams(query).get('after'));
    if (request !== 'POST commands') throw new Refusal('version_mismatch', NO_ROUTE);
    return client.invoke(
      name as CommandName,
      (await readJson(stream, headers, LARGEST_BODY.paired)) as never,
    );
  }

  // A connection that breaks is the usual way for one to end, and `close` follows.
  session.on('error', () => undefined);
  session.on('stream', (stream, headers) => {
    stream.on('error', () => undefined);
    answer(stream, headers).then(
      (output) => reply(stream, 200, { output }),
      (error: unknown) => reply(stream, client ? 409 : 403, { failure: failureOf(error) }),
    );
  });
  if (!client) {
    setTimeout(() => session.destroy(), STRANGERS_STAY).unref();
    return () => undefined;
  }
  endWhenSilent(session);
  session.once('close', client.disconnect);
  return () => void (owner.core.pairedDevices.has(device.id) || session.destroy());
}
