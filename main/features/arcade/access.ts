// Arcade, as the rest of the app uses it.
import { toolkitName } from '../../../engine/catalog/entries.ts';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Halt } from '../../gate/halt/halt.ts';
import type { RunResult } from '../../gate/ports.ts';
import type { App, SignIn } from '../../protocol/arcade.ts';
import type { ToolRecord } from '../../protocol/catalog.ts';
import type { Route } from '../../protocol/events.ts';
import { Throttle } from '../../system/throttle.ts';
import { filterInTurns, mapInTurns } from '../../system/yielding.ts';
import { Account, type AccountParts } from './account.ts';
import type { ArcadeCall, ArcadeClient } from './client.ts';
import { connect, type WantedSignIns } from './connect.ts';
import { Connections } from './connections.ts';
import { Consents, type ConsentParts } from './consents.ts';
import { execute } from './execute.ts';
import { allApps, mayUseApp, mayUse, namedTools } from './reach.ts';
import { StoredCatalog, type CatalogParts } from './stored-catalog.ts';

/** Past this many apps, missing definitions are left for a sync to bring. */
const MOST_APPS_FETCHED = 20;

export type ArcadeParts = AccountParts & CatalogParts & ConsentParts & { halt: Halt };

export class ArcadeAccess {
  readonly account: Account;
  readonly catalog: StoredCatalog;
  readonly consents: Consents;
  readonly #parts: ArcadeParts;
  readonly #notices: Throttle;

  constructor(parts: ArcadeParts) {
    this.#parts = parts;
    this.#notices = new Throttle(parts.clock, { most: 1, span: 10 * MINUTE });
    this.account = new Account(parts);
    this.catalog = new StoredCatalog(parts, this.account);
    this.consents = new Consents(parts, this.account);
  }

  get policy(): Policy {
    return this.#parts.policy.current;
  }

  get isHalted(): boolean {
    return Boolean(this.#parts.halt.current);
  }

  connections(): Connections {
    return new Connections(this.#parts, this.policy, this.account, this.catalog);
  }

  /** Whoever holds a link chooses the account that its role acts in, so an agent gets only its own. */
  async connectAgent(profile: string, wanted: WantedSignIns): Promise<SignIn[]> {
    const role = this.policy.roleOf(profile)?.name;
    if (role === undefined) throw new Refusal('unknown_role', 'The policy gives this agent no role.');
    if ((wanted.role ?? role) !== role) throw new Refusal('no_grant', `This agent can connect only ${role}.`);
    const stop = this.#parts.halt.denialFor(role);
    if (stop) throw new Refusal(stop.code, stop.reason);
    return connect(this.connections(), this.consents, { ...wanted, role });
  }

  /** When Arcade cannot be asked, the tools that the policy names are still listed, without definitions. */
  async toolsOf(apps: App[]): Promise<ToolRecord[]> {
    const prefixes = new Set(apps.flatMap((app) => app.prefixes.map((prefix) => prefix.toLowerCase())));
    if (apps.length <= MOST_APPS_FETCHED)
      await Promise.allSettled(prefixes.values().map((prefix) => this.catalog.fetchMissing(prefix)));
    const named = namedTools(this.policy).filter((name) => prefixes.has(toolkitName(name).toLowerCase()));
    const defined = await mapInTurns(prefixes, (prefix) => this.catalog.records(prefix));
    const tools = [...named.map((name) => ({ name })), ...defined.flat()];
    return [...new Map(tools.map((tool) => [tool.name.toLowerCase(), tool])).values()];
  }

  /** The tools that a role may use, under their dotted names. */
  async toolsForRole(roleName: string): Promise<ToolListing[]> {
    const { policy } = this;
    const role = policy.roles.get(roleName);
    if (!role) return [];
    const tools = await this.toolsOf(allApps(policy).filter((app) => mayUseApp(role, app)));
    const usable = await filterInTurns(tools, ({ name }) => mayUse(policy, role, name));
    return usable.map(({ name, description = name, parameters = { type: 'object' } }) => ({
      name,
      description,
      parameters,
    }));
  }

  /** Decides nothing and writes no receipt: call it only from the `run` of a tool that the gate has let through. */
  async run(call: ArcadeCall): Promise<RunResult> {
    let client: ArcadeClient;
    try {
      client = await this.account.client();
    } catch (error) {
      this.#notify('key', 'An agent cannot use Arcade', messageOf(error), { screen: 'setup', id: 'arcade' });
      return { outcome: 'not_run', error: messageOf(error), refused: true };
    }
    // Arcade may be strict about letter case, which the policy is not.
    const tool = this.catalog.record(call.tool)?.name ?? call.tool;
    const result = await execute(client, { ...call, tool });
    if (result.outcome !== 'authorization_required') return result;

    const { policy } = this;
    const role =
      call.role ?? policy.roles.values().find(({ principal }) => principal === call.principal)?.name;
    const [app, who] = [toolkitName(tool), role ?? call.principal];
    this.connections().noteWanted(policy.toolkitOf(tool) ?? app);
    const body = `${tool} did not run, for want of a sign-in.`;
    this.#notify(`${call.principal} ${app}`, `Connect ${app} as ${who}`, body, { screen: 'roles', id: role });
    return {
      ...result,
      error: `${who} is not signed in to ${app}, so nothing ran. The founder has been told.`,
    };
  }

  #notify(topic: string, title: string, body: string, route: Route): void {
    if (this.#notices.take(topic)) this.#parts.events.emit({ type: 'notice', title, body, route });
  }
}
