// Opens a server when it is needed, and closes it when it has been idle.
import { MINUTE } from '../../../engine/durations.ts';
import type { ServerSpec } from '../../protocol/mcp.ts';
import type { Clock } from '../../system/clock.ts';
import type { Connection } from './connection.ts';

/** Long, because some servers keep state between calls, such as an open browser. */
const IDLE_SPAN = 30 * MINUTE;

type Connect = (spec: ServerSpec, signal: AbortSignal) => Promise<Connection>;
type Opened = { connection: Promise<Connection>; stopping: AbortController; cancelClosing?: () => void };

export type ConnectionPool = ReturnType<typeof connectionPool>;

export function connectionPool(clock: Clock, connect: Connect) {
  const byServer = new Map<string, Opened>();

  function open(spec: ServerSpec): Opened {
    const stopping = new AbortController();
    const opened: Opened = { connection: connect(spec, stopping.signal), stopping };
    const forget = (): void => {
      opened.cancelClosing?.();
      if (byServer.get(spec.name) === opened) byServer.delete(spec.name);
    };
    opened.connection.then(({ closed }) => closed).then(forget, forget);
    byServer.set(spec.name, opened);
    return opened;
  }

  /** The connection that all calls to this server share. */
  function shared(spec: ServerSpec): Promise<Connection> {
    const opened = byServer.get(spec.name) ?? open(spec);
    opened.cancelClosing?.();
    opened.cancelClosing = clock.after(IDLE_SPAN, () => void close(spec.name));
    return opened.connection;
  }

  async function close(server: string): Promise<void> {
    const opened = byServer.get(server);
    byServer.delete(server);
    opened?.cancelClosing?.();
    opened?.stopping.abort();
    // One that never opened has already told its caller why.
    await opened?.connection.then((connection) => connection.close()).catch(() => {});
  }

  async function closeAll(): Promise<void> {
    await Promise.all([...byServer.keys()].map((server) => close(server)));
  }

  return { shared, close, closeAll };
}
