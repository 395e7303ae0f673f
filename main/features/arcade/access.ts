// Arcade, as the rest of the app uses it.
import { toolkitName } from '../../../engine/catalog/entries.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { RunResult } from '../../gate/ports.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Core } from '../../gate/core.ts';
import { filterInTurns } from '../../system/yielding.ts';
import { Account } from './account.ts';
import type { ArcadeClient } from './client.ts';
import { Connections } from './connections.ts';
import { Consents } from './consents.ts';
import { execute, type Execution } from './execute.ts';
import { allApps, isGranted, mayUse, toolsOf, type App } from './reach.ts';
import { StoredCatalog } from './stored-catalog.ts';
import type { ToolRecord } from './tool-record.ts';

const QUIET_AFTER_NOTICE = 10 * 60_000;
/** Past this many apps, missing definitions are left for a sync to bring. */
const MOST_APPS_FETCHED = 20;

export class ArcadeAccess {
  readonly core: Core;
  readonly account: Account;
  readonly catalog: StoredCatalog;
  readonly consents: Consents;
  readonly #noticedAt = new Map<string, number>();

  constructor(core: Core) {
    this.core = core;
    this.account = new Account(core);
    this.catalog = new StoredCatalog(core, this.account);
    this.consents = new Consents(core, this.account);
  }

  connections(): Connections {
    return new Connections(this.core, this.account, this.catalog);
  }

  /** When Arcade cannot be asked, the tools that the policy names are still listed, without definitions. */
  async tools(apps: App[]): Promise<ToolRecord[]> {
    if (apps.length <= MOST_APPS_FETCHED)
      await Promise.allSettled(
        apps.flatMap(({ prefixes }) => prefixes).map((each) => this.catalog.fetchMissing(each)),
      );
    return toolsOf(this.core.policy.current, this.catalog, apps);
  }

  async run(call: Execution): Promise<RunResult> {
    let client: ArcadeClient;
    try {
      client = await this.account.client();
    } catch (error) {
      this.#notice('key', 'An agent cannot use Arcade', messageOf(error), { screen: 'setup', id: 'arcade' });
      return { outcome: 'not_run', error: messageOf(error), refused: true };
    }
    // Arcade may be strict about letter case, which the policy is not.
    const tool = this.catalog.record(call.tool)?.name ?? call.tool;
    const result = await execute(client, { ...call, tool });
    if (result.outcome !== 'authorization_required') return result;

    const policy = this.core.policy.current;
    const role =
      call.role ?? policy.roles.values().find(({ principal }) => principal === call.principal)?.name;
    const [app, who] = [toolkitName(tool), role ?? call.principal];
    this.connections().noteWanted(policy.toolkitOf(tool) ?? app.toLowerCase());
    this.core.events.changed('arcade');
    this.#notice(
      `${call.principal} ${app}`,
      `Connect ${app} as ${who}`,
      `${tool} did not run, for want of a sign-in.`,
      {
        screen: 'roles',
        id: role,
      },
    );
    return {
      ...result,
      error: `${who} is not signed in to ${app}, so nothing ran. The founder has been told.`,
    };
  }

  #notice(
    topic: string,
    title: string,
    body: string,
    route: { screen: 'roles' | 'setup'; id?: string },
  ): void {
    const now = this.core.clock.now();
    if (now - (this.#noticedAt.get(topic) ?? -Infinity) < QUIET_AFTER_NOTICE) return;
    this.#noticedAt.set(topic, now);
    this.core.events.emit({ type: 'notice', title, body, route });
  }
}

const accesses = new WeakMap<Core, ArcadeAccess>();

export function arcadeOf(core: Core): ArcadeAccess {
  const access = accesses.get(core) ?? new ArcadeAccess(core);
  accesses.set(core, access);
  return access;
}

/** Decides nothing and writes no receipt: call it only from the `run` of a tool that the gate has let through. */
export function runArcadeTool(core: Core, call: Execution): Promise<RunResult> {
  return arcadeOf(core).run(call);
}

/** The Arcade tools that a role may use, under their dotted names. */
export async function arcadeToolListings(core: Core, roleName: string): Promise<ToolListing[]> {
  const policy = core.policy.current;
  const role = policy.roles.get(roleName);
  if (!role) return [];
  const tools = await arcadeOf(core).tools(allApps(policy).filter((app) => isGranted(role, app)));
  const usable = await filterInTurns(tools, ({ name }) => mayUse(policy, role, name));
  return usable.map(({ name, description = name, parameters = { type: 'object' } }) => ({
    name,
    description,
    parameters,
  }));
}
