import { Refusal } from '../../../engine/errors.ts';
import type { Role } from '../../../engine/policy/policy.ts';
import type { App, SignIn } from '../../protocol/arcade.ts';
import type { Requirement } from '../../protocol/catalog.ts';
import type { ArcadeAccess } from './access.ts';
import { mergeRequirements, type Connections } from './connections.ts';
import { findApp, findRole, mayUseApp } from './reach.ts';

/** Leaving one out asks for every role, or for every app in use. */
interface WantedSignIns {
  role?: string;
  toolkit?: string;
}

/** A sign-in that a role needs for an app. */
interface Need {
  role: Role;
  app: App;
  requirement: Requirement;
}

async function needsOf(connections: Connections, principal: string): Promise<Need[]> {
  const roles = [...connections.policy.roles.values()].filter((role) => role.principal === principal);
  const apps = connections.appsInUse();
  const pairs = roles.flatMap((role) => apps.map((app) => ({ role, app })));
  const needs = pairs.map(async ({ role, app }) =>
    (await connections.needs(role, app)).map((requirement) => ({ role, app, requirement })),
  );
  return (await Promise.all(needs)).flat();
}

/** Starts one consent for each principal and provider, for every tool that its roles may use there. */
export async function connect(access: ArcadeAccess, wanted: WantedSignIns): Promise<SignIn[]> {
  const connections = access.connections();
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

  const isWanted = (need: Need): boolean => roles.includes(need.role) && (!app || need.app.name === app.name);
  const signIns: SignIn[] = [];
  for (const principal of new Set(roles.map((role) => role.principal))) {
    const needs = await needsOf(connections, principal);
    for (const merged of mergeRequirements(needs.map(({ requirement }) => requirement))) {
      const own = needs.filter(({ requirement }) => requirement.provider === merged.provider);
      if (!own.some(isWanted)) continue;
      const who = {
        principal,
        roles: [...new Set(own.map(({ role }) => role.name))],
        apps: [...new Set(own.map((need) => need.app.title))],
      };
      const requirement = await connections.toRequest(principal, merged);
      const link = await access.consents.begin({ ...who, requirement });
      signIns.push({ ...who, provider: requirement.provider, scopes: requirement.scopes, link });
    }
  }
  return signIns;
}

/** Whoever holds a link chooses the account that its role acts in, so an agent gets only its own. */
export async function connectAgent(access: ArcadeAccess, profile: string, wanted: WantedSignIns) {
  const role = access.currentPolicy().roleOf(profile)?.name;
  if (role === undefined) throw new Refusal('unknown_role', 'The policy gives this agent no role.');
  if ((wanted.role ?? role) !== role) throw new Refusal('no_grant', `This agent can connect only ${role}.`);
  const stop = access.halt.denialFor(role);
  if (stop) throw new Refusal(stop.code, stop.reason);
  return connect(access, { ...wanted, role });
}
