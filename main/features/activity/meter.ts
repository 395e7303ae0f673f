import Big from 'big.js';
import type { CostGroup, Usage } from '../../../floor/cost.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { Activity } from '../../protocol/activity.ts';
import type { Core } from '../../gate/core.ts';
import { mapInTurns } from '../../system/yielding.ts';

const DAY_MS = 86_400_000;
const READINGS_A_PROFILE_A_DAY = 2000;
const NOTHING: Usage = {
  requests: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  unpriced_requests: 0,
};

/** One UTC day's usage by one profile, on one work order, with one model. */
type Reading = Partial<Record<CostGroup, string>> & { usage: Usage };

interface CostSummary {
  /** The dearest first. `name` is null for usage with no such thing, such as a chat with no work order. */
  rows: (Usage & { name: string | null })[];
  total: Usage;
}

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Every earlier day starts with one of these: before 2026-03-10 come `2025`, `2026-02`, `2026-03-0` and so on. */
function prefixesBefore(day: string): string[] {
  return [...day.matchAll(/\d/g)].flatMap(({ 0: digit, index }) =>
    Array.from({ length: Number(digit) }, (_, lower) => day.slice(0, index) + lower),
  );
}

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
  readonly #core: Core;
  readonly #readings: Collection<Reading>;
  /** How many readings each profile has begun on `day`, since the app started. */
  #begun = { day: '', byProfile: new Map<string, number>() };

  constructor(core: Core) {
    this.#core = core;
    this.#readings = core.store.collection('model-cost');
  }

  record(activity: Activity): void {
    const { input_tokens = 0, output_tokens = 0, cost_usd } = activity;
    const [key, reading] = this.#readingFor(activity);
    const isPriced = cost_usd !== undefined;
    const usage = add(reading.usage, {
      requests: 1,
      input_tokens,
      output_tokens,
      cost_usd: isPriced ? new Big(cost_usd).round(10).toFixed() : null,
      unpriced_requests: isPriced ? 0 : 1,
    });
    this.#readings.set(key, { ...reading, usage });
  }

  /** An agent names its work orders and models, so past a limit its usage is counted without them. */
  #readingFor({ at, profile, role, work_order, model }: Activity): [key: string, reading: Reading] {
    const day = dayOf(at);
    if (day !== this.#begun.day) {
      this.#begun = { day, byProfile: new Map() };
      this.forgetOldDays();
    }
    const find = (order?: string, modelName?: string): [string, Reading] => {
      const key = `${day} ${JSON.stringify([profile, role, order, modelName])}`;
      return [
        key,
        this.#readings.get(key) ?? { profile, role, work_order: order, model: modelName, usage: NOTHING },
      ];
    };
    const [key, reading] = find(work_order && redactText(work_order), model && redactText(model));
    if (reading.usage.requests > 0) return [key, reading];
    const begun = (this.#begun.byProfile.get(profile) ?? 0) + 1;
    this.#begun.byProfile.set(profile, begun);
    return begun <= READINGS_A_PROFILE_A_DAY ? [key, reading] : find();
  }

  forgetOldDays(): void {
    const { settings, clock } = this.#core;
    const days = settings.values.retention_days;
    if (days === 0) return;
    for (const prefix of prefixesBefore(dayOf(clock.now() - days * DAY_MS))) this.#readings.clear(prefix);
  }

  /** Over this UTC day and those before it, `days` in all. */
  async summary({
    by,
    days,
    profile,
  }: {
    by: CostGroup;
    days: number;
    profile?: string;
  }): Promise<CostSummary> {
    const now = this.#core.clock.now();
    const groups = new Map<string | null, Usage>();
    await mapInTurns(Array(days).keys(), (back) => {
      for (const reading of this.#readings.values(dayOf(now - back * DAY_MS))) {
        if (profile !== undefined && reading.profile !== profile) continue;
        const name = reading[by] ?? null;
        groups.set(name, add(groups.get(name) ?? NOTHING, reading.usage));
      }
    });
    const rows = [...groups]
      .map(([name, usage]) => ({ name, ...usage }))
      .sort(
        (first, second) =>
          Number(second.cost_usd) - Number(first.cost_usd) || second.requests - first.requests,
      );
    return { rows, total: rows.reduce(add, NOTHING) };
  }
}
