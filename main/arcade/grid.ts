// What the Roles screen shows: each role against each app.
import type { Verb } from '../../engine/call.ts';
import type { Role } from '../../engine/policy/policy.ts';
import type { ArcadeAccess } from './access.ts';
import type { Standing } from './connections.ts';
import { allApps, isGranted, lacksCatalog, verbsGranted, type App } from './reach.ts';

interface Cell extends Standing {
  app: string;
  verbs: Verb[];
  /** A consent is waiting in a browser. */
  pending: boolean;
}

interface RoleRow extends Pick<Role, 'name' | 'principal' | 'approval'> {
  /** The toolkits that its grants name. */
  granted: string[];
  cells: Cell[];
}

interface Grid {
  apps: App[];
  /** Reached only by a `*` grant, and not yet wanted. */
  otherApps: App[];
  lacksCatalog: boolean;
  roles: RoleRow[];
}

export async function connectionGrid(access: ArcadeAccess): Promise<Grid> {
  const connections = access.connections();
  const { policy } = connections;
  const [apps, roles] = [connections.appsInUse(), [...policy.roles.values()]];

  async function cellOf(role: Role, app: App): Promise<Cell> {
    const standing = await connections.standing(role, app);
    const pending = standing.providers.some((provider) =>
      access.consents.isPending(role.principal, provider),
    );
    return { app: app.name, verbs: verbsGranted(role, app), pending, ...standing };
  }

  async function rowOf(role: Role): Promise<RoleRow> {
    const { name, principal, approval, grants } = role;
    const cells = await Promise.all(
      apps.filter((app) => isGranted(role, app)).map((app) => cellOf(role, app)),
    );
    return { name, principal, approval, granted: [...new Set(grants.map(({ toolkit }) => toolkit))], cells };
  }

  return {
    apps,
    otherApps: allApps(policy).filter(
      (app) => !apps.some(({ name }) => name === app.name) && roles.some((role) => isGranted(role, app)),
    ),
    lacksCatalog: lacksCatalog(policy),
    roles: await Promise.all(roles.map(rowOf)),
  };
}
