import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { parseExactJson, parseObject } from '../../protocol/call.ts';
import { messageOf, Refusal, refusalOf, type Failure } from '../../protocol/errors.ts';
import { filesIn } from '../../system/paths.ts';
import { provenSocket } from './proven-socket.ts';

/** Where the app last said that it listens. It may have died since. */
export function announcedUrl(home: string): string | undefined {
  try {
    const url = parseObject(readFileSync(filesIn(home).endpoint, 'utf8'))?.url;
    return typeof url === 'string' ? url : undefined;
  } catch {
    return undefined;
  }
}

/** `earlier` is an app of version 0.1.0, which gives no proof. */
type OtherEnd = 'gate' | 'tunnel' | 'earlier';

/** Speaks to the endpoint with a badge or the command line's token, once it has shown that it is the gate. */
export class EndpointClient {
  readonly #url: string;
  readonly #token: string;
  readonly #otherEnd: OtherEnd;

  constructor(url: string, token: string, otherEnd: OtherEnd = 'gate') {
    this.#url = url;
    this.#token = token;
    this.#otherEnd = otherEnd;
  }

  /** Throws a `Refusal`: the endpoint's own, `not_running` if the gate does not listen, or else `unreachable`. */
  async open(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<IncomingMessage> {
    const headers = { Authorization: `Bearer ${this.#token}`, 'Content-Type': 'application/json' };
    let response: IncomingMessage;
    try {
      const checks = { isTunnel: this.#otherEnd === 'tunnel', signal };
      const socket = this.#otherEnd !== 'earlier' && (await provenSocket(this.#url, this.#token, checks));
      const options = { method, headers, signal, ...(socket && { createConnection: () => socket }) };
      const sent = request(this.#url + path, options).end(JSON.stringify(body));
      [response] = (await once(sent, 'response')) as [IncomingMessage];
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED')
        throw new Refusal('not_running', 'Countersign is not running.');
      throw new Refusal('unreachable', `Countersign did not answer: ${messageOf(error)}.`);
    }
    if (response.statusCode === 200) return response;
    const { error } = (await json(response).catch(() => ({}))) as { error?: Failure };
    throw refusalOf(
      error ?? { code: 'unreachable', message: `The endpoint answered ${response.statusCode}.` },
    );
  }

  async send<Answer>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Answer> {
    // An answer may carry a tool's result, whose numbers must stay as the tool wrote them.
    return parseExactJson(await text(await this.open(method, path, body, signal))) as Answer;
  }
}
