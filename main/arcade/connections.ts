// What each role must be signed in to, and whether it is.
import { messageOf } from '../../engine/errors.ts';
import type { Policy, Role } from '../../engine/policy/policy.ts';
import type { Collection } from '../../engine/store/collection.ts';
import type { Core } from '../service/core.ts';
import type { Account } from './account.ts';
import type { Connection, Requirement } from './client.ts';
import { allApps, isGranted, mayUse, type App } from './reach.ts';
import type { StoredCatalog } from './stored-catalog.ts';
import type { ToolRecord } from './tool-record.ts';

export interface Standing {
  /** `partial`: signed in, without every scope. `not_listed`: Arcade has no such toolkit. */
  state: 'connected' | 'partial' | 'missing' | 'no_sign_in' | 'not_listed' | 'unknown';
  providers: string[];
  /** Why the state is `unknown`. */
  problem?: string;
}

/** One requirement for each provider, with all of its scopes. */
export function mergeRequirements(requirements: Requirement[]): Requirement[] {
  const merged = new Map<string, Requirement>();
  for (const each of requirements) {
    const scopes = new Set([...(merged.get(each.provider)?.scopes ?? []), ...each.scopes]);
    merged.set(each.provider, { ...each, scopes: [...scopes].sort() });
  }
  return [...merged.values()];
}

function remember<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** Lives for one command, and asks Arcade about each principal and app once. */
export class Connections {
  readonly policy: Policy;
  readonly #account: Account;
  readonly #catalog: StoredCatalog;
  readonly #asked: Collection<true>;
  readonly #held = new Map<string, Promise<Connection[]>>();
  readonly #tools = new Map<string, Promise<ToolRecord[]>>();

  constructor(core: Core, account: Account, catalog: StoredCatalog) {
    this.policy = core.policy.current;
    this.#account = account;
    this.#catalog = catalog;
    this.#asked = core.store.collection('arcade-apps');
  }

  /** A grant on `*` reaches every app in the catalog, so those count only once somebody has wanted them. */
  appsInUse(): App[] {
    const roles = [...this.policy.roles.values()];
    const named = new Set(roles.flatMap(({ grants }) => grants.map(({ toolkit }) => toolkit)));
    return allApps(this.policy).filter(
      (app) =>
        (named.has(app.name) || this.policy.declaredToolkits.has(app.name) || this.#asked.get(app.name)) &&
        roles.some((role) => isGranted(role, app)),
    );
  }

  noteWanted(appName: string): void {
    this.#asked.set(appName, true);
  }

  held(principal: string): Promise<Connection[]> {
    return remember(this.#held, principal, async () => (await this.#account.client()).connections(principal));
  }

  /** The sign-ins behind the tools of `app` that the role may use. */
  async needs(role: Role, app: App): Promise<Requirement[]> {
    const { policy } = this;
    if (!isGranted(role, app)) return [];
    const opener = Object.entries(policy.file.connect ?? {}).find(
      ([name]) => name.toLowerCase() === app.name,
    )?.[1];
    const tools = (await this.#toolsOf(app)).filter(
      ({ name }) => name === opener || mayUse(policy, role, name),
    );
    return mergeRequirements(tools.flatMap(({ signIn }) => signIn ?? []));
  }

  async standing(role: Role, app: App): Promise<Standing> {
    try {
      if ((await this.#toolsOf(app)).length === 0) return { state: 'not_listed', providers: [] };
      const needs = await this.needs(role, app);
      const providers = needs.map(({ provider }) => provider);
      if (needs.length === 0) return { state: 'no_sign_in', providers };
      const held = (await this.held(role.principal)).filter(({ provider }) => providers.includes(provider));
      const isMet = ({ provider, scopes }: Requirement): boolean => {
        const own = held.filter((connection) => connection.provider === provider);
        return own.length > 0 && scopes.every((scope) => own.some((each) => each.scopes.includes(scope)));
      };
      return { state: needs.every(isMet) ? 'connected' : held.length > 0 ? 'partial' : 'missing', providers };
    } catch (error) {
      return { state: 'unknown', providers: [], problem: messageOf(error) };
    }
  }

  #toolsOf({ name, prefixes }: App): Promise<ToolRecord[]> {
    return remember(this.#tools, name, async () => {
      await Promise.all(prefixes.map((prefix) => this.#catalog.fetchMissing(prefix)));
      return prefixes.flatMap((prefix) => this.#catalog.records(prefix));
    });
  }
}
