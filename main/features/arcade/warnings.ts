import { toolkitName } from '../../../engine/catalog/entries.ts';
import { movesMoney } from '../../../engine/catalog/money.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { namedTools, rolesUsing } from './reach.ts';
import type { StoredCatalog } from './stored-catalog.ts';

const NAMES_SHOWN = 3;
const TOOLKITS_SHOWN = 4;

function some(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return listOf(more > 1 ? [...names.slice(0, NAMES_SHOWN), `${more} more`] : names);
}

// A change to the policy or to the catalog makes a new `Policy`, so an entry never goes stale.
const known = new WeakMap<Policy, Map<string, string[]>>();

/** The roles that may use the tool, if it seems to move money and no limit counts it. */
function uncountedRoles(policy: Policy, catalog: StoredCatalog, tool: string): string[] {
  // Most names are ruled out whatever their parameters, which spares reading their definitions.
  if (!movesMoney(tool, ['amount']) || policy.rulesNaming(tool).some(({ money, exit }) => money ?? exit))
    return [];
  const parameters = Object.keys(catalog.record(tool)?.parameters?.properties ?? {});
  return movesMoney(tool, parameters) ? rolesUsing(policy, tool) : [];
}

function remember(policy: Policy, tools: [string, string[]][]): Map<string, string[]> {
  const uncounted = new Map(tools.filter(([, roles]) => roles.length > 0));
  known.set(policy, uncounted);
  return uncounted;
}

/** The tools that seem to move money and that no limit counts, each with the roles that may use it. */
export function uncountedMoneyTools(policy: Policy, catalog: StoredCatalog): Map<string, string[]> {
  return (
    known.get(policy) ??
    remember(
      policy,
      namedTools(policy).map((tool) => [tool, uncountedRoles(policy, catalog, tool)]),
    )
  );
}

/** Works out `uncountedMoneyTools` ahead of its use, with pauses for calls. */
export async function prepareMoneyWarnings(policy: Policy, catalog: StoredCatalog): Promise<void> {
  if (known.has(policy)) return;
  remember(
    policy,
    await mapInTurns(namedTools(policy), (tool) => [tool, uncountedRoles(policy, catalog, tool)]),
  );
}

export function moneyWarnings(uncounted: Map<string, string[]>): string[] {
  const byToolkit = [...Map.groupBy(uncounted.keys(), toolkitName).values()];
  const groups = byToolkit.length > TOOLKITS_SHOWN ? [byToolkit.flat()] : byToolkit;
  return groups.map((tools) => {
    const roles = [...new Set(tools.flatMap((tool) => uncounted.get(tool) ?? []))];
    const them = tools.length === 1 ? 'it' : 'them';
    return `${some(tools)} can move money for ${some(roles)}, but no rule with an amount covers ${them}, so no limit counts ${them}.`;
  });
}

export function arcadeWarnings(policy: Policy, catalog: StoredCatalog): string[] {
  const shared = policy.file.shared_principal;
  const held = catalog.summary()?.held.length;
  return [
    shared && `Arcade sees every role as ${shared}. Only the policy and the receipts tell them apart.`,
    policy.lacksCatalog &&
      'No Arcade catalog has been synced or imported, so Arcade tools that no rule names are denied.',
    held && `A looser verb for ${plural(held, 'Arcade tool')} waits for the founder.`,
    ...moneyWarnings(uncountedMoneyTools(policy, catalog)),
  ].filter((warning): warning is string => Boolean(warning));
}
