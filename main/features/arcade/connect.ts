import { Refusal } from '../../../engine/errors.ts';
import type { App, SignIn } from '../../protocol/arcade.ts';
import { isFor, mergeRequirements, type Connections } from './connections.ts';
import type { ConsentRequest, Consents } from './consents.ts';
import { findApp, findRole, mayUseApp } from './reach.ts';

/** Leaving one out asks for every role, or for every app in use. */
export interface WantedSignIns {
  role?: string;
  toolkit?: string;
}

/** One request for each provider that the principal's roles need. */
async function requestsOf(
  connections: Connections,
  principal: string,
  apps: App[],
): Promise<ConsentRequest[]> {
  const roles = [...connections.policy.roles.values()].filter((role) => role.principal === principal);
  const uses = await Promise.all(
    roles.flatMap((role) =>
      apps.map(async (app) => (await connections.needs(role, app)).map((need) => ({ role, app, need }))),
    ),
  );
  // Arcade may replace a connection's scopes with the new ones, so those that it has are asked for again.
  const held = await connections.active(principal).catch(() => []);
  return mergeRequirements(uses.flat().map(({ need }) => need)).map((requirement) => {
    const own = uses.flat().filter(({ need }) => need.provider === requirement.provider);
    const kept = held.flatMap((each) => (isFor(each, requirement.provider) ? each.scopes : []));
    return {
      principal,
      requirement: { ...requirement, scopes: [...new Set([...requirement.scopes, ...kept])] },
      roles: [...new Set(own.map(({ role }) => role.name))],
      apps: [...new Set(own.map(({ app }) => app.title))],
    };
  });
}

/** Starts one consent for each principal and provider, for every tool that its roles may use there. */
export async function connect(
  connections: Connections,
  consents: Consents,
  wanted: WantedSignIns,
): Promise<SignIn[]> {
  const { policy } = connections;
  const app = wanted.toolkit === undefined ? undefined : findApp(policy, wanted.toolkit);
  const named = wanted.role === undefined ? [...policy.roles.values()] : [findRole(policy, wanted.role)];
  const roles = named.filter((role) => !app || mayUseApp(role, app));
  if (app && roles.length === 0) {
    const who =
      wanted.role === undefined ? 'No role is granted anything' : `Role ${wanted.role} is granted nothing`;
    throw new Refusal('no_grant', `${who} in ${app.title}.`);
  }
  if (app) connections.noteWanted(app.name);

  const apps = connections.appsInUse();
  const signIns: SignIn[] = [];
  for (const principal of new Set(roles.map((role) => role.principal))) {
    const own = roles.filter((role) => role.principal === principal);
    const needs = await Promise.all(
      own.flatMap((role) => (app ? [app] : apps).map((each) => connections.needs(role, each))),
    );
    const providers = new Set(needs.flat().map(({ provider }) => provider));
    for (const request of await requestsOf(connections, principal, apps)) {
      const { requirement, ...who } = request;
      const { provider, scopes } = requirement;
      if (!providers.has(provider)) continue;
      connections.noteSignedIn(principal);
      const link = await consents.begin({
        ...who,
        requirement: await connections.withKnownKind(requirement),
      });
      signIns.push({ ...who, provider, scopes, link });
    }
  }
  return signIns;
}
