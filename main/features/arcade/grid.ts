// What the Roles screen shows: each role against each app.
import type { Role } from '../../../engine/policy/policy.ts';
import type { App, Grid, GridCell, GridRow, OtherSignIn } from '../../protocol/arcade.ts';
import { isFor, type Connections } from './connections.ts';
import type { Consents } from './consents.ts';
import { allApps, mayUseApp, permittedVerbs } from './reach.ts';

async function otherSignInsOf(connections: Connections, principal: string, rows: GridRow[]) {
  const own = rows.filter((row) => row.principal === principal);
  const cells = own.flatMap((row) => row.cells);
  // A cell that could not be worked out may use any of the connections.
  if (cells.some(({ state }) => state === 'unknown')) return [];
  const inUse = cells.flatMap(({ providers }) => providers);
  const held = await connections.active(principal).catch(() => []);
  const unused = held.filter((connection) => !inUse.some((provider) => isFor(connection, provider)));
  const roles = own.map(({ name }) => name);
  const providers = new Set(unused.map(({ provider }) => provider));
  return [...providers].map((provider): OtherSignIn => ({ principal, provider, roles }));
}

export async function connectionGrid(connections: Connections, consents: Consents): Promise<Grid> {
  const { policy } = connections;
  const [apps, roles] = [connections.appsInUse(), [...policy.roles.values()]];

  async function cellOf(role: Role, app: App): Promise<GridCell> {
    const status = await connections.statusOf(role, app);
    const pending = status.providers.some((provider) => consents.isPending(role.principal, provider));
    return { app: app.name, verbs: permittedVerbs(role, app), pending, ...status };
  }

  async function rowOf(role: Role): Promise<GridRow> {
    const { name, principal, approval } = role;
    const usable = apps.filter((app) => mayUseApp(role, app));
    const cells = await Promise.all(usable.map((app) => cellOf(role, app)));
    return { name, principal, approval, granted: [...role.permissionsByToolkit.keys()], cells };
  }

  const rows = await Promise.all(roles.map(rowOf));
  const others = connections.principals().map((principal) => otherSignInsOf(connections, principal, rows));
  return {
    apps,
    otherApps: allApps(policy).filter(
      (app) => !apps.some(({ name }) => name === app.name) && roles.some((role) => mayUseApp(role, app)),
    ),
    lacksCatalog: policy.lacksCatalog,
    roles: rows,
    otherSignIns: (await Promise.all(others)).flat(),
  };
}
