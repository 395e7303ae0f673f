// What each role must be signed in to, and whether it is.
import { messageOf } from '../../../engine/errors.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import type { Events } from '../../gate/events.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { App, SignInStatus } from '../../protocol/arcade.ts';
import type { Requirement, ToolRecord } from '../../protocol/catalog.ts';
import type { Account } from './account.ts';
import type { AuthProvider, ArcadeConnection } from './client.ts';
import { allApps, mayUseApp, mayUse } from './reach.ts';
import type { StoredCatalog } from './stored-catalog.ts';

interface ConnectionParts {
  store: Store;
  receipts: Receipts;
  events: Events;
}

export const isFor = ({ provider, instance }: ArcadeConnection, named: string): boolean =>
  provider === named || instance === named;

/** One requirement for each provider, with all of its scopes. */
export function mergeRequirements(requirements: Requirement[]): Requirement[] {
  const merged = new Map<string, Requirement>();
  for (const each of requirements) {
    const scopes = new Set([...(merged.get(each.provider)?.scopes ?? []), ...each.scopes]);
    merged.set(each.provider, { ...each, scopes: [...scopes].sort() });
  }
  return [...merged.values()];
}

const requirementsOf = (tools: ToolRecord[]): Requirement[] =>
  mergeRequirements(tools.flatMap(({ signIn }) => signIn ?? []));

function remember<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** Make one for each command: it asks Arcade about a principal or an app once, and keeps the answer. */
export class Connections {
  readonly policy: Policy;
  readonly #parts: ConnectionParts;
  readonly #account: Account;
  readonly #catalog: StoredCatalog;
  readonly #wantedApps: Collection<true>;
  /** Principals that were signed in or began to, so that they are still asked about once their role is gone. */
  readonly #signedIn: Collection<true>;
  #providers?: Promise<AuthProvider[]>;
  readonly #connections = new Map<string, Promise<ArcadeConnection[]>>();
  readonly #tools = new Map<string, Promise<ToolRecord[]>>();

  constructor(parts: ConnectionParts, policy: Policy, account: Account, catalog: StoredCatalog) {
    this.policy = policy;
    this.#parts = parts;
    this.#account = account;
    this.#catalog = catalog;
    this.#wantedApps = parts.store.collection('arcade-apps');
    this.#signedIn = parts.store.collection('arcade-principals');
  }

  /** A permission on `*` reaches every app in the catalog, so those count only once somebody has asked for them. */
  appsInUse(): App[] {
    const roles = [...this.policy.roles.values()];
    const named = this.policy.permittedToolkits.union(this.policy.declaredToolkits);
    return allApps(this.policy).filter(
      (app) =>
        (named.has(app.name) || this.#wantedApps.get(app.name)) && roles.some((role) => mayUseApp(role, app)),
    );
  }

  noteWanted(appName: string): void {
    this.#wantedApps.set(appName.toLowerCase(), true);
    this.#parts.events.changed('arcade');
  }

  #noteSignedIn(principal: string): void {
    if (!this.#signedIn.get(principal)) this.#signedIn.set(principal, true);
  }

  /** Those of the policy's roles, and any other that may still be signed in. */
  principals(): string[] {
    const present = [...this.policy.roles.values()].map(({ principal }) => principal);
    return [...new Set([...present, ...this.#signedIn.entries().map(([principal]) => principal)])];
  }

  #authProviders(): Promise<AuthProvider[]> {
    return (this.#providers ??= this.#account.client().then((client) => client.authProviders()));
  }

  /** The principal's connections, inactive ones included. */
  #all(principal: string): Promise<ArcadeConnection[]> {
    return remember(this.#connections, principal, async () => {
      const found = await (await this.#account.client()).connections(principal, await this.#authProviders());
      if (found.length > 0) this.#noteSignedIn(principal);
      return found;
    });
  }

  async active(principal: string): Promise<ArcadeConnection[]> {
    return (await this.#all(principal)).filter(({ isActive }) => isActive);
  }

  /** Signs the principal out of these providers, and so out of every app of theirs. Returns how many connections went. */
  async remove(
    providers: string[],
    { principal, role, title }: { principal: string; role?: string; title: string },
  ): Promise<number> {
    const found = (await this.#all(principal)).filter((each) =>
      providers.some((named) => isFor(each, named)),
    );
    const client = await this.#account.client();
    try {
      for (const { id, provider } of found) {
        await client.disconnect(id);
        this.#parts.receipts.record('disconnect', {
          verb: 'connect',
          decision: 'disconnected',
          role,
          principal,
          reason: `Disconnected ${title} as ${role ?? principal}.`,
          input: { provider },
        });
      }
    } finally {
      this.#parts.events.changed('arcade');
    }
    return found.length;
  }

  /** The requirement as Arcade must be asked for it. From here on the principal counts as signed in. */
  async toRequest(principal: string, { provider, ...requirement }: Requirement): Promise<Requirement> {
    this.#noteSignedIn(principal);
    // Arcade may replace a connection's scopes with the new ones, so those that it has are asked for again.
    const held = (await this.active(principal).catch(() => [])).filter((each) => isFor(each, provider));
    const scopes = [...new Set([requirement, ...held].flatMap((each) => each.scopes))];
    // A definition stored by an older release does not say whether its provider is an instance.
    const providers = await this.#authProviders().catch(() => []);
    const isVendor = providers.some(({ vendor }) => vendor === provider);
    const isInstance = !isVendor && providers.some(({ instance }) => instance === provider);
    return { ...requirement, provider, scopes, isInstance: isInstance || requirement.isInstance };
  }

  async providersOf(app: App): Promise<string[]> {
    return [...new Set((await this.#toolsOf(app)).flatMap(({ signIn }) => signIn?.provider ?? []))];
  }

  async #usableTools(role: Role, app: App): Promise<ToolRecord[]> {
    const { policy } = this;
    if (!mayUseApp(role, app)) return [];
    const signInTool = Object.entries(policy.file.connect ?? {}).find(
      ([name]) => name.toLowerCase() === app.name,
    )?.[1];
    return (await this.#toolsOf(app)).filter(({ name }) => name === signInTool || mayUse(policy, role, name));
  }

  /** The sign-ins behind the tools of `app` that the role may use. */
  async needs(role: Role, app: App): Promise<Requirement[]> {
    return requirementsOf(await this.#usableTools(role, app));
  }

  async statusOf(role: Role, app: App): Promise<SignInStatus> {
    try {
      if ((await this.#toolsOf(app)).length === 0) return { state: 'not_listed', providers: [] };
      const tools = await this.#usableTools(role, app);
      const needs = requirementsOf(tools);
      const missingSecrets = [...new Set(tools.flatMap((tool) => tool.missingSecrets ?? []))];
      const known = { providers: needs.map(({ provider }) => provider), missingSecrets };
      if (needs.length === 0) return { state: 'no_sign_in', ...known };
      const held = await this.active(role.principal);
      const heldFor = ({ provider }: Requirement): ArcadeConnection[] =>
        held.filter((each) => isFor(each, provider));
      const isMet = (need: Requirement): boolean =>
        heldFor(need).some(({ scopes }) => need.scopes.every((scope) => scopes.includes(scope)));
      if (needs.every(isMet)) return { state: 'connected', ...known };
      return { state: needs.some((need) => heldFor(need).length > 0) ? 'partial' : 'missing', ...known };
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
