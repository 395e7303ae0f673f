// Rebuilds recent calls from their receipts, for a replay.
import type { Call, ToolDefaults } from '../../../engine/call.ts';
import { supposedCall } from '../../../engine/decide.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { LONGEST_DAY } from '../../protocol/day.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { mapInTurns } from '../../system/yielding.ts';
import type { GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { pastEffects, type PastEffects } from './past-effects.ts';

const REPLAYED_CALLS = 500;

interface History {
  receipts: Receipts;
  extensions: GateExtensions;
  /** The profiles that run on another machine. */
  remoteProfiles: string[];
}

export interface PastCall extends PastEffects {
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

function rebuild(receipt: Receipt, { extensions: { tools, hosts }, remoteProfiles }: History): Call {
  const { tool, profile = '', origin = 'chat', via, role = '', cwd } = receipt;
  const input = { ...receipt.input, ...receipt.long_inputs };
  const adapted = hosts.actionOf(tool, input);
  // The receipt's folder is where the workdir led already.
  const action = adapted.kind === 'shell' && cwd ? { ...adapted, workdir: undefined } : adapted;
  const resolved = tools.resolve(tool, input);
  const present = resolved && !('code' in resolved) ? resolved.defaults : undefined;
  // Each policy gives a connector its own toolkit, so the one in the receipt does not count.
  const defaults = present ?? (action.connector ? undefined : defaultsIn(receipt));
  const onBehalfOf = via === undefined ? undefined : role;
  const isOnOtherMachine = remoteProfiles.includes(profile);
  return supposedCall({ tool, input, action, defaults, profile, origin, onBehalfOf, cwd, isOnOtherMachine });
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

/** `policies` are the one in force and the next. */
export async function pastCalls(history: History, policies: [Policy, Policy]): Promise<PastCalls> {
  const { receipts, extensions } = history;
  const { receipts: recent, next } = await receipts.page({ kind: 'call' }, { limit: REPLAYED_CALLS });
  const oldest = recent.at(-1);
  const earlier = oldest && next !== undefined ? await earlierSpending(receipts, oldest, next, policies) : [];
  function recall(receipt: Receipt): PastCall {
    const past = { receipt, call: rebuild(receipt, history) };
    return { ...past, ...pastEffects(past, policies, extensions.machines) };
  }
  return { recent: await mapInTurns(recent.reverse(), recall), earlier: await mapInTurns(earlier, recall) };
}
