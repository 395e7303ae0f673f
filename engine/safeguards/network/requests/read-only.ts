// Whether a request changes anything. Its method usually says so, but some APIs read by POST and a few write by GET.
import { UNKNOWN } from '../../../effects/effects.ts';
import type { Destination } from '../destination.ts';

const READING_METHODS = new Set([
  'GET',
  'HEAD',
  'OPTIONS',
  'TRACE',
  'PROPFIND',
  'REPORT',
  'QUERY',
  'CONNECT',
]);
const READING_WORDS = new Set(
  'search msearch mget count list get describe lookup history info explain validate check health querybatch'.split(
    ' ',
  ),
);
const WRITING_WORDS = new Set(
  `send post delete remove create update set add put cancel trigger deploy publish purge reset save saved upload
  write drop destroy transfer pay submit`.split(/\s+/),
);

/** Telegram, Slack and deploy hooks act on a GET too. */
const ACTS_BY_GET = /[/.](?:send|post|delete)[A-Z][A-Za-z]{1,40}$|^\/deploy\/[^/]+$/;

/** The words of a procedure's name: `chat.postMessage` has `post` and `message`. */
const wordsOfProcedure = (name: string): string[] =>
  (name.slice(name.lastIndexOf('.') + 1).match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );

const lastPart = (path: string): string => path.split(/[/:]/).findLast(Boolean) ?? '';

function isReadingProcedure(name: string): boolean {
  const words = wordsOfProcedure(name);
  return READING_WORDS.has(words[0] ?? '') && !words.some((word) => WRITING_WORDS.has(word));
}

/** The first field of a GraphQL document's mutation, or `mutation` where that cannot be read. */
export function mutationIn(body: string): string | undefined {
  const text = body.replace(/\\[nrt]/g, ' ');
  const at = text.search(/(?:^|[\n}"'=])[\s,]{0,200}mutation\b\s{0,200}[\w\0]{0,200}\s{0,200}[({@]/);
  if (at < 0) return /(?:^|\s)mutation\s{0,200}\w{0,200}\s{0,200}[({]/.test(text) ? 'mutation' : undefined;
  const start = text.slice(at, at + 2000);
  return /\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(start)?.[1] ?? 'mutation';
}

/** A query is known by how it starts, so one that is wholly unknown, or stored on the server, may be a mutation. */
function isGraphQuery(body: string): boolean {
  const text = body.replace(/\\[nrt]/g, ' ').replace(/^[ \t]*#.*/gm, '');
  const starts =
    /(?:^|\bquery"?\s{0,9}[=:]\s{0,9}"?)\s{0,200}(?:(?:query|fragment)\b\s{0,9}[\w({]|\{\s{0,200}\w)/m;
  return starts.test(text) && !mutationIn(body);
}

/** JSON-RPC names its procedures in the body, after a namespace: `eth_getBalance`, `tools/list`. */
function isReadingCall(body: string): boolean {
  if (!body.includes('"jsonrpc"')) return false;
  const names = [...body.matchAll(/"method"\s{0,9}:\s{0,9}"([^"]{0,200})"/g)].map(([, name = '']) => name);
  const reads = (name: string): boolean =>
    /^eth_(?:call|blockNumber|chainId|gasPrice|estimateGas)$/.test(name) ||
    isReadingProcedure(name.replace(/^[a-z]+[_/]/, ''));
  return names.length > 0 && names.every(reads);
}

export const isGraphEndpoint = ({ path, host }: Destination): boolean => /graphql|\bgql\b/i.test(host + path);

/** `body` is asked for only where it matters, since that may read a file. */
export function onlyReads(method: string, to: Destination, body: () => string): boolean {
  // Without parameters, such an address is more likely the page that documents the procedure.
  if (method === 'GET' && ACTS_BY_GET.test(to.path)) return !to.hasQuery && body() === '';
  if (method !== 'POST') return READING_METHODS.has(method);
  if (isGraphEndpoint(to)) return isGraphQuery(body());
  if (isReadingProcedure(lastPart(to.path))) return true;
  const text = body();
  // An endpoint named `query` may take SQL as well as a filter in JSON.
  const isFilter =
    /^\s*\{/.test(text) && !text.includes(UNKNOWN) && !/"(?:sql|query|q|statement)"\s*:\s*"/.test(text);
  if (lastPart(to.path) === 'query' && isFilter) return true;
  return isReadingCall(text) || (/^\s*\{\s*"query"/.test(text) && isGraphQuery(text));
}
