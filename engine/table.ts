/** A map in which a key may hold several names: `{ 'rm unlink': remove }` has the entries `rm` and `unlink`. */
export function tableOf<Value>(rows: Record<string, Value>): ReadonlyMap<string, Value> {
  return new Map(
    Object.entries(rows).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])),
  );
}

/** The set of the words in a text, which may run over several lines. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
