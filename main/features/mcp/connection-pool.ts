// Opens a server when it is needed, with its secrets, and closes it when it has been idle.
import { MINUTE } from '../../../engine/durations.ts';
import type { ServerSpec } from '../../protocol/mcp.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/paths.ts';
import type { Connection } from './connection.ts';
import type { SecretValues, ServerSecrets } from './server-secrets.ts';

/** Long, because some servers keep state between calls, such as an open browser. */
const IDLE_SPAN = 30 * MINUTE;

interface PoolParts {
  env: Environment;
  clock: Clock;
  secrets: ServerSecrets;
  onToolsChanged(server: string): void;
}

type Opened = { connection: Promise<Connection>; stopping: AbortController; cancelClosing?: () => void };

export class ConnectionPool {
  readonly #parts: PoolParts;
  readonly #opened = new Map<string, Opened>();

  constructor(parts: PoolParts) {
    this.#parts = parts;
  }

  /** A connection that the caller closes. `given` stands in for secrets that are not stored yet. */
  async open(
    spec: ServerSpec,
    given: SecretValues,
    signal: AbortSignal,
    onClosed?: () => void,
  ): Promise<Connection> {
    const { Connection } = await import('./connection.ts');
    const secrets = await this.#parts.secrets.read(spec, given);
    const onToolsChanged = (): void => this.#parts.onToolsChanged(spec.name);
    const connection = new Connection({ spec, secrets, env: this.#parts.env, onToolsChanged, onClosed });
    await connection.open(signal);
    return connection;
  }

  /** The connection that all calls to this server share. */
  shared(spec: ServerSpec): Promise<Connection> {
    const forget = (): void => {
      opened.cancelClosing?.();
      if (this.#opened.get(spec.name) === opened) this.#opened.delete(spec.name);
    };
    const stopping = new AbortController();
    const opened: Opened = this.#opened.get(spec.name) ?? {
      connection: this.open(spec, {}, stopping.signal, forget),
      stopping,
    };
    this.#opened.set(spec.name, opened);
    opened.connection.catch(forget);
    opened.cancelClosing?.();
    opened.cancelClosing = this.#parts.clock.after(IDLE_SPAN, () => void this.close(spec.name));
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
