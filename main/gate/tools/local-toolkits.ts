// The toolkits that are not Arcade's. The policy must know their names, so that a role may name one without declaring it.
import { VERBS, type ToolDefaults } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { usableVerbs } from '../../../engine/policy/ruling.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { McpToolDefinition } from '../../protocol/mcp.ts';
import type { ToolkitRoles } from '../../protocol/tools.ts';
import type { Handlers } from '../command.ts';
import type { Events } from '../events.ts';
import type { PolicyStore } from '../policy/policy-store.ts';
import type { RunResult, ToolSource } from '../ports.ts';

export type OfferedTool = { definition: McpToolDefinition; defaults: ToolDefaults };

/** The result of a call that plainly did nothing, so that its money is released. */
export const notRun = (error: string): RunResult => ({ outcome: 'not_run', refused: true, error });

export const asMcpTool = ({ name, description, parameters }: ToolListing): McpToolDefinition => ({
  name,
  description,
  inputSchema: { ...parameters, type: 'object' },
});

/** A source of toolkits that the founder adds and the app runs. */
export interface ToolkitSource extends ToolSource {
  toolkits(): string[];
  /** The tools that can be called now. */
  offered(): OfferedTool[];
  /** Tells the founder that one of these toolkits has the name. */
  describeTaken(toolkit: string): string;
}

interface ToolkitsUses {
  policy: PolicyStore;
  events: Events;
  toolsChanged(): void;
}

export class LocalToolkits {
  readonly sources: ToolkitSource[] = [];
  readonly commands = {
    'tools.toolkits': () => this.#names,
    'tools.byRole': () => this.#byRole(),
  } satisfies Handlers;
  readonly #uses: ToolkitsUses;
  readonly #ofHosts: string[];
  #names: string[] = [];

  /** `ofHosts` names the toolkits that hosts run themselves. */
  constructor(uses: ToolkitsUses, ofHosts: string[]) {
    this.#uses = uses;
    this.#ofHosts = ofHosts;
  }

  add(source: ToolkitSource): void {
    this.sources.push(source);
    this.#tellPolicy();
  }

  /** A source calls this after each change to its tools. The policy is told first, because open calls are rechecked. */
  changed(): void {
    if (this.#tellPolicy()) this.#uses.events.changed('policy');
    this.#uses.toolsChanged();
  }

  /** Whether the names have changed. */
  #tellPolicy(): boolean {
    const names = [...this.#ofHosts, ...this.sources.flatMap((source) => source.toolkits())];
    if (names.join() === this.#names.join()) return false;
    this.#names = names;
    this.#uses.policy.useLocalToolkits(names);
    return true;
  }

  refuseIfTaken(toolkit: string, wantedBy: ToolkitSource): void {
    const owner = this.sources.find((source) => source !== wantedBy && source.toolkits().includes(toolkit));
    if (owner) throw new Refusal('taken', owner.describeTaken(toolkit));
  }

  offered(): OfferedTool[] {
    return this.sources.flatMap((source) => source.offered());
  }

  #byRole(): ToolkitRoles[] {
    const policy = this.#uses.policy.current;
    return [...Map.groupBy(this.offered(), ({ defaults }) => defaults.toolkit)].map(([toolkit, tools]) => ({
      toolkit,
      roles: [...policy.roles.values()].map((role) => {
        const usable = tools.flatMap((tool) =>
          usableVerbs(policy, role, tool.definition.name, tool.defaults),
        );
        return { role: role.name, verbs: VERBS.filter((verb) => usable.includes(verb)) };
      }),
    }));
  }
}
