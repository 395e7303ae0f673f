// Rebuilds recent calls from their receipts, for a replay.
import type { Call, ToolDefaults } from '../../../engine/call.ts';
import { supposedCall } from '../../../engine/decide.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { LONGEST_DAY } from '../../protocol/day.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';

const REPLAYED_CALLS = 500;

export interface PastCall {
  receipt: Receipt;
  /** As much of it as the receipt kept. */
  call: Call;
}

/** Both are oldest first. */
export interface PastCalls {
  recent: PastCall[];
  /** Calls from before those, which only count toward the daily limits. */
  earlier: PastCall[];
}

/** The receipt still has the toolkit and verb of a command tool or an MCP tool that has since been removed. */
function defaultsIn({ rule, toolkit, verb }: Receipt): ToolDefaults | undefined {
  return rule?.startsWith('tool:') && toolkit && verb && verb !== 'connect' ? { toolkit, verb } : undefined;
}

function rebuild(receipt: Receipt, { tools, hosts }: GateExtensions): PastCall {
  const { tool, profile = '', origin = 'chat', via, role = '' } = receipt;
  const input = { ...receipt.input, ...receipt.long_inputs };
  const action = hosts.actionOf(tool, input);
  const resolved = tools.resolve(tool, input);
  const present = resolved && !('code' in resolved) ? resolved.defaults : undefined;
  // Each policy gives a connector its own toolkit, so the one in the receipt does not count.
  const defaults = present ?? (action.connector ? undefined : defaultsIn(receipt));
  const onBehalfOf = via === undefined ? undefined : role;
  return { receipt, call: supposedCall({ tool, input, action, defaults, profile, origin, onBehalfOf }) };
}

/** The calls before the store's position `before` that may count toward a daily limit on the day of `oldest`. */
async function earlierSpending(receipts: Receipts, oldest: Receipt, before: number, policies: Policy[]) {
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

/** `policies` are those that the calls will be replayed under. */
export async function pastCalls(
  receipts: Receipts,
  extensions: GateExtensions,
  policies: Policy[],
): Promise<PastCalls> {
  const { receipts: recent, next } = await receipts.page({ kind: 'call' }, { limit: REPLAYED_CALLS });
  const oldest = recent.at(-1);
  const earlier = oldest && next !== undefined ? await earlierSpending(receipts, oldest, next, policies) : [];
  return {
    recent: recent.reverse().map((receipt) => rebuild(receipt, extensions)),
    earlier: earlier.map((receipt) => rebuild(receipt, extensions)),
  };
}
