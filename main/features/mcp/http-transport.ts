// Reaches an MCP server at an address.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { Refusal } from '../../../engine/errors.ts';
import { packStructuredContent } from './exact-results.ts';
import { isWebPage, UnusableResponse } from './failures.ts';

const EVENT_END = /\r?\n\r?\n/;
const DATA_LINE = /^data:.*/gm;

function packEvent(event: string): string {
  const data = (event.match(DATA_LINE) ?? []).map((line) => line.slice('data:'.length)).join('\n');
  const packed = packStructuredContent(data);
  if (packed === data) return event;
  const otherLines = event.split(/\r?\n/).filter((line) => !line.startsWith('data:'));
  return [...otherLines, `data: ${packed}`].join('\n');
}

function packEvents(body: ReadableStream<BufferSource>): ReadableStream<Uint8Array> {
  let unfinished = '';
  const packing = new TransformStream<string, string>({
    transform(chunk, output) {
      const events = (unfinished + chunk).split(EVENT_END);
      unfinished = events.pop() ?? '';
      for (const event of events) output.enqueue(`${packEvent(event)}\n\n`);
    },
    flush: (output) => output.enqueue(unfinished),
  });
  return body.pipeThrough(new TextDecoderStream()).pipeThrough(packing).pipeThrough(new TextEncoderStream());
}

async function fetchFromServer(url: string | URL, init?: RequestInit): Promise<Response> {
  // A redirect would carry the secret headers to an address that the founder never saw.
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const { ok, status, headers, body } = response;
  const type = headers.get('Content-Type')?.toLowerCase() ?? '';
  if (ok && body && type.startsWith('text/event-stream')) return new Response(packEvents(body), response);
  if (ok && body && type.startsWith('application/json'))
    return new Response(packStructuredContent(await response.text()), response);
  const text = await response.text();
  // Two answers rightly hold no message: the one to a notification, and a 405 from a server that offers no stream.
  if (ok ? !isWebPage(text) : init?.method === 'GET' && status === 405) return new Response(null, response);
  throw new UnusableResponse(response, text);
}

export function httpTransport(url: string, headers: Record<string, string>): Transport {
  const [name] = Object.entries(headers).find(([, value]) => /[^\t -\xff]/.test(value.trim())) ?? [];
  const unsendable = 'a line break, a curly quote or another character that a header cannot carry';
  if (name) throw new Refusal('invalid_input', `The secret ${name} holds ${unsendable}.`);
  const options = { requestInit: { headers }, fetch: fetchFromServer };
  return new StreamableHTTPClientTransport(new URL(url), options);
}
