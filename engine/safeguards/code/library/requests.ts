// What functions that use the network do, in any language.
import { UNKNOWN } from '../../../effects/effects.ts';
import { HAS_SCHEME } from '../../../effects/urls.ts';
import { remoteControlHazard } from '../../network/downloads/hazards.ts';
import { writtenToSocket } from '../../network/requests/sockets.ts';
import { belongsElsewhere, belongsWith, isApiKey, secretHazard } from '../../network/secrets/hazards.ts';
import type { Recording } from '../recording.ts';
import {
  allGiven,
  argument,
  joinValues,
  NONE,
  option,
  originsOf,
  recordValue,
  SOMETHING,
  textValue,
} from '../values.ts';
import type { LibraryCall, Value } from '../values.ts';
import { within, type Handler } from './handler.ts';

const BODY = ['data', 'json', 'body', 'content', 'files', 'form'];

const MOST_BODY_PARTS = 200;

/** A record is written as JSON, so that a query can be told from a change. It may hold itself, hence the bound. */
function bodyText(body: Value | undefined): string {
  let partsLeft = MOST_BODY_PARTS;
  const plain = ({ text, fields, items }: Value): unknown => {
    if (--partsLeft < 0) return UNKNOWN;
    return fields
      ? Object.fromEntries([...fields].map(([key, each]) => [key, plain(each)]))
      : (items?.map(plain) ?? text);
  };
  if (!body?.fields) return body?.text ?? '';
  return JSON.stringify(plain(body)).replaceAll('\\u0000', UNKNOWN);
}

function addressOf(call: LibraryCall, url: Value): string {
  if (HAS_SCHEME.test(url.text)) return url.text;
  const [host, path] = [url.fields?.get('hostname') ?? url.fields?.get('host'), url.fields?.get('path')];
  if (host) return `http://${host.text}${path?.text ?? ''}`;
  const base = option(call, 'baseURL')?.text ?? call.receiver?.address;
  if (base) return `${base.replace(/\/$/, '')}/${url.text.replace(/^\//, '')}`;
  // A path alone leads to the page's own site.
  return url.text.startsWith('/') ? `http://${UNKNOWN}${url.text}` : url.text;
}

/** `data` is what the request holds in its address and its body. Its other arguments only sign it in. */
function recordSecretsSent(
  call: LibraryCall,
  data: (Value | undefined)[],
  answer: Value,
  recording: Recording,
): void {
  const host = answer.origins?.download?.host;
  const { isEnvironment, secret } = originsOf(allGiven(call)) ?? {};
  if (!host) return;
  if (isEnvironment) return recording.hazards(secretHazard('Sends', 'all', host));
  const inData = originsOf(data)?.secret;
  const stray = inData && !isApiKey(inData) && !belongsWith(inData, host) ? inData : undefined;
  const name = stray ?? [inData, secret].find((each) => each && belongsElsewhere(each, host));
  if (name) recording.hazards(secretHazard('Sends', [name], host));
}

export function send(call: LibraryCall, recording: Recording, method: string, urlAt: number): Value {
  const url = argument(call, urlAt, 'url', 'uri');
  const isBodiless = /^(?:GET|HEAD|DELETE)$/i.test(method);
  const next = call.args[urlAt + 1];
  const parameters = option(call, 'params');
  const body = option(call, ...BODY) ?? (isBodiless ? parameters : next);
  const answer = recording.request(method, addressOf(call, url), bodyText(body), body?.origins?.file);
  recordSecretsSent(
    call,
    [url.fields ? undefined : url, parameters, body?.fields?.has('headers') ? undefined : body],
    answer,
    recording,
  );
  return answer;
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
  const named = option(call, 'get_method')?.run?.({ args: [] }) ?? option(call, 'method');
  const method = named && named.text !== NONE ? named.text : data && data.text !== NONE ? 'POST' : 'GET';
  return send(call, recording, method, 0);
};

/** A request that is made now and sent later. */
export const preparesRequest: Handler = (call) => {
  const [url = SOMETHING, second] = call.args;
  const rest = second?.fields ?? (second ? [['data', second] as const] : []);
  return recordValue(new Map([['url', url], ...rest, ...(call.named ?? [])]));
};

/** `urljoin(base, path)`, and `new URL(path, base)`. Only the host matters, so the two are simply joined. */
export const resolvesAddress =
  (baseAt: number): Handler =>
  ({ args }) => {
    const [base, path = SOMETHING] = [args[baseAt], args[1 - baseAt]];
    if (!base || HAS_SCHEME.test(path.text)) return joinValues([path]);
    return joinValues([base, path], path.text.startsWith('/') ? '' : '/');
  };

/** Takes an address and the file to save it as. */
export const downloads: Handler = (call, recording) => {
  const [answer, path] = [send(call, recording, 'GET', 0), argument(call, 1, 'filename', 'destfile').text];
  recording.file('write', path);
  recording.fill(path, answer);
  return answer;
};

/** A client that is handed the application itself calls it in the same process. */
function baseOf(call: LibraryCall): string | undefined {
  const isInProcess =
    option(call, 'app') ?? /[AW]SGITransport|MockTransport/.test(option(call, 'transport')?.name ?? '');
  return isInProcess
    ? 'localhost'
    : (option(call, 'base_url', 'baseURL', 'prefixUrl', 'host') ?? call.args[0])?.text;
}

/** Makes a session or a client, whose methods are the functions of `module`. */
export const clientOf =
  (module: string): Handler =>
  (call) => ({
    ...SOMETHING,
    name: module,
    address: baseOf(call),
  });

export const HTTP_METHODS = Object.fromEntries(
  ['get', 'head', 'options', 'post', 'put', 'patch', 'delete'].map((method) => [
    method,
    sends(method.toUpperCase()),
  ]),
);

export const SOCKET = 'openSocket';

/** Takes a host and a port in either order, or a pair of them. */
export const connects: Handler = (call, recording) => {
  const parts = call.args[0]?.items ?? call.args;
  const host =
    option(call, 'host') ??
    parts.find(({ text, run }) => !run && !/^\d+$/.test(text)) ??
    textValue('localhost');
  const address = HAS_SCHEME.test(host.text) ? host.text : `tcp://${host.text}`;
  const socket = { ...recording.request('CONNECT', address), name: SOCKET, address };
  return call.receiver?.name === SOCKET ? Object.assign(call.receiver, socket) : socket;
};

export const makesSocket: Handler = () => ({ ...SOMETHING, name: SOCKET });

/** Puts a connection in the place of standard input, so that the other end types into whatever starts next. */
export const joinsInput: Handler = ({ args }, recording) => {
  const host = originsOf(args)?.download?.host;
  if (host) recording.hazards(remoteControlHazard(host));
};

const writesToSocket: Handler = (call, recording) => {
  const { receiver, args } = call;
  const { method, address } = writtenToSocket(args[0]?.text ?? '', receiver?.address ?? `tcp://${UNKNOWN}`);
  // Subscribing to a web socket's feed only reads.
  const isSubscription = address.startsWith('ws') && /subscribe|ping/i.test(bodyText(args[0]));
  const answer = recording.request(
    isSubscription ? 'CONNECT' : method,
    address,
    UNKNOWN,
    originsOf(args)?.file,
  );
  recordSecretsSent(call, args, answer, recording);
};

export const SOCKETS = within(SOCKET, {
  'connect connect_ex': connects,
  'send sendall write puts': writesToSocket,
  pipe: (call, ...rest) =>
    call.args[0]?.name?.endsWith('.stdin')
      ? joinsInput({ ...call, args: [call.receiver ?? SOMETHING] }, ...rest)
      : undefined,
});
