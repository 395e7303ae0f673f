import type { Policy } from '../../../engine/policy/policy.ts';
import type { Feature } from '../../gate/feature.ts';
import { arcadeAccess, type ArcadeParts } from './access.ts';
import { arcadeCommands } from './arcade-commands.ts';
import { catalogCommands } from './catalog-commands.ts';
import { arcadeSource } from './source.ts';
import { arcadeWarnings, moneyWarnings, prepareMoneyWarnings, uncountedMoneyTools } from './warnings.ts';

const NO_KEY = 'Roles are granted Arcade apps, but there is no Arcade key.';

export function arcadeFeature(parts: ArcadeParts) {
  const access = arcadeAccess(parts);
  const { account, catalog, consents, run, toolsForRole } = access;
  const feature = {
    commands: { ...arcadeCommands(access), ...catalogCommands(access) },
    async gaps() {
      const lacksKey =
        access.connections().appsInUse().length > 0 && (await account.status()).source === 'none';
      await prepareMoneyWarnings(access.currentPolicy(), catalog);
      return [...(lacksKey ? [NO_KEY] : []), ...arcadeWarnings(access.currentPolicy(), catalog)];
    },
    stop: consents.close,
  } satisfies Feature;

  // The wiring hands the rest to the features that need them.
  const warnOfMoney = (policy: Policy): string[] => moneyWarnings(uncountedMoneyTools(policy, catalog));
  const verifierPort = (): number => account.verifierAddress().port;
  return {
    ...feature,
    source: arcadeSource(access),
    run,
    toolsForRole,
    moneyWarnings: warnOfMoney,
    prepareMoneyWarnings: (policy: Policy) => prepareMoneyWarnings(policy, catalog),
    verifierPort,
  };
}
