// What the Catalog screen lists.
import type { Entries } from '../../../engine/catalog/entries.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { CatalogRow } from '../../protocol/catalog.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { namedTools } from './reach.ts';
import type { StoredCatalog } from './stored-catalog.ts';

/** The verb that decides a tool: a rule's, else the catalog's. */
function rowOf(policy: Policy, entries: Entries, name: string): CatalogRow[] {
  const rules = policy.rulesNaming(name);
  const fromFile = policy.catalog?.tool(name);
  const listed =
    entries[name] ?? (fromFile && { verb: fromFile.verb, reason: "The policy's catalog file says so." });
  const rule = rules.find(({ input }) => !input) ?? (listed ? undefined : rules[0]);
  const decided = rule ? { verb: rule.verb, reason: 'A rule in the policy says so.' } : listed;
  const caveat = rules[0]?.input ? ' Some inputs meet a rule of their own.' : '';
  return decided ? [{ name, verb: decided.verb, reason: decided.reason + caveat }] : [];
}

// The rows are held weakly, so that they are reused while the founder types a search and freed afterwards.
const built = new WeakMap<Policy, WeakRef<CatalogRow[]>>();

export async function catalogRows(policy: Policy, catalog: StoredCatalog): Promise<CatalogRow[]> {
  const known = built.get(policy)?.deref();
  if (known) return known;
  const entries = typeof policy.file.catalog === 'string' ? {} : catalog.entries();
  const names = [...new Set([...Object.keys(entries), ...namedTools(policy)])].sort();
  const rows = (await mapInTurns(names, (name) => rowOf(policy, entries, name))).flat();
  built.set(policy, new WeakRef(rows));
  return rows;
}
