import { z } from 'zod';
import { Refusal } from '../../engine/errors.ts';
import { verifierUrl } from '../../verifier/verifier.ts';
import { command, type Caller } from '../service/command.ts';
import type { ArcadeAccess } from './access.ts';
import { baseUrlSchema, settingsSchema } from './account.ts';
import { connect, disconnect } from './connect.ts';
import { allApps, isGranted } from './reach.ts';

const nothing = z.strictObject({});
const name = z.string().min(1).max(256);

/** The main profile's chat is where the founder types `/arcade connect`. Any other gets only its own links. */
function roleToConnect({ core }: ArcadeAccess, caller: Caller, wanted?: string): string | undefined {
  if (caller.kind !== 'badge' || caller.profile === 'default') return wanted;
  const own = core.policy.current.roleOf(caller.profile)?.name;
  if (own === undefined) throw new Refusal('unknown_role', 'The policy gives this agent no role.');
  if (wanted !== undefined && wanted !== own)
    throw new Refusal('no_grant', `This agent can connect only ${own}.`);
  return own;
}

export function arcadeCommands(access: ArcadeAccess, warnings: () => string[]) {
  const { core, account, consents, catalog } = access;

  return {
    'arcade.status': command({
      access: 'read',
      input: nothing,
      run: async () => ({
        key: await account.status(),
        settings: account.settings,
        verifierUrl: verifierUrl(account.verifierAddress),
        sharedPrincipal: core.policy.current.file.shared_principal ?? undefined,
        catalog: catalog.summary,
        warnings: warnings(),
      }),
    }),

    'arcade.setKey': command({
      access: 'founder',
      input: z.strictObject({ key: z.string().trim().min(1).max(1024), base_url: baseUrlSchema.optional() }),
      run: ({ key, base_url }) => account.setKey(key, base_url),
    }),

    'arcade.checkKey': command({
      access: 'local',
      input: nothing,
      async run() {
        await (await account.client()).check();
        return { accepted: true };
      },
    }),

    'arcade.removeKey': command({
      access: 'founder',
      input: nothing,
      run() {
        consents.cancelAll();
        return account.removeKey();
      },
    }),

    'arcade.configure': command({
      access: 'loosen',
      input: settingsSchema
        .partial()
        .refine(
          (changes) => Object.values(changes).some((value) => value !== undefined),
          'Name a setting to change',
        ),
      describe: (changes) => ({
        title: "Change Arcade's settings",
        lines: Object.entries(changes).flatMap(([key, value]) =>
          value === undefined ? [] : `${key}: ${value ?? 'none'}`,
        ),
      }),
      run(changes) {
        // Their links lead to the old address.
        consents.cancelAll();
        account.configure(changes);
      },
    }),

    'arcade.connections': command({
      access: 'local',
      input: nothing,
      async run() {
        const connections = access.connections();
        const apps = connections.appsInUse();
        const roles = [...connections.policy.roles.values()];
        const rows = roles.map(async (role) => {
          const cells = apps
            .filter((app) => isGranted(role, app))
            .map(async (app) => {
              const standing = await connections.standing(role, app);
              const grants = role.grants.filter(({ toolkit }) => toolkit === '*' || toolkit === app.name);
              const verbs = [...new Set(grants.flatMap((grant) => grant.verbs))];
              const pending = standing.providers.some((provider) =>
                consents.isPending(role.principal, provider),
              );
              return { app: app.name, verbs, pending, ...standing };
            });
          const { principal, approval } = role;
          const granted = [...new Set(role.grants.map(({ toolkit }) => toolkit))];
          return { name: role.name, principal, approval, granted, cells: await Promise.all(cells) };
        });
        const otherApps = allApps(connections.policy).filter(
          (app) => !apps.some((used) => used.name === app.name) && roles.some((role) => isGranted(role, app)),
        );
        const lacksCatalog = connections.policy.file.catalog === true && !connections.policy.catalog;
        return { apps, otherApps, lacksCatalog, roles: await Promise.all(rows) };
      },
    }),

    /** Gives an app that only a `*` grant reaches its place on the Roles screen. */
    'arcade.showApp': command({
      access: 'founder',
      input: z.strictObject({ toolkit: name }),
      run({ toolkit }) {
        access.connections().noteWanted(toolkit.toLowerCase());
        core.events.changed('arcade');
      },
    }),

    // A link permits nothing until a person consents at the provider.
    'arcade.connect': command({
      access: 'read',
      input: z.strictObject({ toolkit: name.optional(), role: name.optional() }),
      run: ({ toolkit, role }, caller) =>
        connect(access, { toolkit, role: roleToConnect(access, caller, role) }),
    }),

    'arcade.disconnect': command({
      access: 'local',
      input: z.strictObject({ toolkit: name, role: name }),
      run: async (wanted) => ({ removed: await disconnect(access, wanted) }),
    }),
  };
}
