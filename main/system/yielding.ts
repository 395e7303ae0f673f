import { setImmediate as yieldToCalls } from 'node:timers/promises';

const TURN_MS = 2;

/** As `map`, with pauses, for work that would hold up the calls that are decided on this thread. */
export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let turnBegan = performance.now();
  for (const item of items) {
    if (performance.now() - turnBegan > TURN_MS) {
      await yieldToCalls();
      turnBegan = performance.now();
    }
    results.push(convert(item));
  }
  return results;
}

/** Runs work that yields wherever it may be paused. */
export async function inTurns<Result>(steps: Generator<void, Result, void>): Promise<Result> {
  let result!: Result;
  function* all(): Generator<void, void, void> {
    result = yield* steps;
  }
  await mapInTurns(all(), () => undefined);
  return result;
}

export async function filterInTurns<Item>(items: Item[], isKept: (item: Item) => boolean): Promise<Item[]> {
  const verdicts = await mapInTurns(items, isKept);
  return items.filter((_, index) => verdicts[index]);
}
