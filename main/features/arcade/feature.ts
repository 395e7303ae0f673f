import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { arcadeOf } from './access.ts';
import { arcadeCommands } from './arcade-commands.ts';
import { catalogCommands } from './catalog-commands.ts';
import { lacksCatalog } from './reach.ts';
import { ArcadeSource } from './source.ts';
import { moneyWarnings, uncountedMoneyTools } from './warnings.ts';

export function arcadeFeature(core: Core) {
  const access = arcadeOf(core);
  const { account, catalog, consents } = access;
  catalog.load();

  // A change to the policy or to the catalog makes a new `Policy`.
  const uncountedBy = new WeakMap<Policy, Map<string, string[]>>();
  function uncounted(): Map<string, string[]> {
    const policy = core.policy.current;
    const tools = uncountedBy.get(policy) ?? uncountedMoneyTools(policy, catalog);
    uncountedBy.set(policy, tools);
    return tools;
  }

  function warnings(): string[] {
    const policy = core.policy.current;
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

  return {
    commands: { ...arcadeCommands(access, warnings), ...catalogCommands(access, uncounted) },
    toolSources: [new ArcadeSource(access)],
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
}
