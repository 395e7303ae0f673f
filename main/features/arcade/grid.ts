// What the Roles screen shows: each role against each app.
import type { Verb } from '../../../engine/call.ts';
import type { Role } from '../../../engine/policy/policy.ts';
import type { ArcadeAccess } from './access.ts';
import { isFor, type Connections, type Standing } from './connections.ts';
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

/** A connection that no cell accounts for, as after a grant or a role was removed. */
interface OtherSignIn {
  principal: string;
  provider: string;
  roles: string[];
}

interface Grid {
  apps: App[];
  /** Reached only by a `*` grant, and not yet wanted. */
  otherApps: App[];
  lacksCatalog: boolean;
  roles: RoleRow[];
  otherSignIns: OtherSignIn[];
}

async function otherSignInsOf(
  connections: Connections,
  principal: string,
  rows: RoleRow[],
): Promise<OtherSignIn[]> {
  const own = rows.filter((row) => row.principal === principal);
  const cells = own.flatMap((row) => row.cells);
  // A cell that could not be worked out may be the one that uses it.
  if (cells.some(({ state }) => state === 'unknown')) return [];
  const inUse = cells.flatMap(({ providers }) => providers);
  const held = await connections.held(principal).catch(() => []);
  const unused = held.filter((connection) => !inUse.some((provider) => isFor(connection, provider)));
  const roles = own.map(({ name }) => name);
  return [...new Set(unused.map(({ provider }) => provider))].map((provider) => ({
    principal,
    provider,
    roles,
  }));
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

  const rows = await Promise.all(roles.map(rowOf));
  const others = connections.principals().map((principal) => otherSignInsOf(connections, principal, rows));
  return {
    apps,
    otherApps: allApps(policy).filter(
      (app) => !apps.some(({ name }) => name === app.name) && roles.some((role) => isGranted(role, app)),
    ),
    lacksCatalog: lacksCatalog(policy),
    roles: rows,
    otherSignIns: (await Promise.all(others)).flat(),
  };
}
