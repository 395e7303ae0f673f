import type { Policy } from '../../../engine/policy/policy.ts';
import type { Feature } from '../../gate/feature.ts';
import { ArcadeAccess, type ArcadeParts } from './access.ts';
import { arcadeCommands } from './arcade-commands.ts';
import { catalogCommands } from './catalog-commands.ts';
import { arcadeSource } from './source.ts';
import { arcadeWarnings, moneyWarnings, uncountedMoneyTools } from './warnings.ts';

const NO_KEY = 'Roles are granted Arcade apps, but there is no Arcade key.';

export function arcadeFeature(parts: ArcadeParts) {
  const access = new ArcadeAccess(parts);
  const { account, catalog, consents } = access;
  const feature = {
    commands: { ...arcadeCommands(access), ...catalogCommands(access) },
    async gaps() {
      const lacksKey =
        access.connections().appsInUse().length > 0 && (await account.status()).source === 'none';
      return [...(lacksKey ? [NO_KEY] : []), ...arcadeWarnings(access.policy, catalog)];
    },
    stop: () => consents.close(),
  } satisfies Feature;

  // The wiring hands the rest to the features that need them.
  return {
    ...feature,
    source: arcadeSource(access),
    run: access.run.bind(access),
    toolsForRole: access.toolsForRole.bind(access),
    moneyWarnings: (policy: Policy) => moneyWarnings(uncountedMoneyTools(policy, catalog)),
  };
}
