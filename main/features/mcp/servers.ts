// The founder's MCP servers, and which of their tools' definitions the founder has accepted.
import { stricterVerb, type Denial, type Verb } from '../../../engine/call.ts';
import type { Classification } from '../../../engine/catalog/classify.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { canonicalJson, type JsonObject } from '../../../engine/json.ts';
import type { ResolvedTool, RunContext, RunResult, ToolSource } from '../../gate/ports.ts';
import type { ToolDefaults, ToolListing } from '../../../engine/tools/tool.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { plural } from '../../../engine/text/visible.ts';
import { classifyMcpTool, safeName } from '../../../engine/tools/mcp.ts';
import type { Core } from '../../gate/core.ts';
import type { Connection, ToolDefinition } from './connection.ts';
import { Connections, keychainAccount } from './connections.ts';
import type { ServerSpec } from './server-spec.ts';

export interface ServerTool {
  /** What agents, rules and receipts call it: `server__tool`. Kept once given. */
  name: string;
  /** As the server last described it. */
  latest: ToolDefinition;
  /** Absent for a tool that appeared after the server was added. */
  accepted?: ToolDefinition;
  /** The founder's choice, for the accepted definition only. */
  verb?: Verb;
  /** No longer listed. Remembered, so that it cannot return changed and unnoticed. */
  gone?: boolean;
}

export interface Server {
  spec: ServerSpec;
  tools: ServerTool[];
}

const isSame = (first: unknown, second: unknown): boolean => canonicalJson(first) === canonicalJson(second);

export const isHeld = ({ latest, accepted }: ServerTool): boolean => !isSame(latest, accepted);

/** The tool's own verb, which the policy may override. For a held tool, the one that accepting it would give. */
export function verbOf(server: string, tool: ServerTool): Classification & { isChosen: boolean } {
  const classified = classifyMcpTool(server, tool.latest.name, tool.latest.annotations);
  const { verb } = tool;
  // A verb that the founder chose outlives the definition only where it is the stricter.
  return verb && (!isHeld(tool) || stricterVerb(verb, classified.verb) !== classified.verb)
    ? { verb, reason: 'You chose this verb.', isChosen: true }
    : { ...classified, isChosen: false };
}

function withListing({ spec, tools: known }: Server, listed: ToolDefinition[]): ServerTool[] {
  const byName = new Map(listed.map((definition) => [definition.name, definition]));
  const tools = known.map(({ gone, ...tool }): ServerTool => {
    const latest = byName.get(tool.latest.name);
    byName.delete(tool.latest.name);
    return latest ? { ...tool, latest } : { ...tool, gone: true };
  });
  const taken = new Set(tools.map(({ name }) => name));
  for (const latest of byName.values()) {
    const name = safeName(`${spec.name}__${latest.name}`, (candidate) => taken.has(candidate));
    taken.add(name);
    tools.push({ name, latest });
  }
  return tools.filter(({ gone, accepted }) => accepted ?? !gone);
}

const heldNames = (tools: ServerTool[]): string[] =>
  tools.filter((tool) => !tool.gone && isHeld(tool)).map(({ name }) => name);

const notRun = (error: string): RunResult => ({ outcome: 'not_run', refused: true, error });

export class McpServers implements ToolSource {
  readonly #core: Core;
  readonly #stored: Collection<Server>;
  readonly #connections: Connections;
  readonly #servers: Map<string, Server>;
  readonly #stopping = new AbortController();
  /** Why each server last failed to answer. */
  readonly problems = new Map<string, string>();

  constructor(core: Core) {
    this.#core = core;
    this.#stored = core.store.collection('mcp-servers');
    this.#servers = new Map(this.#stored.entries());
    // A failure is kept in `problems`.
    this.#connections = new Connections(core, (name) => void this.refresh(name).catch(() => {}));
  }

  all(): Server[] {
    return [...this.#servers.values()];
  }

  has(name: string): boolean {
    return this.#servers.has(name);
  }

  named(name: string): Server {
    const server = this.#servers.get(name);
    if (!server) throw new Refusal('not_found', `There is no MCP server named "${name}".`);
    return server;
  }

  find(name: string): { server: Server; tool: ServerTool } | undefined {
    const server = this.#servers.get(name.split('__', 1)[0] ?? '');
    const tool = server?.tools.find((candidate) => candidate.name === name);
    return server && tool && { server, tool };
  }

  #save(server: Server): void {
    this.#stored.set(server.spec.name, server);
    this.#servers.set(server.spec.name, server);
    this.#core.events.changed('mcp', 'tools');
  }

  async #tryOut(
    spec: ServerSpec,
    secrets: Record<string, string>,
    signal: AbortSignal,
  ): Promise<ToolDefinition[]> {
    const connection = await this.#connections.open(spec, secrets, signal);
    return connection.listTools().finally(() => connection.close());
  }

  /** A keychain can keep the founder waiting, so a cancellation or a failure meanwhile puts the old values back. */
  async #storeSecrets(server: string, secrets: Record<string, string>, signal: AbortSignal): Promise<void> {
    const { keychain } = this.#core;
    const replaced = new Map<string, string | undefined>();
    try {
      for (const [secret, value] of Object.entries(secrets)) {
        const account = keychainAccount(server, secret);
        const earlier = await keychain.get(account);
        await keychain.set(account, value);
        replaced.set(account, earlier);
      }
      signal.throwIfAborted();
    } catch (error) {
      for (const [account, value] of replaced)
        await (value ? keychain.set(account, value) : keychain.delete(account));
      throw error;
    }
  }

  /**
   * Stores nothing unless the server answers before `cancelled` aborts. A new server's tools are accepted as
   * they first appear.
   */
  async add(spec: ServerSpec, secrets: Record<string, string>, cancelled: AbortSignal): Promise<Server> {
    const signal = AbortSignal.any([cancelled, this.#stopping.signal]);
    let listed: ToolDefinition[];
    try {
      listed = await this.#tryOut(spec, secrets, signal);
      await this.#storeSecrets(spec.name, secrets, signal);
    } catch (error) {
      throw signal.aborted ? new Refusal('cancelled', 'This was cancelled, and nothing was changed.') : error;
    }
    const before = this.#servers.get(spec.name);
    const tools = withListing({ spec, tools: before?.tools ?? [] }, listed);
    const server = {
      spec,
      tools: before ? tools : tools.map((tool) => ({ ...tool, accepted: tool.latest })),
    };
    this.problems.delete(spec.name);
    this.#save(server);
    await this.#connections.close(spec.name);
    await this.#forgetSecrets(
      spec.name,
      before?.spec.secrets.filter((secret) => !spec.secrets.includes(secret)) ?? [],
    );
    return server;
  }

  async #forgetSecrets(server: string, secrets: string[]): Promise<void> {
    const { keychain } = this.#core;
    if (secrets.length === 0 || !(await keychain.available())) return;
    for (const secret of secrets) await keychain.delete(keychainAccount(server, secret));
  }

  async remove(name: string): Promise<void> {
    const { spec } = this.named(name);
    this.#stored.delete(name);
    this.#servers.delete(name);
    this.problems.delete(name);
    this.#core.events.changed('mcp', 'tools');
    await this.#connections.close(name);
    await this.#forgetSecrets(name, spec.secrets);
  }

  change(server: Server, changed: ServerTool): void {
    this.#save({
      ...server,
      tools: server.tools.map((tool) => (tool.name === changed.name ? changed : tool)),
    });
  }

  async #list(name: string): Promise<[Connection, ToolDefinition[]]> {
    const connection = await this.#connections.shared(this.named(name).spec);
    try {
      return [connection, await connection.listTools()];
    } catch (error) {
      if (this.#stopping.signal.aborted) throw error;
      // A restarted server has forgotten our session. Listing changes nothing, so it is safe to repeat.
      await this.#connections.close(name);
      const fresh = await this.#connections.shared(this.named(name).spec);
      return [fresh, await fresh.listTools()];
    }
  }

  /** Asks the server for its tools, and holds those that differ from what was accepted. */
  async refresh(name: string): Promise<Connection> {
    const { events } = this.#core;
    const [connection, listed] = await this.#list(name).catch((error: unknown) => {
      if (this.has(name)) this.problems.set(name, messageOf(error));
      events.changed('mcp');
      throw error;
    });
    if (this.problems.delete(name)) events.changed('mcp');
    const server = this.named(name);
    const tools = withListing(server, listed);
    if (isSame(tools, server.tools)) return connection;
    this.#save({ ...server, tools });
    const newlyHeld = new Set(heldNames(tools)).difference(new Set(heldNames(server.tools))).size;
    if (newlyHeld > 0) {
      const title = `The MCP server ${name} changed ${plural(newlyHeld, 'tool')}`;
      events.emit({
        type: 'notice',
        title,
        body: 'What changed is held until you accept it.',
        route: { screen: 'tools' },
      });
    }
    return connection;
  }

  /** The tools that agents are offered, under their names here. */
  offered(): { definition: ToolDefinition; defaults: ToolDefaults }[] {
    return this.all().flatMap(({ spec: { name: toolkit }, tools }) =>
      tools
        .filter((tool) => !tool.gone && !isHeld(tool))
        .map((tool) => ({
          definition: { ...tool.latest, name: tool.name },
          defaults: { toolkit, verb: verbOf(toolkit, tool).verb },
        })),
    );
  }

  /** Hermes reaches these through its own MCP client. */
  list(): ToolListing[] {
    return [];
  }

  resolve(name: string, input: JsonObject): ResolvedTool | Denial | undefined {
    const found = this.find(name);
    if (!found) return undefined;
    const { spec } = found.server;
    const { tool } = found;
    if (tool.gone) return { code: 'held', reason: `The server ${spec.name} no longer offers ${name}.` };
    if (isHeld(tool)) return { code: 'held', reason: `${name} is held, because its server changed it.` };
    const { verb } = verbOf(spec.name, tool);
    const run = async (decided: RunContext): Promise<RunResult> => {
      const outcome = await this.#run(spec, tool, input);
      return outcome.outcome === 'may_have_run' && decided.verb === 'look'
        ? { ...outcome, outcome: 'error' }
        : outcome;
    };
    return { tool: name, input, defaults: { toolkit: spec.name, verb }, run };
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
