// The verifier's side of HTTP. It is apart from the verifier, because a paired computer serves it for a gate elsewhere.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { SECOND } from '../engine/durations.ts';

export interface BrowserRequest {
  method: string;
  url: string;
  host?: string;
  origin?: string;
  cookie?: string;
  /** Empty unless a form was posted, of no more than the usual size. */
  form: string;
}

export interface BrowserReply {
  status: number;
  html?: string;
  location?: string;
  cookie?: string;
}

const LARGEST_FORM = 1024;
const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  connection: 'close',
};

/** A browser keeps one set of cookies for every port of 127.0.0.1, and the others are no business of the verifier's. */
const isOwnCookie = (cookie: string): boolean => cookie.startsWith('countersign_');

async function read(request: IncomingMessage): Promise<BrowserRequest> {
  const { method = '', url = '', headers } = request;
  const cookie = headers.cookie?.split(/; */).filter(isOwnCookie).join('; ');
  const form = Number(headers['content-length']) <= LARGEST_FORM ? await text(request) : '';
  return { method, url, host: headers.host, origin: headers.origin, cookie, form };
}

function write(response: ServerResponse, { status, html, location, cookie = '' }: BrowserReply): void {
  const redirect = location && { location, 'set-cookie': [cookie].filter(isOwnCookie) };
  response.writeHead(status, { ...HEADERS, ...redirect }).end(html);
}

/** It is not listening yet. */
export function browserServer(reply: (request: BrowserRequest) => Promise<BrowserReply>): Server {
  return createServer({ requestTimeout: 10 * SECOND }, (request, response) => {
    read(request)
      .then(reply)
      .then((answer) => write(response, answer))
      .catch(() => response.destroy());
  });
}
