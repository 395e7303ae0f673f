// An HTTP proxy, which asks its rules about every connection and every request that it can see.
import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { createServer as createListener, type AddressInfo, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { readTarget, type Target } from '../../../../engine/confinement/addresses.ts';
import type { PlainRequest } from '../../../../engine/confinement/hosts.ts';
import { readAddress } from '../../../../engine/effects/urls.ts';
import { UNKNOWN_PART } from '../../../../engine/safeguards/plain-effect.ts';
import { logError } from '../../../system/log.ts';
import { paced } from './paced.ts';
import { Refused } from './refused.ts';
import { connectBy, connectDirectly, type Route } from './route.ts';
import { requestThrough } from './upstream.ts';

export interface Attempt {
  target: Target;
  /** Absent for a connection whose contents cannot be seen. */
  request?: PlainRequest;
  /** The program took no notice of the proxy variables, so it would take none of the shell's own. */
  isDirect: boolean;
}

export interface ProxyRules {
  /** Whether a connection may carry anything at all. Otherwise it must be TLS or plain HTTP. */
  allowsAnything(target: Target): boolean;
  /** It throws `Refused` for what is not allowed. */
  route(attempt: Attempt): Promise<Route>;
}

/** Each leads where its own command may go, so no other confined command may reach it. */
export const proxyPorts = new Set<number>();

const MOST_CONNECTIONS = 512;
const MOST_UNANSWERED = 32;
const TLS_HANDSHAKE = 0x16;
const FOR_ONE_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;
const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?$/;
const CLIMBS = /^[^?]*\/(?:\.|%2e){2}(?:[/?]|$)/i;
const NOT_UNDERSTOOD = 'The sandbox refused a request whose address it cannot read.';

const passedOn = (headers: IncomingHttpHeaders | NodeJS.Dict<string[]>) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !FOR_ONE_HOP.test(name)));

function plainRequestOf({ method = '', headers }: IncomingMessage, path: string): PlainRequest {
  const address = readAddress(`http://host${path}`);
  if (!('contact' in address)) throw new Refused(NOT_UNDERSTOOD);
  const override = Object.keys(headers).find((name) => METHOD_OVERRIDE.test(name));
  const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0;
  const meant = override ? String(headers[override]).toUpperCase().slice(0, 20) : method;
  return {
    method: hasBody && /^(?:GET|HEAD)$/.test(meant) ? `${meant}+BODY` : meant,
    // Servers differ in how they read such a path, so a rule for one folder must not cover it.
    path: (address.doubt || CLIMBS.test(path) ? `/${UNKNOWN_PART}` : '') + address.contact.path,
    query: address.contact.query,
  };
}

/** A target that cannot be reached gets no answer in its place, since `curl` would take any answer for a success. */
function endWith(socket: Duplex, error: unknown): void {
  if (!socket.writable || !(error instanceof Refused)) return void socket.destroy();
  const body = `Countersign: ${error.message}\n`;
  const headers = `Connection: close\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: ${Buffer.byteLength(body)}`;
  socket.end(`HTTP/1.1 403 Forbidden\r\n${headers}\r\n\r\n${body}`, () => socket.destroy());
}

interface Connection {
  /** Aborted when the program's side closes. */
  signal: AbortSignal;
  unanswered: number;
  /** What it is being used for. */
  attempt?: Attempt;
  /** Set once every request on it can only be for one target. */
  fixed?: Attempt;
}

export class HttpProxy {
  readonly #rules: ProxyRules;
  readonly #connections = new Map<Duplex, Connection>();
  readonly #server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false });

  constructor(rules: ProxyRules) {
    this.#rules = rules;
    this.#server.on('request', (request, response) => {
      const connection = this.#connections.get(request.socket);
      if (!connection || ++connection.unanswered > MOST_UNANSWERED) return void request.socket.destroy();
      // Requests that are sent without waiting take their turn, so that one connection cannot open thousands.
      const relay = (): void =>
        void this.#relay(connection, request, response).then(() => connection.unanswered--);
      if (response.socket) relay();
      else response.once('socket', relay);
    });
    this.#server.on('connect', ({ url = '' }: IncomingMessage, socket, head) => {
      const target = this.#connections.get(socket)?.fixed ? undefined : readTarget(url, 443);
      socket.unshift(head);
      if (target) void this.#tunnel(socket, { target, isDirect: false });
      else endWith(socket, new Refused(NOT_UNDERSTOOD));
    });
  }

  /** Takes connections on a free port of loopback. */
  async listen(): Promise<{ port: number; close(): void }> {
    const server = createListener({ allowHalfOpen: true, noDelay: true }, (socket) => this.accept(socket));
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    const { port } = server.on('error', logError).address() as AddressInfo;
    proxyPorts.add(port);
    const close = (): void => {
      server.close();
      proxyPorts.delete(port);
      this.endConnections(() => true);
    };
    return { port, close };
  }

  /** With `target`, the program believes that it has connected to that target itself. */
  accept(arrived: Socket, target?: Target): void {
    if (this.#connections.size >= MOST_CONNECTIONS) return void arrived.destroy();
    const socket = paced(arrived);
    const closing = new AbortController();
    this.#connections.set(socket, { signal: closing.signal, unanswered: 0 });
    socket.on('close', () => {
      this.#connections.delete(socket);
      closing.abort();
    });
    if (target) void this.#tunnel(socket, { target, isDirect: true });
    else this.#server.emit('connection', socket);
  }

  endConnections(isEnded: (attempt: Attempt | undefined) => boolean): void {
    for (const [socket, { attempt }] of this.#connections) if (isEnded(attempt)) socket.destroy();
  }

  async #tunnel(socket: Duplex, attempt: Attempt): Promise<void> {
    const connection = this.#connections.get(socket);
    if (!connection) return;
    const { target, isDirect } = attempt;
    let isOpen = false;
    const open = (): void => {
      if (!isDirect && !isOpen) socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      isOpen = true;
    };
    try {
      connection.attempt = attempt;
      const route = await this.#rules.route(attempt);
      if (!this.#rules.allowsAnything(target)) {
        open();
        if (!(await startsTls(socket, connection.signal))) {
          connection.fixed = attempt;
          return void this.#server.emit('connection', socket);
        }
      }
      const far = await connectBy(route, target, connection.signal);
      open();
      // An error on one side must not lose what the other side has still to read.
      far.on('error', () => undefined).on('close', () => socket.end(() => socket.destroy()));
      socket.on('close', () => far.destroy());
      socket.pipe(far).pipe(socket);
    } catch (error) {
      endWith(socket, error);
    }
  }

  async #relay(connection: Connection, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { fixed, signal } = connection;
    const [, authority = '', rest = ''] = /^(?:http:\/\/([^/?]*))?(.*)$/is.exec(incoming.url ?? '') ?? [];
    const target = fixed?.target ?? readTarget(authority, 80);
    const path = rest.replace(/^(?=\?|$)/, '/');
    try {
      if (!target || !path.startsWith('/') || path.includes('#')) throw new Refused(NOT_UNDERSTOOD);
      connection.attempt = {
        target,
        request: plainRequestOf(incoming, path),
        isDirect: fixed?.isDirect ?? false,
      };
      const route = await this.#rules.route(connection.attempt);
      const host = hostHeader(incoming, target);
      const options = { method: incoming.method, headers: { ...passedOn(incoming.headers), host }, signal };
      const outgoing = route.upstream
        ? requestThrough(route.upstream, { ...options, path: `http://${target.name}:${target.port}${path}` })
        : httpRequest({
            ...options,
            path,
            createConnection: () => connectDirectly(route, target.port, signal),
          });
      incoming.pipe(outgoing.on('error', () => undefined));
      const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, passedOn(answer.headersDistinct));
      await pipeline(answer, response).finally(() => outgoing.destroy());
    } catch (error) {
      if (response.headersSent) incoming.socket.destroy();
      else endWith(incoming.socket, error);
    }
  }
}

/** One server may hold many hosts, so the header must name the one that was allowed. */
function hostHeader({ headers: { host = '' } }: IncomingMessage, { name, port }: Target): string {
  if (readTarget(host, port)?.name === name) return host;
  return port === 80 ? name : `${name}:${port}`;
}

/** It leaves what it has looked at to be read again. */
async function startsTls(socket: Duplex, signal: AbortSignal): Promise<boolean> {
  if (socket.readableLength === 0) await once(socket, 'readable', { signal });
  const first = socket.read() as Buffer | null;
  if (!first) throw new Error('The program sent nothing.');
  socket.unshift(first);
  return first[0] === TLS_HANDSHAKE;
}
