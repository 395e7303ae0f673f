import { LONGEST_DAY } from '../../../engine/policy/day.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { PastCalls } from '../../../engine/policy/replay.ts';
import type { ToolSource } from '../ports.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Receipts } from '../receipts/receipts.ts';

const REPLAYED_CALLS = 500;

/** The calls before the store's position `before` that may count toward a daily limit on the day of `oldest`. */
async function earlierSpending(
  receipts: Receipts,
  oldest: Receipt,
  before: number,
  policies: Policy[],
): Promise<Receipt[]> {
  if (!policies.some(({ roles }) => roles.values().some(({ perDay }) => perDay))) return [];
  const since = Date.parse(oldest.ts) - LONGEST_DAY;
  const moneyRules = policies.flatMap(({ rules }) => rules.filter(({ money }) => money));
  const found: Receipt[][] = [];
  for (const verb of new Set(['ship', ...moneyRules.map((rule) => rule.verb)])) {
    const page = await receipts.page({ kind: 'call', verb, since }, { before, limit: Infinity });
    found.push(page.receipts.reverse());
  }
  return found.flat().sort((first, second) => first.ts.localeCompare(second.ts));
}

/** What a replay of `policies` is given. */
export async function pastCalls(
  receipts: Receipts,
  sources: ToolSource[],
  policies: Policy[],
): Promise<PastCalls> {
  const { receipts: recent, next } = await receipts.page({ kind: 'call' }, { limit: REPLAYED_CALLS });
  const oldest = recent.at(-1);
  return {
    receipts: recent.toReversed(),
    earlier: oldest && next !== undefined ? await earlierSpending(receipts, oldest, next, policies) : [],
    defaultsOf(tool, input) {
      const resolved = sources
        .values()
        .map((source) => source.resolve(tool, input))
        .find(Boolean);
      return resolved && 'code' in resolved ? undefined : resolved?.defaults;
    },
  };
}
