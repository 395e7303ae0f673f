import { z } from 'zod';
import { verifierUrl } from '../../../verifier/verifier.ts';
import { refuseAgents } from '../../gate/callers.ts';
import { command } from '../../gate/command.ts';
import type { ArcadeAccess } from './access.ts';
import { baseUrlSchema, settingsSchema } from './account.ts';
import { connect, connectAgent } from './connect.ts';
import { disconnectApp, disconnectProvider } from './disconnect.ts';
import { connectionGrid } from './grid.ts';

const nothing = z.strictObject({});
const name = z.string().min(1).max(256);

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
      describe(changes, caller) {
        refuseAgents(caller);
        return {
          title: "Change Arcade's settings",
          lines: Object.entries(changes).flatMap(([key, value]) =>
            value === undefined ? [] : `${key}: ${value ?? 'none'}`,
          ),
        };
      },
      run(changes) {
        // Their links lead to the old address.
        consents.cancelAll();
        account.configure(changes);
      },
    }),

    'arcade.connections': command({
      access: 'local',
      input: nothing,
      run: () => connectionGrid(access),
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
      run: (wanted, caller) =>
        caller.kind === 'badge' ? connectAgent(access, caller.profile, wanted) : connect(access, wanted),
    }),

    'arcade.disconnect': command({
      access: 'local',
      input: z.strictObject({ toolkit: name, role: name }),
      run: async (wanted) => ({ removed: await disconnectApp(access, wanted) }),
    }),

    'arcade.disconnectProvider': command({
      access: 'founder',
      input: z.strictObject({ principal: name, provider: name }),
      run: async (wanted) => ({ removed: await disconnectProvider(access, wanted) }),
    }),
  };
}
