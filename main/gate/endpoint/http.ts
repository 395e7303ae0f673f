// JSON over HTTP: reading a request, and answering or refusing it.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { MINUTE } from '../../../engine/durations.ts';
import { measureJson, MOST_VALUES } from '../../../engine/json.ts';
import { failureOf, Refusal, type ErrorCode } from '../../protocol/errors.ts';

const LARGEST_BODY = 8 * 2 ** 20;
const SMALL_BODY = 64 * 2 ** 10;
/** A sender who stalls must not keep its turn for ever. */
const LARGE_BODY_PATIENCE = MINUTE;
const DEEPEST_NESTING = 100;
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

export interface Exchange {
  method: string;
  /** Of the path, after /v1. */
  segments: (string | undefined)[];
  query: string;
  body: unknown;
  response: ServerResponse;
}

/** Any other refusal is a 409. */
const STATUS_BY_CODE = new Map<ErrorCode, number>([
  ['invalid_input', 400],
  ['no_badge', 401],
  ['forbidden', 403],
  ['not_found', 404],
  ['wrong_method', 405],
  ['too_large', 413],
]);

/** A web page can reach loopback too. Any port is taken, since an SSH tunnel may use another. */
export function refuseBrowsers({ headers }: IncomingMessage): void {
  if (headers.origin !== undefined) throw new Refusal('forbidden', 'Requests from web pages are refused.');
  if (!LOOPBACK_HOST.test(headers.host ?? ''))
    throw new Refusal('forbidden', 'The Host header must name this machine.');
}

function parseBody(text: string): unknown {
  if (text === '') return {};
  const { depth, values } = measureJson(text);
  if (depth > DEEPEST_NESTING)
    throw new Refusal('invalid_input', `The body nests more than ${DEEPEST_NESTING} deep.`);
  if (values > MOST_VALUES) throw new Refusal('too_large', `The body holds more than ${MOST_VALUES} values.`);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new Refusal('invalid_input', 'The body is not JSON.');
  }
}

/** `takeTurn` is asked before more than a small body is read, and gives the function that ends the turn. */
export async function readBody(
  request: IncomingMessage,
  takeTurn: (start: () => void) => () => void,
): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  let endTurn: (() => void) | undefined;
  let deadline: NodeJS.Timeout | undefined;

  function waitForTurn(): () => void {
    request.pause();
    return takeTurn(() => {
      deadline = setTimeout(() => request.destroy(), LARGE_BODY_PATIENCE).unref();
      request.resume();
    });
  }

  try {
    // An oversized body is read to its end and dropped: a client that is still sending would miss an early answer.
    await new Promise((resolve, reject) => {
      request.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= LARGEST_BODY) chunks.push(chunk);
        if (size > SMALL_BODY) endTurn ??= waitForTurn();
      });
      request.on('end', resolve).on('error', reject).on('close', reject);
    });
  } finally {
    clearTimeout(deadline);
    endTurn?.();
  }
  if (size > LARGEST_BODY) throw new Refusal('too_large', 'The body is larger than 8 MiB.');
  return parseBody(Buffer.concat(chunks).toString());
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const text = JSON.stringify(value);
  response
    .writeHead(status, ['Content-Type', 'application/json', 'Content-Length', Buffer.byteLength(text)])
    .end(text);
}

export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const failure = failureOf(error);
  const status = error instanceof Refusal ? (STATUS_BY_CODE.get(failure.code) ?? 409) : 500;
  sendJson(response, status, { error: failure });
}
