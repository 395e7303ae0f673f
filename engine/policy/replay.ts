// Decides past calls again under two policies, to show the founder what a change would do.
import Big from 'big.js';
import { HOST_PROMPT } from '../../main/gate/calls/host-prompts.ts';
import type { JsonObject } from '../json.ts';
import type { ToolDefaults } from '../tools/tool.ts';
import type { Receipt } from '../../main/protocol/receipt.ts';
import type { ChangedCalls, Replay, Treatment } from '../../main/protocol/policy.ts';
import { plural } from '../text/visible.ts';
import { connectorDefaults } from './connectors.ts';
import { startOfDay } from './day.ts';
import { decide, isLimit, type Decision } from './decide.ts';
import { hingesOnMissingInput } from './outline.ts';
import type { Policy, Role } from './policy.ts';

export type { ChangedCalls, Replay, Treatment };

export interface PastCalls {
  /** Oldest first. */
  receipts: Receipt[];
  /** The calls with an amount that came before those on the same day, oldest first. They only count as spending. */
  earlier?: Receipt[];
  /** The toolkit and verb that a command tool or an MCP tool brings. */
  defaultsOf?: (tool: string, input: JsonObject) => ToolDefaults | undefined;
}

/** The denials that another policy might not have made. */
const POLICY_DENIALS = new Set([
  'unknown_role',
  'no_rule',
  'no_grant',
  'not_owned',
  'unreadable_amount',
  'per_call',
  'per_day',
  'needs_human',
]);

/** A call that the policy kept from the founder is taken to be one that they would have approved. */
function wouldSpend({ decision, code, released }: Receipt, treatment: Treatment): boolean {
  if (treatment === 'denied') return false;
  if (['allowed', 'approved', 'waiting'].includes(decision)) return !released;
  if (code === 'refused' || code === 'expired') return treatment === 'runs';
  return POLICY_DENIALS.has(code ?? '') && treatment !== 'exception';
}

function treatmentOf(
  decision: Decision,
  role: Role | undefined,
  { origin = 'chat', via }: Receipt,
): Treatment {
  const isException = isLimit(decision) && role?.overLimit === 'card';
  if (decision.code && !isException) return 'denied';
  const needsFounder = isException || decision.needsCard || via !== undefined;
  if (role?.unattended === 'deny' && origin !== 'chat' && (needsFounder || decision.verb === 'ship'))
    return 'denied';
  if (isException) return 'exception';
  return needsFounder ? 'card' : 'runs';
}

/** For a tool that has since been removed. */
function defaultsInReceipt({ rule, toolkit, verb }: Receipt): ToolDefaults | undefined {
  return rule?.startsWith('tool:') && toolkit && verb && verb !== 'connect' ? { toolkit, verb } : undefined;
}

/** Gives the function that decides calls in the order in which they came, adding up what each role spends in a day. */
function replayerFor(policy: Policy, defaultsOf: PastCalls['defaultsOf']) {
  const spending = new Map<string, Big>();
  return (
    receipt: Receipt,
  ): { policy: Policy; role: Role | undefined; treatment: Treatment; reason: string } => {
    const { profile = '', via, tool, ts } = receipt;
    const input = { ...receipt.input, ...receipt.long_inputs };
    const role = via === undefined ? policy.roleOf(profile) : policy.roles.get(receipt.role ?? '');
    const defaults =
      defaultsOf?.(tool, input) ??
      (connectorDefaults(policy, tool, input) ? undefined : defaultsInReceipt(receipt));
    const account = (): string => `${startOfDay(Date.parse(ts), policy.timezone)} ${role?.name}`;
    const spentToday = (): Big => spending.get(account()) ?? new Big(0);
    const decision = decide(policy, { role, tool, input, defaults, spentToday });
    const treatment = treatmentOf(decision, role, receipt);
    if (decision.money && wouldSpend(receipt, treatment))
      spending.set(account(), spentToday().plus(decision.money.amount));
    return { policy, role, treatment, reason: decision.reason };
  };
}

/** No policy is asked about Countersign's own harmless tools, or about Hermes's prompts. */
const isOutsidePolicy = ({ tool, verb, rule }: Receipt): boolean =>
  tool === HOST_PROMPT || (verb === 'look' && !rule);

function* caveatsOf(unjudged: number, current: Policy, next: Policy): Generator<string> {
  if (unjudged > 0)
    yield `${plural(unjudged, 'call')} could not be judged: the rules read a part of the input that receipts do not keep.`;
  if (JSON.stringify(current.tripwires) !== JSON.stringify(next.tripwires))
    yield 'The tripwires change too, and they were not tried.';
}

export function replay(
  { receipts, earlier = [], defaultsOf }: PastCalls,
  current: Policy,
  next: Policy,
): Replay {
  // One policy at a time, because finding the start of a day is slow when the time zone keeps changing.
  const [befores = [], afters = []] = [current, next].map((policy) =>
    [...earlier, ...receipts].map(replayerFor(policy, defaultsOf)).slice(earlier.length),
  );
  const changes = new Map<string, ChangedCalls>();
  let unjudged = 0;
  for (const [index, receipt] of receipts.entries()) {
    const [before, after] = [befores[index], afters[index]];
    if (!before || !after || isOutsidePolicy(receipt)) continue;
    if (before.treatment === after.treatment) {
      if (
        hingesOnMissingInput(
          { ...receipt, input: receipt.input && { ...receipt.input, ...receipt.long_inputs } },
          before,
          after,
        )
      )
        unjudged++;
      continue;
    }
    const { profile = '', tool } = receipt;
    const role = (after.role ?? before.role)?.name;
    const key = JSON.stringify([role ?? profile, tool, before.treatment, after.treatment]);
    const change = changes.get(key) ?? {
      profile,
      role,
      tool,
      before: before.treatment,
      after: after.treatment,
      reason: after.reason,
      count: 0,
    };
    change.count++;
    changes.set(key, change);
  }
  return {
    examined: receipts.length,
    unjudged,
    changes: [...changes.values()].sort((first, second) => second.count - first.count),
    caveats: [...caveatsOf(unjudged, current, next)],
  };
}
