// The proxy that the agent's own shell uses, if it has one. The gate's proxy goes through it.
import { once } from 'node:events';
import {
  request as httpRequest,
  type ClientRequest,
  type IncomingMessage,
  type RequestOptions,
} from 'node:http';
import { request as httpsRequest } from 'node:https';
import { BlockList, isIPv4, type Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { LOCALHOST, type Target } from '../../../../engine/confinement/addresses.ts';
import type { Variables } from '../../../../engine/effects/effects.ts';
import { HAS_SCHEME } from '../../../../engine/effects/urls.ts';
import { hostMatches } from '../../../../engine/safeguards/host-pattern.ts';
import { Refused } from './refused.ts';

/** `entry` is one of the list in `no_proxy`. */
function isExcepted(entry: string, { name, port }: Target): boolean {
  const [start = '', length] = entry.split('/');
  if (length === undefined) return hostMatches(entry.replace(/^\*?\./, ''), `${name}:${port}`);
  if (!isIPv4(start) || !isIPv4(name) || !(Number(length) <= 32)) return false;
  const range = new BlockList();
  range.addSubnet(start, Number(length));
  return range.check(name);
}

/** It throws for a proxy that cannot be used, so that nothing goes around it. The error never holds its address. */
export function upstreamFor(variables: Variables, target: Target, isPlainHttp: boolean): URL | undefined {
  const read = (name: string): string => variables[name] || variables[name.toUpperCase()] || '';
  const written = read(isPlainHttp || target.port === 80 ? 'http_proxy' : 'https_proxy') || read('all_proxy');
  const exceptions = read('no_proxy').match(/[^\s,]+/g) ?? [];
  if (!written || target.name === LOCALHOST || exceptions.some((entry) => isExcepted(entry, target)))
    return undefined;
  const url = URL.parse(HAS_SCHEME.test(written) ? written : `http://${written}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Refused("The shell's own proxy is not an HTTP or HTTPS proxy, so the sandbox cannot use it.");
}

export function requestThrough(upstream: URL, options: RequestOptions & { headers: object }): ClientRequest {
  const { auth, hostname, port } = urlToHttpOptions(upstream);
  const signIn = auth && { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` };
  const headers = { ...options.headers, ...signIn };
  const all = { ...options, hostname, port, headers, agent: false };
  // Node would otherwise expect the certificate of the host that the request is for.
  return upstream.protocol === 'https:'
    ? httpsRequest({ ...all, servername: hostname ?? '' })
    : httpRequest(all);
}

export async function tunnelThrough(
  upstream: URL,
  { name, port }: Target,
  signal: AbortSignal,
): Promise<Socket> {
  const host = `${name}:${port}`;
  const request = requestThrough(upstream, {
    method: 'CONNECT',
    path: host,
    headers: { host },
    signal,
  }).end();
  const [{ statusCode }, socket, head] = (await once(request, 'connect')) as [
    IncomingMessage,
    Socket,
    Buffer,
  ];
  socket.unshift(head);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Refused(`The shell's own proxy answered ${statusCode}.`);
}
