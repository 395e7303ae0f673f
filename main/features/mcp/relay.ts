// The app's side of `countersign mcp`: what a role is offered, and the tool behind each offered name.
import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../../engine/durations.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { usableVerbs } from '../../../engine/policy/ruling.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { ToolSource } from '../../gate/ports.ts';
import type { Store } from '../../gate/store/store.ts';
import { allTools } from '../../gate/tools/all-tools.ts';
import { asMcpTool, type LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import { askingProfile } from '../../protocol/caller.ts';
import { relayedName } from '../../protocol/relay.ts';
import type { Clock } from '../../system/clock.ts';
import { safeName } from './safe-name.ts';

/** Beyond this, a list would crowd out a model's context, and searching serves it better. */
const MOST_ARCADE_TOOLS = 200;
/** A change to any of these may change what a role is offered. */
const TOPICS = ['tools', 'policy', 'catalog'];

export type RelayParts = { store: Store; events: Events; clock: Clock; policy: { readonly current: Policy } };

export interface ArcadeTools {
  /** Lists the helpers, such as `arcade_execute`, and resolves those and every dotted name. */
  source: ToolSource;
  toolsForRole(role: string): Promise<ToolListing[]>;
}

export function createRelay(parts: RelayParts, toolkits: LocalToolkits, arcade: ArcadeTools) {
  const { store, events, clock, policy } = parts;
  /** Offered name → Arcade's dotted one. Stored, since a client keeps its list across the app's restarts. */
  const arcadeNames = store.collection<string>('mcp-arcade-names');
  let revision = randomUUID();
  let nextRevision = Promise.withResolvers<undefined>();
  events.subscribe((event) => {
    if (event.type !== 'changed' || !TOPICS.includes(event.topic)) return;
    revision = randomUUID();
    nextRevision.resolve(undefined);
    nextRevision = Promise.withResolvers();
  });

  function underOfferedName(tool: ToolListing): ToolListing {
    const name = safeName(tool.name, (taken) => (arcadeNames.get(taken) ?? tool.name) !== tool.name);
    if (!arcadeNames.get(name)) arcadeNames.set(name, tool.name);
    return { ...tool, name };
  }

  async function arcadeOffer(role: string): Promise<ToolListing[]> {
    // Arcade being out of reach must not hide the other tools, and its own helpers can then say why.
    const tools = await arcade.toolsForRole(role).catch(() => undefined);
    if (!tools || tools.length > MOST_ARCADE_TOOLS) return arcade.source.list();
    return tools.length === 0 ? [] : [...arcade.source.list(), ...tools.map(underOfferedName)];
  }

  const commands = {
    async 'mcp.tools'(_, caller) {
      const profile = askingProfile(caller) ?? 'default';
      const role = policy.current.roleOf(profile);
      const ofArcade = role ? await arcadeOffer(role.name) : [];
      const { current } = policy;
      const local = toolkits.offered().flatMap(({ definition, defaults }) => {
        const verbs = usableVerbs(current, current.roleOf(profile), definition.name, defaults);
        return verbs.length > 0 ? definition : [];
      });
      return [...ofArcade.map(asMcpTool), ...local];
    },
    /** A word that changes whenever an offer may have. It waits up to a minute for one that differs from `after`. */
    async 'mcp.revision'({ after }) {
      if (after === revision)
        await Promise.race([nextRevision.promise, new Promise<void>((wake) => clock.after(MINUTE, wake))]);
      return revision;
    },
  } satisfies Handlers;

  /** Whoever asks under the relayed name gets the tool itself, run by the app, so no call is decided twice. */
  const source: ToolSource = {
    list: () => [],
    resolve(tool, input) {
      const name = relayedName(tool);
      if (name === undefined) return undefined;
      const local = allTools(toolkits.sources).resolve(name, input);
      const resolved = local ?? arcade.source.resolve(arcadeNames.get(name) ?? name, input);
      if (resolved && ('code' in resolved || resolved.run)) return resolved;
      return { code: 'no_rule', reason: `Countersign offers no tool named ${name}.` };
    },
  };
  return { commands, source };
}
