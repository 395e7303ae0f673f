// How a sync or an import changes the catalog.
import { stricterVerb, type Verb } from '../call.ts';
import { byName, classify, type Behavior, type Classification } from './classify.ts';

interface Entry extends Classification {
  /** A looser verb that a sync brought. It is not in force until the founder accepts it. */
  proposed?: Classification;
}

/** By qualified name. */
export type Entries = Record<string, Entry>;

export interface Change {
  tool: string;
  from: Verb;
  to: Verb;
}

const isLooser = (verb: Verb, than: Verb): boolean => stricterVerb(verb, than) !== verb;

export function toolkitName(tool: string): string {
  const dot = tool.indexOf('.');
  return dot < 0 ? tool : tool.slice(0, dot);
}

function byLowerCase(entries: Entries): Map<string, [string, Entry]> {
  return new Map(Object.entries(entries).map((pair) => [pair[0].toLowerCase(), pair]));
}

/**
 * New tools and stricter verbs take effect. No tool that had a verb, even by its name alone, gets a looser one.
 * `formerToolkits`, in lower case, were in the catalog once: leaving and returning does not make them new.
 * It yields after each tool, so that its caller can pause.
 */
export function* afterSync(
  before: Entries,
  listed: { name: string; behavior?: Behavior }[],
  formerToolkits: string[] = [],
): Generator<void, Entries> {
  const previous = byLowerCase(before);
  const toolkits = new Set([...formerToolkits, ...[...previous.keys()].map(toolkitName)]);
  const after = new Map<string, [string, Entry]>();
  for (const [key, [tool, { verb, reason }]] of previous) {
    // A tool that Arcade no longer lists is classed by its name, so a stricter verb than that must be kept.
    if (isLooser(classify(tool).verb, verb)) after.set(key, [tool, { verb, reason }]);
    yield;
  }
  for (const { name, behavior } of listed) {
    const key = name.toLowerCase();
    const fresh = classify(name, behavior);
    const old = previous.get(key)?.[1] ?? (toolkits.has(toolkitName(key)) ? classify(name) : fresh);
    after.set(key, [name, isLooser(fresh.verb, old.verb) ? { ...old, proposed: fresh } : fresh]);
    yield;
  }
  return Object.fromEntries(after.values());
}

/** The file's verbs are laid over the catalog, except where a name plainly calls for a stricter one. */
export function afterImport(before: Entries, verbs: Readonly<Record<string, Verb>>): Entries {
  const after = byLowerCase(before);
  for (const [tool, verb] of Object.entries(verbs)) {
    const named = byName(tool);
    const entry =
      named && !isLooser(named.verb, verb) ? named : { verb, reason: 'The imported file says so.' };
    after.set(tool.toLowerCase(), [tool, entry]);
  }
  return Object.fromEntries(after.values());
}

export function proposals(entries: Entries): Change[] {
  return Object.entries(entries).flatMap(([tool, { verb, proposed }]) =>
    proposed ? [{ tool, from: verb, to: proposed.verb }] : [],
  );
}

/** Accepts only what is still proposed exactly as the founder read it. */
export function afterAccepting(entries: Entries, accepted: readonly Pick<Change, 'tool' | 'to'>[]): Entries {
  const verbs = new Map(accepted.map(({ tool, to }) => [tool, to]));
  return Object.fromEntries(
    Object.entries(entries).map(([tool, entry]) => [
      tool,
      entry.proposed && entry.proposed.verb === verbs.get(tool) ? entry.proposed : entry,
    ]),
  );
}

/** As `compare`, without classing each new tool by its name, which is most of the work. */
export function countChanges(before: Entries, after: Entries): { added: number; stricter: number } {
  const previous = new Map(Object.keys(before).map((tool) => [tool.toLowerCase(), before[tool]?.verb]));
  const counts = { added: 0, stricter: 0 };
  for (const tool in after) {
    const [from, to] = [previous.get(tool.toLowerCase()), after[tool]?.verb];
    if (!from) counts.added++;
    else if (to && isLooser(from, to)) counts.stricter++;
  }
  return counts;
}

/** A new tool counts as looser when its verb is looser than its name alone would give it. */
export function compare(
  before: Entries,
  after: Entries,
): { added: number; stricter: Change[]; looser: Change[] } {
  const previous = byLowerCase(before);
  const isNew = (tool: string): boolean => !previous.has(tool.toLowerCase());
  const changes = Object.entries(after).map(([tool, { verb: to }]) => ({
    tool,
    from: (previous.get(tool.toLowerCase())?.[1] ?? classify(tool)).verb,
    to,
  }));
  return {
    added: Object.keys(after).filter(isNew).length,
    stricter: changes.filter(({ tool, from, to }) => isLooser(from, to) && !isNew(tool)),
    looser: changes.filter(({ from, to }) => isLooser(to, from)),
  };
}
