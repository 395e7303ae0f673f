// Whether a request changes anything. Its method usually says so, but some APIs read by POST and a few write by GET.
import { UNKNOWN } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import type { Destination } from '../destination.ts';
import { sqlChanges } from '../databases/sql.ts';
import { mutationsIn } from './graphql.ts';

export interface Body {
  /** A function, since it may have to read files. */
  pieces(): string[];
  hasFiles?: boolean;
  /** The files that it is made of, as a sentence names them, where they are known. */
  shownFiles?: string;
}

const READING_METHODS = setOf('GET HEAD OPTIONS TRACE PROPFIND REPORT QUERY CONNECT');
const READING_WORDS = setOf(`search msearch mget count list get describe lookup history info explain validate
  querybatch markdown`);
const WRITING_WORDS =
  setOf(`send post delete remove create update set add put cancel trigger deploy publish purge
  reset save saved upload write drop destroy transfer pay submit`);

/** Telegram, Slack and deploy hooks act on a GET too. */
const ACTS_BY_GET = /[/.](?:send|post|delete)[A-Z][A-Za-z]{1,40}$|^\/deploy\/[^/]+$/;
/** So does an address that ends in such a verb and carries a key or a confirmation. */
const ENDS_IN_VERB = /\/(?:delete|remove|update|trigger|send|deploy|purge|restart|cancel)$/i;
const AUTHORISES = /token|key|secret|confirm/i;
const READS_BLOCKCHAIN = /^eth_(?:call|blockNumber|chainId|gasPrice|estimateGas)$/;

/** By the words of the name's last part: `users.list` and `GetOrder` read, and `getOrCreate` does not. */
function isReadingProcedure(name: string): boolean {
  const words = name.slice(name.lastIndexOf('.') + 1).match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? [];
  const [first = '', ...rest] = words.map((word) => word.toLowerCase());
  return READING_WORDS.has(first) && !rest.some((word) => WRITING_WORDS.has(word));
}

/** JSON-RPC names its procedures in the body, after a namespace: `eth_getBalance`, `tools/list`. */
function isReadingCall(body: string): boolean {
  if (!body.includes('"jsonrpc"')) return false;
  const names = [...body.matchAll(/"method"\s{0,9}:\s{0,9}"([^"]{0,200})"/g)].map(([, name = '']) => name);
  const reads = (name: string): boolean =>
    READS_BLOCKCHAIN.test(name) || isReadingProcedure(name.replace(/^[a-z]+[_/]/, ''));
  return names.length > 0 && names.every(reads);
}

/** An endpoint named `query` may take SQL as well as a filter in JSON. */
const isFilter = (body: string): boolean =>
  /^\s*(?:\{|$)/.test(body) &&
  !body.includes(UNKNOWN) &&
  !/"(?:sql|query|q|statement)"\s{0,9}:\s{0,9}"/.test(body);

export const isGraphEndpoint = ({ path, host }: Destination): boolean => /graphql|\bgql\b/i.test(host + path);

/** The mutations that a GraphQL document, or JSON that holds one, calls. */
export const mutationIn = (text: string): string | undefined => mutationsIn([text])?.join(', ') || undefined;

function isReadingPost(to: Destination, body: Body): boolean {
  if (isGraphEndpoint(to)) return mutationsIn(body.pieces())?.length === 0;
  const procedure = to.path.split(/[/:]/).findLast(Boolean) ?? '';
  // A file that is handed over is a query only for a search engine, whose procedures start with `_`.
  if (body.hasFiles && !procedure.startsWith('_')) return false;
  // As a whole part of a path these are nouns, and a POST adds to them.
  if (isReadingProcedure(procedure) && !/^(?:list|history)$/.test(procedure)) return true;
  const text = body.pieces().join('\n');
  if (/^\s*(?:SELECT|SHOW|DESCRIBE) /.test(text)) return sqlChanges(text).length === 0;
  if (procedure === 'query' && isFilter(text) && (text !== '' || to.query.length === 0)) return true;
  return isReadingCall(text) || (/^\s*\{\s*"query"/.test(text) && mutationsIn([text])?.length === 0);
}

export function onlyReads(method: string, to: Destination, body: Body): boolean {
  // Without parameters, such an address is more likely the page that documents the procedure.
  if (method === 'GET' && ACTS_BY_GET.test(to.path))
    return to.query.length === 0 && body.pieces().length === 0;
  if (method === 'GET' && ENDS_IN_VERB.test(to.path)) return !to.query.some((name) => AUTHORISES.test(name));
  return method === 'POST' ? isReadingPost(to, body) : READING_METHODS.has(method);
}
