// A gate on another machine, as a client like any other. It connects again by itself, and then says `missed`.
import type { ClientHttp2Session } from 'node:http2';
import { createInterface } from 'node:readline';
import type { GateClient, Invoke } from '../../protocol/client.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { NumberedEvent, ServiceEvent } from '../../protocol/events.ts';
import type { Address } from '../../protocol/pairing.ts';
import { MINUTE, SECOND } from '../../protocol/text.ts';
import { backoff, pause } from '../../system/backoff.ts';
import { ask, openSession, openStream, type Credentials } from './session.ts';

const LONGEST_PAUSE = 8 * SECOND;
/** The window has events of its own, which another machine must not be able to send it. */
const GATE_EVENTS = new Set<string>([
  'changed',
  'missed',
  'card-raised',
  'card-settled',
  'receipt',
  'activity',
  'notice',
] satisfies ServiceEvent['type'][]);

interface RemoteGateOptions {
  address(): Address;
  credentials(): Promise<Credentials>;
  /** `problem` has changed. */
  onChange(): void;
}

export class RemoteGate implements GateClient {
  /** Why it is not connected. Undefined while it is. */
  problem: string | undefined = 'Connecting…';
  readonly #options: RemoteGateOptions;
  readonly #listeners = new Set<(event: NumberedEvent) => void>();
  #session?: ClientHttp2Session;
  #credentials?: Credentials;
  #lastHeard?: number;
  #waiting = new AbortController();
  #failures = 0;
  #isEnded = false;

  constructor(options: RemoteGateOptions) {
    this.#options = options;
    void this.#stayConnected();
  }

  readonly invoke = (async (name: string, input: unknown) => {
    if (!this.#session || this.problem)
      throw new Refusal('unreachable', `That gate is not reached. ${this.problem}`);
    return ask(this.#session, `commands/${encodeURIComponent(name)}`, input ?? {});
  }) as Invoke;

  subscribe(listener: (event: NumberedEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** After sleep or a change of address, a connection that looks open is probably dead. */
  reconnect(): void {
    this.#failures = 0;
    this.#session?.destroy();
    this.#waiting.abort();
  }

  disconnect(): void {
    this.#isEnded = true;
    this.#listeners.clear();
    this.reconnect();
  }

  async #stayConnected(): Promise<void> {
    while (!this.#isEnded) {
      const { signal } = (this.#waiting = new AbortController());
      const problem = await this.#follow().then(() => 'The connection was lost.', messageOf);
      this.#session?.destroy();
      this.#session = undefined;
      this.#report(problem);
      // A locked keychain asks for its password each time.
      await pause(this.#credentials ? backoff(++this.#failures, LONGEST_PAUSE) : MINUTE, signal);
    }
  }

  /** Resolves when the connection has ended. */
  async #follow(): Promise<void> {
    const credentials = (this.#credentials ??= await this.#options.credentials());
    const session = (this.#session = await openSession(this.#options.address(), credentials));
    if (this.#isEnded) return;
    const stream = await openStream(session, this.#lastHeard ? `events?after=${this.#lastHeard}` : 'events');
    this.#failures = 0;
    this.#report(undefined);
    createInterface({ input: stream })
      .on('line', (line) => this.#hear(line))
      .on('error', () => undefined);
    await new Promise((resolve) => stream.on('close', resolve));
  }

  #hear(line: string): void {
    try {
      const event = JSON.parse(line) as NumberedEvent;
      this.#lastHeard = Number(event.seq);
      if (GATE_EVENTS.has(event.type)) for (const listener of this.#listeners) listener(event);
    } catch (error) {
      console.error(`An event from another gate was not understood: ${messageOf(error)}`);
    }
  }

  #report(problem: string | undefined): void {
    if (problem === this.problem || this.#isEnded) return;
    this.problem = problem;
    this.#options.onChange();
  }
}
