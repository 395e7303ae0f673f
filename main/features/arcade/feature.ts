import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Feature } from '../../gate/feature.ts';
import { arcadeOf, type ArcadeParts } from './access.ts';
import { arcadeCommands } from './arcade-commands.ts';
import { catalogCommands } from './catalog-commands.ts';
import { lacksCatalog } from './reach.ts';
import { ArcadeSource } from './source.ts';
import { moneyWarnings, uncountedMoneyTools } from './warnings.ts';

export function arcadeFeature(parts: ArcadeParts) {
  const access = arcadeOf(parts);
  const { account, catalog, consents } = access;
  const source = new ArcadeSource(access);

  // A change to the policy or to the catalog makes a new `Policy`.
  const uncountedBy = new WeakMap<Policy, Map<string, string[]>>();
  function uncounted(): Map<string, string[]> {
    const { policy } = access;
    const tools = uncountedBy.get(policy) ?? uncountedMoneyTools(policy, catalog);
    uncountedBy.set(policy, tools);
    return tools;
  }

  function warnings(): string[] {
    const { policy } = access;
    const shared = policy.file.shared_principal;
    const held = catalog.summary?.held.length;
    return [
      shared && `Arcade sees every role as ${shared}. Only the policy and the receipts tell them apart.`,
      lacksCatalog(policy) &&
        'No Arcade catalog has been synced or imported, so Arcade tools that no rule names are denied.',
      held && `A looser verb for ${plural(held, 'Arcade tool')} waits for the founder.`,
      ...moneyWarnings(uncounted()),
    ].filter((warning): warning is string => Boolean(warning));
  }

  const feature = {
    commands: { ...arcadeCommands(access, warnings), ...catalogCommands(access, uncounted) },
    toolSources: [source],
    async gaps() {
      const lacksKey =
        access.connections().appsInUse().length > 0 && (await account.status()).source === 'none';
      return [
        ...(lacksKey ? ['Roles are granted Arcade apps, but there is no Arcade key.'] : []),
        ...warnings(),
      ];
    },
    stop: () => consents.close(),
  } satisfies Feature;

  return {
    ...feature,
    source,
    run: access.run.bind(access),
    toolsForRole: access.toolsForRole.bind(access),
    moneyWarnings: (policy: Policy) => moneyWarnings(uncountedMoneyTools(policy, catalog)),
  };
}
