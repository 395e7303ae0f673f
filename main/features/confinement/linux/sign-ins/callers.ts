// The gate's side of assets/confine/shim.sh. All that a shim says may be a lie.
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { Readable, type Writable } from 'node:stream';
import { variablesIn } from '../../../../../engine/confinement/variables.ts';
import { SECOND } from '../../../../../engine/durations.ts';
import { messageOf } from '../../../../../engine/errors.ts';
import { visible } from '../../../../../engine/text/visible.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import { readStart } from './read-start.ts';
import type { Running } from '../../outside.ts';

/** Where shims find the gate, inside a session. */
export const SHIM_PORT = 61_001;
const GREETING_SPAN = 30 * SECOND;
const STATUS_DIGITS = 3;
const LONGEST_ERROR = 4096;
const NOT_RUN = 126;
const GONE = 'The command that asked has ended.';

/** The number of fields, and then those fields, each ended by NUL. */
function fieldsIn(bytes: Buffer): { fields: string[]; length: number } | undefined {
  const [count = '', ...fields] = bytes.toString().split('\0');
  return fields.length > Number(count)
    ? { fields: fields.slice(0, Number(count)), length: lengthOf(bytes, Number(count) + 1) }
    : undefined;
}

function lengthOf(bytes: Buffer, fields: number): number {
  let length = 0;
  for (let left = fields; left > 0; left--) length = bytes.indexOf(0, length) + 1;
  return length;
}

/** One start of a shim. */
export class Caller {
  readonly cwd: string;
  readonly variables: Record<string, string>;
  readonly program: string;
  readonly args: string[];
  /** Aborted once the shim has ended or been killed. */
  readonly signal: AbortSignal;
  readonly #socket: Socket;
  readonly #streams: Map<string, (socket: Socket) => void>;
  readonly #awaitingStatus: ((status: number) => void)[] = [];

  constructor(
    socket: Socket,
    [cwd = '', ...fields]: string[],
    streams: Map<string, (socket: Socket) => void>,
  ) {
    const end = fields.indexOf('');
    this.cwd = cwd;
    this.variables = variablesIn(fields.slice(0, end));
    [this.program = '', ...this.args] = fields.slice(end + 1);
    this.#socket = socket;
    this.#streams = streams;
    const gone = new AbortController();
    this.signal = gone.signal;
    socket.on('readable', () => {
      for (let digits; (digits = socket.read(STATUS_DIGITS) as Buffer | null);)
        this.#awaitingStatus.shift()?.(Number(digits.toString()) % 256 || 0);
    });
    socket.on('end', () => socket.destroy());
    socket.on('close', () => {
      gone.abort(new Error(GONE));
      for (const settle of this.#awaitingStatus.splice(0)) settle(NOT_RUN);
    });
  }

  /** Has the shim run one line of bash. */
  step(code: string): void {
    this.#socket.write(`${code}\0`);
  }

  nextStatus(): Promise<number> {
    return this.signal.aborted
      ? Promise.resolve(NOT_RUN)
      : new Promise((settle) => this.#awaitingStatus.push(settle));
  }

  fail(reason: string, status = NOT_RUN): void {
    this.step(`printf '%s\\n' ${commandLine([`Countersign: ${visible(reason)}`])} >&2; finish ${status}`);
  }

  /** Sends the step that makes the shim open `count` connections. They end with the shim. */
  async #open(count: number, step: (ids: string) => string): Promise<Socket[]> {
    this.signal.throwIfAborted();
    const ids = Array.from({ length: count }, () => randomUUID());
    const sockets: Socket[] = [];
    const arrivals = ids.map(
      (id, at) => new Promise((arrive) => this.#streams.set(id, (socket) => arrive((sockets[at] = socket)))),
    );
    const gone = new Promise((_, reject) => {
      this.#socket.setMaxListeners(0).once('close', () => {
        for (const id of ids) this.#streams.delete(id);
        sockets.forEach((socket) => socket.destroy());
        reject(new Error(GONE));
      });
    });
    this.step(step(ids.join(' ')));
    await Promise.race([Promise.all(arrivals), gone]);
    return sockets;
  }

  /** Runs bash code beside the shim, so with its rights and in its folder. The shim's own input is on descriptor 74. */
  async run(code: string): Promise<Running> {
    const opening = this.#open(3, (ids) => `run ${ids} ${commandLine([code])}`);
    const status = this.nextStatus();
    const [output, errors, input] = (await opening) as [Socket, Socket, Socket];
    return { output: output.end(), errors: errors.end(), input: input.resume(), status };
  }

  /** Makes the shim's own streams available, its input only with `readsInput`. */
  async streams(readsInput: boolean): Promise<{ output: Socket; errors: Socket; input?: Socket }> {
    const [output, errors, input] = (await this.#open(readsInput ? 3 : 2, (ids) => `relay ${ids}`)) as [
      Socket,
      Socket,
      Socket?,
    ];
    return { output, errors, input };
  }

  /** Stands the shim in for a program, whose `input` gets the shim's, and gives its status. The shim goes on until it is told to finish. */
  async standInFor(program: Omit<Running, 'input'>, input?: Writable): Promise<number> {
    const own = await this.streams(input !== undefined);
    forward(program.output, own.output);
    forward(program.errors, own.errors);
    if (input) own.input?.pipe(input);
    return program.status;
  }
}

/** When the reader goes, as `head` does, the writer learns of it as it would through a pipe. */
export function forward(from: Readable, to: Socket): void {
  from.pipe(to);
  to.resume().on('end', () => to.destroy());
  to.on('close', () => from.destroy());
}

/** What a program prints, cut short past `most` bytes. It throws if the program fails. */
export async function outputOf(
  program: Running,
  most: number,
  input: Buffer | Readable = Buffer.alloc(0),
): Promise<Buffer> {
  Readable.from(input).pipe(program.input);
  const [output, errors] = await Promise.all([
    startOf(program.output, most),
    startOf(program.errors, LONGEST_ERROR),
  ]);
  if ((await program.status) !== 0) throw new Error(errors.toString().trim());
  return output;
}

export async function startOf(stream: Readable, most: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((length += chunk.length) > most) break;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export type CallHandler = (caller: Caller) => Promise<void>;

/** The shims of one session. Each shows a key, which says on whose behalf it asks. */
export class Callers {
  readonly #handlers = new Map<string, CallHandler>();
  readonly #streams = new Map<string, (socket: Socket) => void>();
  readonly #onHttp?: (socket: Socket) => void;

  /** Git's own requests come to the same port. */
  constructor(onHttp?: (socket: Socket) => void) {
    this.#onHttp = onHttp;
  }

  admit(handler: CallHandler): { key: string; release(): void } {
    const key = randomUUID();
    this.#handlers.set(key, handler);
    return { key, release: () => void this.#handlers.delete(key) };
  }

  readonly accept = (socket: Socket): void => void this.#answer(socket).catch(() => socket.destroy());

  async #answer(socket: Socket): Promise<void> {
    socket.setTimeout(GREETING_SPAN, () => socket.destroy());
    const isHttp = (bytes: Buffer): boolean => /^[A-Z]/.test(bytes.toString('latin1', 0, 1));
    const { fields } = await readStart(socket, (bytes) =>
      isHttp(bytes) ? { fields: ['http'], length: 0 } : fieldsIn(bytes),
    );
    socket.setTimeout(0);
    const [kind, id = '', ...rest] = fields;
    if (kind === 'http' && this.#onHttp) return this.#onHttp(socket);
    if (kind === 'call') {
      const caller = new Caller(socket, rest, this.#streams);
      const handler = this.#handlers.get(id);
      if (!handler)
        return caller.fail(
          `${caller.program} has no sign-in here, because the environment of its command was not passed on.`,
        );
      return handler(caller).catch((error: unknown) => caller.fail(messageOf(error)));
    }
    const arrive = this.#streams.get(id);
    this.#streams.delete(id);
    if (arrive) arrive(socket);
    else socket.destroy();
  }
}
