// The app's side of `countersign mcp`: what a role is offered, and the tool behind each offered name.
import { randomUUID } from 'node:crypto';
import type { Denial } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { ResolvedTool, ToolSource } from '../../gate/ports.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { relayedName, safeName } from '../../../engine/tools/mcp.ts';
import { arcadeOf, arcadeToolListings } from '../arcade/access.ts';
import { ArcadeSource } from '../arcade/source.ts';
import type { Core } from '../../gate/core.ts';
import type { CommandTools } from '../command-tools/command-tools.ts';
import type { ToolDefinition } from './connection.ts';
import type { McpServers } from './servers.ts';

/** Beyond this, a list would crowd out a model's context, and searching serves it better. */
const MOST_ARCADE_TOOLS = 200;
const TOPICS = ['tools', 'policy', 'catalog'];
const LONGEST_WAIT = 60_000;

const asDefinition = ({ name, description, parameters }: ToolListing): ToolDefinition => ({
  name,
  description,
  inputSchema: { ...parameters, type: 'object' },
});

export class Relay implements ToolSource {
  readonly #core: Core;
  readonly #commandTools: CommandTools;
  readonly #servers: McpServers;
  readonly #arcade: ToolSource;
  /** Offered name → Arcade's dotted one. Stored, since a client keeps its list across our restarts. */
  readonly #arcadeNames: Collection<string>;
  #revision = randomUUID();
  #nextRevision = Promise.withResolvers<undefined>();

  constructor(core: Core, commandTools: CommandTools, servers: McpServers) {
    this.#core = core;
    this.#commandTools = commandTools;
    this.#servers = servers;
    this.#arcade = new ArcadeSource(arcadeOf(core));
    this.#arcadeNames = core.store.collection('mcp-arcade-names');
    core.events.subscribe((event) => {
      if (event.type !== 'changed' || !TOPICS.includes(event.topic)) return;
      this.#revision = randomUUID();
      this.#nextRevision.resolve(undefined);
      this.#nextRevision = Promise.withResolvers();
    });
  }

  /** A word that changes whenever an offer may have. Waits a while for it to differ from `known`. */
  async revisionAfter(known: string | undefined): Promise<string> {
    if (known !== this.#revision) return this.#revision;
    const timeUp = new Promise<void>((resolve) => this.#core.clock.after(LONGEST_WAIT, resolve));
    await Promise.race([this.#nextRevision.promise, timeUp]);
    return this.#revision;
  }

  async #arcadeOffer(profile: string): Promise<ToolListing[]> {
    const role = this.#core.policy.current.roleOf(profile);
    // Arcade being out of reach must not hide the other tools, and its own helpers can then say why.
    const tools = role ? await arcadeToolListings(this.#core, role.name).catch(() => undefined) : [];
    if (!tools || tools.length > MOST_ARCADE_TOOLS) return this.#arcade.list();
    if (tools.length === 0) return [];
    const named = tools.map((tool) => {
      const name = safeName(
        tool.name,
        (candidate) => (this.#arcadeNames.get(candidate) ?? tool.name) !== tool.name,
      );
      if (!this.#arcadeNames.get(name)) this.#arcadeNames.set(name, tool.name);
      return { ...tool, name };
    });
    return [...this.#arcade.list(), ...named];
  }

  async offerTo(profile: string): Promise<ToolDefinition[]> {
    const { gate } = this.#core;
    const arcade = await this.#arcadeOffer(profile);
    const commands = this.#commandTools
      .listings()
      .filter(({ name, defaults }) => gate.mayUse(profile, name, defaults));
    const upstream = this.#servers
      .offered()
      .filter(({ definition, defaults }) => gate.mayUse(profile, definition.name, defaults))
      .map(({ definition }) => definition);
    return [...[...arcade, ...commands].map(asDefinition), ...upstream];
  }

  list(): ToolListing[] {
    return [];
  }

  /** Whoever asks under the relayed name gets the tool itself, run by the app, so no call is decided twice. */
  resolve(tool: string, input: JsonObject): ResolvedTool | Denial | undefined {
    const name = relayedName(tool);
    if (name === undefined) return undefined;
    const own = this.#servers.resolve(name, input) ?? this.#commandTools.resolve(name, input);
    const resolved = own ?? this.#arcade.resolve(this.#arcadeNames.get(name) ?? name, input);
    if (resolved && ('code' in resolved || resolved.run)) return resolved;
    return { code: 'no_rule', reason: `Countersign offers no tool named ${name}.` };
  }
}
