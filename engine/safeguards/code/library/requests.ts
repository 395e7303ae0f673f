// What functions that use the network do, in any language.
import { UNKNOWN } from '../../../effects/effects.ts';
import { HAS_SCHEME } from '../../../effects/urls.ts';
import { shownHost } from '../../network/destination.ts';
import type { Recording } from '../recording.ts';
import {
  allGiven,
  argument,
  joinValues,
  option,
  originsOf,
  recordValue,
  SOMETHING,
  textValue,
} from '../values.ts';
import type { LibraryCall, Value } from '../values.ts';
import { within, type Handler } from './handler.ts';

const BODY = ['data', 'json', 'body', 'content', 'files', 'form'];

/** Enough of a body for a GraphQL query to be told from a mutation. */
function bodyText(body: Value | undefined): string {
  const query = body?.fields?.get('query');
  return query ? JSON.stringify({ query: query.text }).replaceAll('\\u0000', UNKNOWN) : (body?.text ?? '');
}

function addressOf(call: LibraryCall, url: Value): string {
  const host = option(call, 'hostname', 'host');
  if (host) return `http://${host.text}${option(call, 'path')?.text ?? ''}`;
  const base = option(call, 'baseURL')?.text ?? call.receiver?.address;
  if (HAS_SCHEME.test(url.text)) return url.text;
  if (base) return `${base.replace(/\/$/, '')}/${url.text.replace(/^\//, '')}`;
  // A path alone leads to the page's own site.
  return url.text.startsWith('/') ? `http://${UNKNOWN}${url.text}` : url.text;
}

function send(call: LibraryCall, recording: Recording, method: string, urlAt: number): Value {
  const url = argument(call, urlAt, 'url', 'uri');
  const next = call.args[urlAt + 1];
  const body = option(call, ...BODY) ?? (/^(?:GET|HEAD|DELETE)$/i.test(method) ? undefined : next);
  const isEnvironment = originsOf(allGiven(call))?.isEnvironment;
  return recording.request(method, addressOf(call, url), bodyText(body), {
    file: body?.origins?.file,
    isEnvironment,
  });
}

export const sends =
  (method: string): Handler =>
  (call, recording) =>
    send(call, recording, method, 0);

/** `request(method, url)`. */
export const sendsByMethod: Handler = (call, recording) =>
  send(call, recording, argument(call, 0, 'method').text, 1);

/** `fetch(url, { method })`, or an object that holds both. */
export const fetches: Handler = (call, recording) =>
  send(call, recording, option(call, 'method')?.text ?? 'GET', 0);

/** As `fetches`, but data with no method makes it a POST. */
export const opensAddress: Handler = (call, recording) => {
  const data = option(call, 'data') ?? call.args[1];
  const method = option(call, 'method')?.text ?? (data && data.text !== 'none' ? 'POST' : 'GET');
  return send(call, recording, method, 0);
};

/** A request that is made now and sent later. */
export const preparesRequest: Handler = (call) => {
  const [url = SOMETHING, second] = call.args;
  const rest = second?.fields ?? (second ? [['data', second] as const] : []);
  return recordValue(new Map([['url', url], ...rest, ...(call.named ?? [])]));
};

export const downloads: Handler = (call, recording) => {
  const [{ origins }, path] = [send(call, recording, 'GET', 0), argument(call, 1, 'filename').text];
  recording.file('write', path);
  recording.fill(path, origins);
  return { ...SOMETHING, origins };
};

/** Makes a session or a client, whose methods are the functions of `module`. */
export const clientOf =
  (module: string): Handler =>
  (call) => ({
    ...SOMETHING,
    name: module,
    address: (option(call, 'base_url', 'baseURL', 'prefixUrl') ?? call.args[0])?.text,
  });

export const HTTP_METHODS = Object.fromEntries(
  ['get', 'head', 'options', 'post', 'put', 'patch', 'delete'].map((method) => [
    method,
    sends(method.toUpperCase()),
  ]),
);

const SOCKET = 'openSocket';

/** Takes a host and a port in either order, or a pair of them. */
export const connects: Handler = (call, recording) => {
  const parts = call.args[0]?.items ?? call.args;
  const host =
    option(call, 'host') ??
    parts.find(({ text, run }) => !run && !/^\d+$/.test(text)) ??
    textValue('localhost');
  const address = joinValues([textValue('tcp://'), host]).text;
  const socket = { ...recording.request('CONNECT', address), name: SOCKET, address };
  return call.receiver?.name === SOCKET ? Object.assign(call.receiver, socket) : socket;
};

export const makesSocket: Handler = () => ({ ...SOMETHING, name: SOCKET });

/** Puts a connection in the place of standard input, so that the other end types into whatever starts next. */
export const handsOverInput: Handler = ({ args }, recording) => {
  const host = originsOf(args)?.host;
  if (host)
    recording.hazards({
      kind: 'runs_downloads',
      text: `Lets ${shownHost(host)} run commands on this machine`,
      subject: `shell for ${host}`,
    });
};

export const SOCKETS = within(SOCKET, {
  'connect connect_ex': connects,
  'send sendall write puts': ({ receiver, args }, recording) =>
    void recording.request('SEND', receiver?.address ?? `tcp://${UNKNOWN}`, UNKNOWN, originsOf(args)),
  pipe: (call, ...rest) =>
    call.args[0]?.name?.endsWith('.stdin')
      ? handsOverInput({ ...call, args: [call.receiver ?? SOMETHING] }, ...rest)
      : undefined,
});
