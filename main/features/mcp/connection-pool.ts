// Opens a server when it is needed, and closes it when it has been idle.
import { MINUTE } from '../../../engine/durations.ts';
import type { ServerSpec } from '../../protocol/mcp.ts';
import type { Clock } from '../../system/clock.ts';
import type { Connection } from './connection.ts';

/** Long, because some servers keep state between calls, such as an open browser. */
const IDLE_SPAN = 30 * MINUTE;

type Connect = (spec: ServerSpec, signal: AbortSignal) => Promise<Connection>;
type Opened = { connection: Promise<Connection>; stopping: AbortController; cancelClosing?: () => void };

export class ConnectionPool {
  readonly #clock: Clock;
  readonly #connect: Connect;
  readonly #opened = new Map<string, Opened>();

  constructor(clock: Clock, connect: Connect) {
    this.#clock = clock;
    this.#connect = connect;
  }

  #open(spec: ServerSpec): Opened {
    const stopping = new AbortController();
    const opened: Opened = { connection: this.#connect(spec, stopping.signal), stopping };
    const forget = (): void => {
      opened.cancelClosing?.();
      if (this.#opened.get(spec.name) === opened) this.#opened.delete(spec.name);
    };
    opened.connection.then(({ closed }) => closed).then(forget, forget);
    this.#opened.set(spec.name, opened);
    return opened;
  }

  /** The connection that all calls to this server share. */
  shared(spec: ServerSpec): Promise<Connection> {
    const opened = this.#opened.get(spec.name) ?? this.#open(spec);
    opened.cancelClosing?.();
    opened.cancelClosing = this.#clock.after(IDLE_SPAN, () => void this.close(spec.name));
    return opened.connection;
  }

  async close(server: string): Promise<void> {
    const opened = this.#opened.get(server);
    this.#opened.delete(server);
    opened?.cancelClosing?.();
    opened?.stopping.abort();
    // One that never opened has already told its caller why.
    await opened?.connection.then((connection) => connection.close()).catch(() => {});
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#opened.keys()].map((server) => this.close(server)));
  }
}
