// The founder's MCP servers: adding them, following their tools, and calling those.
import type { Denial } from '../../../engine/call.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Events } from '../../gate/events.ts';
import type { ResolvedTool, RunResult } from '../../gate/ports.ts';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import { notRun, type OfferedTool, type ToolkitSource } from '../../gate/tools/local-toolkits.ts';
import type { McpToolDefinition, ServerSpec } from '../../protocol/mcp.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/paths.ts';
import { connectionPool, type ConnectionPool } from './connection-pool.ts';
import type { Connection } from './connection.ts';
import { serverSecrets, type SecretValues, type ServerSecrets } from './server-secrets.ts';
import { isHeld, isSame, verbOf, withListing, type ServerTool } from './server-tools.ts';

export type McpServer = { spec: ServerSpec; tools: ServerTool[] };
export type FoundTool = { server: McpServer; tool: ServerTool };
export type ServerParts = {
  store: Store;
  events: Events;
  keychain: Keychain;
  env: Environment;
  clock: Clock;
};

const heldNames = (tools: ServerTool[]): Set<string> =>
  new Set(tools.filter((tool) => !tool.gone && isHeld(tool)).map(({ name }) => name));

export class McpServers implements ToolkitSource {
  readonly #parts: ServerParts;
  readonly #onChange: () => void;
  readonly #stored: Collection<McpServer>;
  readonly #secrets: ServerSecrets;
  readonly #connections: ConnectionPool;
  /** In-memory copy, because every call looks here. */
  readonly #servers: Map<string, McpServer>;
  readonly #stopping = new AbortController();
  /** Why each server last failed to answer. */
  readonly problems = new Map<string, string>();

  constructor(parts: ServerParts, onChange: () => void) {
    this.#parts = parts;
    this.#onChange = onChange;
    this.#stored = parts.store.collection('mcp-servers');
    this.#servers = new Map(this.#stored.entries());
    this.#secrets = serverSecrets(parts.keychain, parts.env);
    this.#connections = connectionPool(parts.clock, (spec, signal) => this.#connect(spec, {}, signal));
  }

  async #connect(spec: ServerSpec, given: SecretValues, signal: AbortSignal): Promise<Connection> {
    const { Connection } = await import('./connection.ts');
    // `refresh` keeps the reason for a failure in `problems`.
    const onToolsChanged = (): void => void this.refresh(spec.name).catch(() => {});
    const connection = new Connection(await this.#secrets.read(spec, given), onToolsChanged);
    await connection.open(spec, this.#parts.env, signal);
    return connection;
  }

  all(): McpServer[] {
    return [...this.#servers.values()];
  }

  toolkits(): string[] {
    return [...this.#servers.keys()];
  }

  describeTaken(toolkit: string): string {
    return `An MCP server is already named ${toolkit}.`;
  }

  named(name: string): McpServer {
    const server = this.#servers.get(name);
    if (!server) throw new Refusal('not_found', `There is no MCP server named "${name}".`);
    return server;
  }

  find(name: string): FoundTool | undefined {
    const server = this.#servers.get(name.split('__', 1)[0] ?? '');
    const tool = server?.tools.find((candidate) => candidate.name === name);
    return server && tool && { server, tool };
  }

  #save(server: McpServer): void {
    this.#stored.set(server.spec.name, server);
    this.#servers.set(server.spec.name, server);
    this.#onChange();
  }

  /**
   * Stores nothing unless the server answers before `cancelled` aborts. A new server's tools are accepted as
   * they first appear.
   */
  async add(spec: ServerSpec, values: SecretValues, cancelled: AbortSignal): Promise<McpServer> {
    const signal = AbortSignal.any([cancelled, this.#stopping.signal]);
    let listed: McpToolDefinition[];
    try {
      const connection = await this.#connect(spec, values, signal);
      listed = await connection.listTools().finally(() => connection.close());
      await this.#secrets.store(spec.name, values, signal);
    } catch (error) {
      throw signal.aborted ? new Refusal('cancelled', 'This was cancelled, and nothing was changed.') : error;
    }
    const before = this.#servers.get(spec.name);
    const tools = withListing(spec.name, before?.tools ?? [], listed);
    if (!before) for (const tool of tools) tool.accepted = tool.latest;
    const server = { spec, tools };
    this.problems.delete(spec.name);
    this.#save(server);
    await this.#connections.close(spec.name);
    const unused = before?.spec.secrets.filter((name) => !spec.secrets.includes(name));
    await this.#secrets.forget(spec.name, unused ?? []);
    return server;
  }

  async remove(name: string): Promise<void> {
    const { spec } = this.named(name);
    this.#stored.delete(name);
    this.#servers.delete(name);
    this.problems.delete(name);
    this.#onChange();
    await this.#connections.close(name);
    await this.#secrets.forget(name, spec.secrets);
  }

  replaceTool(server: McpServer, changed: ServerTool): void {
    const tools = server.tools.map((tool) => (tool.name === changed.name ? changed : tool));
    this.#save({ ...server, tools });
  }

  async #list(name: string, isRetry = false): Promise<[Connection, McpToolDefinition[]]> {
    const connection = await this.#connections.shared(this.named(name).spec);
    try {
      return [connection, await connection.listTools()];
    } catch (error) {
      if (isRetry || this.#stopping.signal.aborted) throw error;
      // A restarted server has forgotten our session. Listing changes nothing, so it is safe to repeat.
      await this.#connections.close(name);
      return this.#list(name, true);
    }
  }

  /** Asks the server for its tools, and holds those that differ from what was accepted. */
  async refresh(name: string): Promise<Connection> {
    const { events } = this.#parts;
    const [connection, listed] = await this.#list(name).catch((error: unknown) => {
      if (this.#servers.has(name)) this.problems.set(name, messageOf(error));
      events.changed('mcp');
      throw error;
    });
    if (this.problems.delete(name)) events.changed('mcp');
    const server = this.named(name);
    const tools = withListing(name, server.tools, listed);
    if (isSame(tools, server.tools)) return connection;
    this.#save({ ...server, tools });
    const newlyHeld = heldNames(tools).difference(heldNames(server.tools)).size;
    if (newlyHeld > 0) {
      const title = `The MCP server ${name} changed ${plural(newlyHeld, 'tool')}`;
      const body = 'What changed is held until you accept it.';
      events.emit({ type: 'notice', title, body, route: { screen: 'tools' } });
    }
    return connection;
  }

  offered(): OfferedTool[] {
    return this.all().flatMap(({ spec: { name: toolkit }, tools }) =>
      tools
        .filter((tool) => !tool.gone && !isHeld(tool))
        .map((tool) => ({
          definition: { ...tool.latest, name: tool.name },
          defaults: { toolkit, verb: verbOf(toolkit, tool).verb },
        })),
    );
  }

  /** None, because a host learns of these tools through `countersign mcp`. */
  list(): [] {
    return [];
  }

  resolve(name: string, input: JsonObject): ResolvedTool | Denial | undefined {
    const { server, tool } = this.find(name) ?? {};
    if (!server || !tool) return undefined;
    const { spec } = server;
    if (tool.gone) return { code: 'held', reason: `The server ${spec.name} no longer offers ${name}.` };
    if (isHeld(tool)) return { code: 'held', reason: `${name} is held, because its server changed it.` };
    const defaults = { toolkit: spec.name, verb: verbOf(spec.name, tool).verb };
    return { tool: name, input, defaults, run: () => this.#run(spec, tool, input) };
  }

  async #run(spec: ServerSpec, decided: ServerTool, input: JsonObject): Promise<RunResult> {
    let connection: Connection;
    try {
      // Before every call, because a server need not announce a change.
      connection = await this.refresh(spec.name);
    } catch (error) {
      return notRun(`The server ${spec.name} cannot be reached. ${messageOf(error)}`);
    }
    const now = this.find(decided.name);
    if (!now || now.tool.gone || !isSame([now.server.spec, now.tool.latest], [spec, decided.latest])) {
      return notRun(`${decided.name} is held, because its server changed it. It did not run.`);
    }
    return connection.call(decided.latest.name, input);
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#connections.closeAll();
  }
}
