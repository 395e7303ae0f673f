// Carries a confined git's HTTP requests. Git sends them to the gate, which adds the sign-in and passes them on.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { addressOf } from '../../../../../engine/confinement/git-remotes.ts';
import { messageOf } from '../../../../../engine/errors.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import type { ConfinedCommand } from '../../part.ts';
import { SHIM_PORT, type Caller } from './callers.ts';
import type { GitAccess, GitJudge } from './git-access.ts';
import { HttpSignIn } from './git-http-sign-in.ts';
import { runUnsigned } from './refuse.ts';

/** All that git asks of a repository. Nothing else on the server is in reach. */
const REQUESTS =
  /^(?:GET (?:info\/refs(?:\?service=git-(?:upload|receive)-pack)?|HEAD|objects(?:\/[\w-]+)+(?:\.pack|\.idx)?)|POST git-(?:upload|receive)-pack)$/;
const SENT_HEADERS = ['accept', 'accept-encoding', 'content-type', 'git-protocol', 'user-agent'];
const MOST_REDIRECTS = 3;

const pick = (headers: http.IncomingHttpHeaders, names: string[]): http.OutgoingHttpHeaders =>
  Object.fromEntries(names.flatMap((name) => (headers[name] ? [[name, headers[name]]] : [])));

interface Connection {
  /** It ends in a slash. */
  base: URL;
  access: GitAccess;
  signIn: HttpSignIn;
  signal: AbortSignal;
}

async function send(
  { base, signIn, signal }: Connection,
  path: string,
  headers: http.OutgoingHttpHeaders,
  body?: { start: Buffer; rest?: Readable },
): Promise<http.IncomingMessage> {
  const options = await signIn.options();
  const request = (base.protocol === 'https:' ? https : http).request(new URL(path, base), {
    ...options,
    method: body ? 'POST' : 'GET',
    headers: { ...headers, ...options.headers },
    signal,
  });
  if (body?.rest) {
    request.write(body.start);
    body.rest.pipe(request);
  } else request.end(body?.start);
  // A failure after the answer has begun ends that answer too.
  const [response] = await once(
    request.on('error', () => undefined),
    'response',
  );
  return response as http.IncomingMessage;
}

/** As git does, it signs in once the server asks, and follows a repository that has moved on the same server. */
async function get(
  connection: Connection,
  path: string,
  headers: http.OutgoingHttpHeaders,
): Promise<http.IncomingMessage> {
  for (let redirects = 0; ;) {
    const response = await send(connection, path, headers);
    const {
      statusCode,
      headers: { location },
    } = response;
    const moved = location && URL.parse(location, new URL(path, connection.base).href);
    if (statusCode === 401 && (await connection.signIn.fill())) response.resume();
    else if (
      moved &&
      moved.origin === connection.base.origin &&
      moved.href.endsWith(`/${path}`) &&
      redirects++ < MOST_REDIRECTS
    ) {
      response.resume();
      connection.base = new URL(moved.href.slice(0, -path.length));
    } else return response;
  }
}

async function pass(
  connection: Connection,
  path: string,
  request: http.IncomingMessage,
): Promise<http.IncomingMessage> {
  if (!REQUESTS.test(`${request.method} ${path}`))
    throw new Error('Only a plain fetch or push can use the sign-in.');
  if (request.method === 'GET') return get(connection, path, pick(request.headers, SENT_HEADERS));
  const headers = pick(request.headers, [...SENT_HEADERS, 'content-length']);
  if (path === 'git-upload-pack')
    return send(
      connection,
      path,
      { ...headers, ...pick(request.headers, ['content-encoding']) },
      { start: Buffer.alloc(0), rest: request },
    );
  const { bytes, isEmpty } = await connection.access.checkPush(request);
  // A server may ask only now, when the push can no longer be sent again.
  await connection.signIn.fill();
  if (!isEmpty) return send(connection, path, headers, { start: bytes, rest: request });
  request.resume();
  return send(connection, path, { ...headers, 'content-length': bytes.length }, { start: bytes });
}

export class GitHttp {
  readonly #connections = new Map<string, Connection>();
  readonly #server = http.createServer(
    { requestTimeout: 0 },
    (request, response) => void this.#answer(request, response),
  );

  readonly accept = (socket: Socket): void => {
    this.#server.emit('connection', socket);
    socket.resume();
  };

  async #answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const [, id = '', path = ''] = /^\/([^/]+)\/(.*)$/.exec(request.url ?? '') ?? [];
    const connection = this.#connections.get(id);
    try {
      if (!connection) throw new Error('This connection has ended.');
      const answer = await pass(connection, path, request);
      const { statusCode = 502 } = answer;
      const problem =
        statusCode === 401
          ? connection.signIn.problem()
          : statusCode >= 300 && statusCode < 400 && 'The repository has moved to another server.';
      if (problem) throw (answer.resume(), new Error(problem));
      response.writeHead(
        statusCode,
        pick(answer.headers, ['content-type', 'content-encoding', 'content-length']),
      );
      pipeline(answer, response, () => undefined);
    } catch (error) {
      // Git prints a plain text after "remote:".
      response.writeHead(403, { 'content-type': 'text/plain' }).end(`Countersign: ${messageOf(error)}\n`);
      request.resume();
    }
  }

  /** For the shim that stands in for git-remote-https. `git` is the real program, and `helper` the real helper. */
  async carry(
    command: ConfinedCommand,
    caller: Caller,
    judge: GitJudge,
    { git, helper }: { git: string; helper: string },
  ): Promise<void> {
    const [name = '', written = name] = caller.args;
    const url = URL.parse(written);
    const address = url && /^https?:$/.test(url.protocol) && addressOf(written);
    if (!address) return runUnsigned(caller, [helper, ...caller.args], () => undefined);
    const access = judge(caller, address);
    if ('tell' in access)
      return runUnsigned(caller, ['env', 'GIT_TERMINAL_PROMPT=0', helper, ...caller.args], access.tell);

    const id = randomUUID();
    const base = new URL(`${url.origin}${url.pathname.replace(/\/*$/, '/')}`);
    const signIn = new HttpSignIn(command, git, url, access.config);
    this.#connections.set(id, { base, access, signIn, signal: caller.signal });
    caller.signal.addEventListener('abort', () => this.#connections.delete(id));
    const direct = ['no_proxy=127.0.0.1', 'NO_PROXY=127.0.0.1'];
    caller.step(
      commandLine(['beside', 'env', ...direct, helper, name, `http://127.0.0.1:${SHIM_PORT}/${id}`]),
    );
  }
}
