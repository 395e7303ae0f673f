import { verifierUrl } from '../../../verifier/verifier.ts';
import type { Handlers } from '../../gate/command.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { ArcadeAccess } from './access.ts';
import { connect, connectAgent } from './connect.ts';
import { connectionGrid } from './grid.ts';
import { findApp, findRole } from './reach.ts';
import { arcadeWarnings } from './warnings.ts';

export function arcadeCommands(access: ArcadeAccess) {
  const { account, consents, catalog } = access;

  return {
    'arcade.status': async () => ({
      key: await account.status(),
      settings: account.settings(),
      verifierUrl: verifierUrl(account.verifierAddress()),
      isVerifierOpen: consents.verifier.isOpen,
      sharedPrincipal: access.currentPolicy().file.shared_principal ?? undefined,
      catalog: catalog.summary(),
      warnings: arcadeWarnings(access.currentPolicy(), catalog),
    }),
    'arcade.setKey': ({ key, base_url }) => account.setKey(key, base_url),
    async 'arcade.checkKey'() {
      await (await account.client()).check();
      return { accepted: true };
    },
    'arcade.removeKey'() {
      consents.cancelAll();
      return account.removeKey();
    },
    'arcade.configure': {
      describe: (changes) => ({
        title: "Change Arcade's settings",
        lines: Object.entries(changes).flatMap(([key, value]) =>
          value === undefined ? [] : `${key}: ${value ?? 'none'}`,
        ),
      }),
      run(changes) {
        // The links of waiting consents lead to the old address.
        consents.cancelAll();
        account.configure(changes);
      },
    },
    'arcade.connections': () => connectionGrid(access.connections(), consents),
    'arcade.showApp': ({ toolkit }) => access.connections().noteWanted(toolkit),
    'arcade.connect'(wanted, caller) {
      const profile = askingProfile(caller);
      return profile === undefined ? connect(access, wanted) : connectAgent(access, profile, wanted);
    },
    'arcade.verify': (request) => consents.verifier.reply(request),
    async 'arcade.disconnect'({ role, toolkit }) {
      const connections = access.connections();
      const { principal } = findRole(connections.policy, role);
      const app = findApp(connections.policy, toolkit);
      // All of the app's providers, whatever the role may use, because a sign-in outlasts a permission that was removed.
      const providers = await connections.providersOf(app);
      for (const provider of providers) consents.cancel(principal, provider);
      return { removed: await connections.remove(providers, { principal, role, title: app.title }) };
    },
    'arcade.disconnectProvider': async ({ principal, provider }) => ({
      removed: await access.connections().remove([provider], { principal, title: provider }),
    }),
  } satisfies Handlers;
}
