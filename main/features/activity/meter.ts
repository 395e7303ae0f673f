import Big from 'big.js';
import { DAY, HOUR } from '../../../engine/durations.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { Store } from '../../gate/store/store.ts';
import type { Activity } from '../../protocol/activity.ts';
import type { CostGroup, ModelUsage } from '../../protocol/floor.ts';
import type { Clock } from '../../system/clock.ts';
import { mapInTurns } from '../../system/yielding.ts';

const MOST_DAILY_READINGS = 2000;
const NO_USAGE: ModelUsage = {
  requests: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  unpriced_requests: 0,
};

/** One UTC day's usage by one profile, on one work order, with one model. */
interface Reading extends Partial<Record<CostGroup, string>> {
  usage: ModelUsage;
  /** The same by hour of that day. Readings of the first release have none, and count as its first hour. */
  hours?: Record<number, ModelUsage>;
}

export type MeterParts = { store: Store; clock: Clock; settings: { values: { retention_days: number } } };

const hoursOf = ({ usage, hours }: Reading): Record<number, ModelUsage> => hours ?? { 0: usage };
const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Every earlier day starts with one of these: before 2026-03-10 come `2025`, `2026-02`, `2026-03-0` and so on. */
function prefixesBefore(day: string): string[] {
  return [...day.matchAll(/\d/g)].flatMap(({ 0: digit, index }) =>
    Array.from({ length: Number(digit) }, (_, lower) => day.slice(0, index) + lower),
  );
}

function add(first: ModelUsage, second: ModelUsage): ModelUsage {
  const count = (key: Exclude<keyof ModelUsage, 'cost_usd'>): number =>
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

/** Adds up what agents report of their model requests. Nothing checks those reports against a bill. */
export function costMeter({ store, clock, settings }: MeterParts) {
  const readings = store.collection<Reading>('model-cost');
  /** How many readings each profile has begun on `day`, since the app started. */
  let begun = { day: '', byProfile: new Map<string, number>() };

  function record(activity: Activity): void {
    const { input_tokens = 0, output_tokens = 0, cost_usd } = activity;
    const [key, reading] = readingFor(activity);
    const isPriced = cost_usd !== undefined;
    const request = {
      requests: 1,
      input_tokens,
      output_tokens,
      cost_usd: isPriced ? new Big(cost_usd).round(10).toFixed() : null,
      unpriced_requests: isPriced ? 0 : 1,
    };
    const [hours, hour] = [hoursOf(reading), new Date(activity.at).getUTCHours()];
    hours[hour] = add(hours[hour] ?? NO_USAGE, request);
    readings.set(key, { ...reading, usage: add(reading.usage, request), hours });
  }

  /** An agent could fill the store by inventing work orders and models, so past a limit they are left out. */
  function readingFor({ at, profile, role, work_order, model }: Activity): [key: string, reading: Reading] {
    const day = dayOf(at);
    if (day !== begun.day) {
      begun = { day, byProfile: new Map() };
      forgetOldDays();
    }
    const find = (order?: string, modelName?: string): [string, Reading] => {
      const key = `${day} ${JSON.stringify([profile, role, order, modelName])}`;
      const unused = { profile, role, work_order: order, model: modelName, usage: NO_USAGE, hours: {} };
      return [key, readings.get(key) ?? unused];
    };
    const [key, reading] = find(work_order && redactText(work_order), model && redactText(model));
    if (reading.usage.requests > 0) return [key, reading];
    const count = (begun.byProfile.get(profile) ?? 0) + 1;
    begun.byProfile.set(profile, count);
    return count <= MOST_DAILY_READINGS ? [key, reading] : find();
  }

  function forgetOldDays(): void {
    const days = settings.values.retention_days;
    if (days === 0) return;
    for (const prefix of prefixesBefore(dayOf(clock.now() - days * DAY))) readings.clear(prefix);
  }

  /** Over this UTC day and those before it, `days` in all. The dearest row comes first. */
  async function summary(by: CostGroup, days: number, profile?: string) {
    const now = clock.now();
    const groups = new Map<string | null, ModelUsage>();
    await mapInTurns(Array(days).keys(), (back) => {
      for (const reading of readings.values(dayOf(now - back * DAY))) {
        if (profile !== undefined && reading.profile !== profile) continue;
        const name = reading[by] ?? null;
        groups.set(name, add(groups.get(name) ?? NO_USAGE, reading.usage));
      }
    });
    const rows = [...groups]
      .map(([name, usage]) => ({ name, ...usage }))
      .sort(
        (first, second) =>
          Number(second.cost_usd) - Number(first.cost_usd) || second.requests - first.requests,
      );
    return { rows, total: rows.reduce(add, NO_USAGE) };
  }

  /** From the start of the hour that holds `since`. */
  async function usageSince(since: number): Promise<ModelUsage> {
    let total = NO_USAGE;
    for (let day = since - (since % DAY); day <= clock.now(); day += DAY) {
      await mapInTurns(readings.values(dayOf(day)), (reading) => {
        for (const [hour, usage] of Object.entries(hoursOf(reading)))
          if (day + (Number(hour) + 1) * HOUR > since) total = add(total, usage);
      });
    }
    return total;
  }

  return { record, forgetOldDays, summary, usageSince };
}
