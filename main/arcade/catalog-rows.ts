// What the Catalog screen lists.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Verb } from '../../engine/call.ts';
import type { Entries } from '../../engine/catalog/entries.ts';
import type { Policy } from '../../engine/policy/policy.ts';
import { namedTools } from './reach.ts';
import type { StoredCatalog } from './stored-catalog.ts';

export interface CatalogRow {
  name: string;
  verb: Verb;
  reason: string;
}

const SLICE = 50;

/** As `flatMap`, with pauses: the gate shares this thread, and thousands of tools would hold up its calls. */
export async function flatMapInTurns<Item, Result>(
  items: Item[],
  convert: (item: Item) => Result[],
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += SLICE) {
    results.push(...items.slice(start, start + SLICE).flatMap(convert));
    await nextTurn();
  }
  return results;
}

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

// Held weakly: kept between keystrokes, and gone once the app is idle.
const built = new WeakMap<Policy, WeakRef<CatalogRow[]>>();

export async function catalogRows(policy: Policy, catalog: StoredCatalog): Promise<CatalogRow[]> {
  const known = built.get(policy)?.deref();
  if (known) return known;
  const entries = typeof policy.file.catalog === 'string' ? {} : catalog.entries();
  const names = [...new Set([...Object.keys(entries), ...namedTools(policy)])].sort();
  const rows = await flatMapInTurns(names, (name) => rowOf(policy, entries, name));
  built.set(policy, new WeakRef(rows));
  return rows;
}
