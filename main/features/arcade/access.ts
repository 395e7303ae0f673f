// Arcade, as the rest of the app uses it.
import { toolkitName } from '../../../engine/catalog/entries.ts';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Halt } from '../../gate/halt/halt.ts';
import type { RunResult } from '../../gate/ports.ts';
import type { App } from '../../protocol/arcade.ts';
import type { ToolRecord } from '../../protocol/catalog.ts';
import type { Route } from '../../protocol/events.ts';
import { Throttle } from '../../system/throttle.ts';
import { filterInTurns, mapInTurns } from '../../system/yielding.ts';
import { arcadeAccount, type AccountParts } from './account.ts';
import type { ArcadeCall, ArcadeClient } from './client.ts';
import { Connections } from './connections.ts';
import { arcadeConsents, type ConsentParts } from './consents.ts';
import { execute } from './execute.ts';
import { allApps, mayUseApp, mayUse, namedTools } from './reach.ts';
import { storedCatalog, type CatalogParts } from './stored-catalog.ts';

/** Past this many apps, missing definitions are left for a sync to bring. */
const MOST_APPS_FETCHED = 20;

export type ArcadeParts = AccountParts & CatalogParts & ConsentParts & { halt: Halt };

export function arcadeAccess(parts: ArcadeParts) {
  const { halt, events, clock } = parts;
  const account = arcadeAccount(parts);
  const catalog = storedCatalog(parts, account);
  const consents = arcadeConsents(parts, account);
  const notices = new Throttle(clock, { most: 1, span: 10 * MINUTE });
  const currentPolicy = (): Policy => parts.policy.current;
  const connections = () => new Connections(parts, currentPolicy(), account, catalog);

  /** When Arcade cannot be asked, the tools that the policy names are still listed, without definitions. */
  async function toolsOf(apps: App[]): Promise<ToolRecord[]> {
    const prefixes = new Set(apps.flatMap((app) => app.prefixes.map((prefix) => prefix.toLowerCase())));
    if (apps.length <= MOST_APPS_FETCHED)
      await Promise.allSettled(prefixes.values().map((prefix) => catalog.fetchMissing(prefix)));
    const named = namedTools(currentPolicy()).filter((name) => prefixes.has(toolkitName(name).toLowerCase()));
    const defined = await mapInTurns(prefixes, (prefix) => catalog.records(prefix));
    const tools = [...named.map((name) => ({ name })), ...defined.flat()];
    return [...new Map(tools.map((tool) => [tool.name.toLowerCase(), tool])).values()];
  }

  /** The tools that a role may use, under their dotted names. */
  async function toolsForRole(roleName: string): Promise<ToolListing[]> {
    const policy = currentPolicy();
    const role = policy.roles.get(roleName);
    if (!role) return [];
    const tools = await toolsOf(allApps(policy).filter((app) => mayUseApp(role, app)));
    const usable = await filterInTurns(tools, ({ name }) => mayUse(policy, role, name));
    return usable.map(({ name, description = name, parameters = { type: 'object' } }) => ({
      name,
      description,
      parameters,
    }));
  }

  /** Decides nothing and writes no receipt: call it only from the `run` of a tool that the gate has let through. */
  async function run(call: ArcadeCall): Promise<RunResult> {
    let client: ArcadeClient;
    try {
      client = await account.client();
    } catch (error) {
      notify('key', 'An agent cannot use Arcade', messageOf(error), { screen: 'setup', id: 'arcade' });
      return { outcome: 'not_run', error: messageOf(error), refused: true };
    }
    // Arcade may be strict about letter case, which the policy is not.
    const tool = catalog.record(call.tool)?.name ?? call.tool;
    const result = await execute(client, { ...call, tool });
    if (result.outcome !== 'authorization_required') return result;

    const policy = currentPolicy();
    const role =
      call.role ?? policy.roles.values().find(({ principal }) => principal === call.principal)?.name;
    const [app, who] = [toolkitName(tool), role ?? call.principal];
    connections().noteWanted(policy.toolkitOf(tool) ?? app);
    const body = `${tool} did not run, for want of a sign-in.`;
    notify(`${call.principal} ${app}`, `Connect ${app} as ${who}`, body, { screen: 'roles', id: role });
    const error = `${who} is not signed in to ${app}, so nothing ran. The founder has been told.`;
    return { ...result, error };
  }

  function notify(topic: string, title: string, body: string, route: Route): void {
    if (notices.take(topic)) events.emit({ type: 'notice', title, body, route });
  }

  return { account, catalog, consents, halt, currentPolicy, connections, toolsOf, toolsForRole, run };
}

export type ArcadeAccess = ReturnType<typeof arcadeAccess>;
