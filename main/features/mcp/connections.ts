// Opens a server when it is needed, with its secrets, and closes it when it has been idle.
import { Refusal } from '../../../engine/errors.ts';
import type { Core } from '../../gate/core.ts';
import type { Connection } from './connection.ts';
import { secretVariable, type ServerSpec } from './server-spec.ts';

/** Long, because some servers keep state between calls, such as an open browser. */
const IDLE_MILLISECONDS = 30 * 60_000;

export const keychainAccount = (server: string, secret: string): string => `mcp/${server}/${secret}`;

interface Opened {
  connection: Promise<Connection>;
  stopping: AbortController;
  cancelClosing?: () => void;
}

export class Connections {
  readonly #core: Core;
  readonly #onToolsChanged: (server: string) => void;
  readonly #opened = new Map<string, Opened>();

  constructor(core: Core, onToolsChanged: (server: string) => void) {
    this.#core = core;
    this.#onToolsChanged = onToolsChanged;
  }

  async #secrets(
    { name, secrets }: ServerSpec,
    given: Record<string, string>,
  ): Promise<Record<string, string>> {
    const { env, keychain } = this.#core;
    const values: Record<string, string> = {};
    for (const secret of secrets) {
      const variable = secretVariable(name, secret);
      const value = given[secret] ?? env[variable] ?? (await keychain.get(keychainAccount(name, secret)));
      if (!value) {
        throw new Refusal(
          'no_secret',
          `Its secret ${secret} is not in the keychain, and ${variable} is not set for the app.`,
        );
      }
      values[secret] = value;
    }
    return values;
  }

  /** A connection that the caller closes. `given` stands in for secrets that are not stored yet. */
  async open(
    spec: ServerSpec,
    given: Record<string, string>,
    signal: AbortSignal,
    onClosed = (): void => {},
  ): Promise<Connection> {
    const { Connection } = await import('./connection.ts');
    const secrets = await this.#secrets(spec, given);
    const onToolsChanged = (): void => this.#onToolsChanged(spec.name);
    const { env } = this.#core;
    const connection = new Connection({ spec, secrets, env, signal, onToolsChanged, onClosed });
    await connection.open();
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
    opened.cancelClosing = this.#core.clock.after(IDLE_MILLISECONDS, () => void this.close(spec.name));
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
