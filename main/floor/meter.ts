import { setImmediate as yieldToCalls } from 'node:timers/promises';
import Big from 'big.js';
import type { CostGroup, Usage } from '../../engine/floor/cost.ts';
import type { Collection } from '../../engine/store/collection.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Activity } from '../service/activity.ts';

const DAY_MS = 86_400_000;
const NOTHING: Usage = {
  requests: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  unpriced_requests: 0,
};

/** One UTC day's usage by one profile, on one work order, with one model. */
type Reading = Partial<Record<CostGroup, string>> & { usage: Usage };

export interface CostSummary {
  /** The dearest first. `name` is null for usage with no such thing, such as a chat with no work order. */
  rows: (Usage & { name: string | null })[];
  total: Usage;
}

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

function add(first: Usage, second: Usage): Usage {
  const count = (key: Exclude<keyof Usage, 'cost_usd'>): number =>
    Math.min(Number.MAX_SAFE_INTEGER, Math.round(first[key] + second[key]));
  const isPriced = first.cost_usd !== null || second.cost_usd !== null;
  return {
    requests: count('requests'),
    input_tokens: count('input_tokens'),
    output_tokens: count('output_tokens'),
    cost_usd: isPriced ? new Big(first.cost_usd ?? 0).plus(second.cost_usd ?? 0).toFixed() : null,
    unpriced_requests: count('unpriced_requests'),
  };
}

/** Adds up what agents report of their model requests. It is their own word, and not a bill. */
export class Meter {
  readonly #readings: Collection<Reading>;

  constructor(store: Store) {
    this.#readings = store.collection('model_cost');
  }

  record({
    at,
    profile,
    role,
    work_order,
    model,
    input_tokens = 0,
    output_tokens = 0,
    cost_usd,
  }: Activity): void {
    const key = `${dayOf(at)} ${JSON.stringify([profile, role, work_order, model])}`;
    const isPriced = cost_usd !== undefined;
    const usage = add(this.#readings.get(key)?.usage ?? NOTHING, {
      requests: 1,
      input_tokens,
      output_tokens,
      cost_usd: isPriced ? new Big(cost_usd).round(10).toFixed() : null,
      unpriced_requests: isPriced ? 0 : 1,
    });
    this.#readings.set(key, { profile, role, work_order, model, usage });
  }

  /** Over the UTC day of `now` and those before it, `days` in all. */
  async summary(
    { by, days, profile }: { by: CostGroup; days: number; profile?: string },
    now: number,
  ): Promise<CostSummary> {
    const groups = new Map<string | null, Usage>();
    for (let back = 0; back < days; back += 1) {
      for (const reading of this.#readings.values(dayOf(now - back * DAY_MS))) {
        if (profile !== undefined && reading.profile !== profile) continue;
        const name = reading[by] ?? null;
        groups.set(name, add(groups.get(name) ?? NOTHING, reading.usage));
      }
      await yieldToCalls();
    }
    const rows = [...groups]
      .map(([name, usage]) => ({ name, ...usage }))
      .sort(
        (first, second) =>
          Number(second.cost_usd) - Number(first.cost_usd) || second.requests - first.requests,
      );
    return { rows, total: rows.reduce(add, NOTHING) };
  }
}
