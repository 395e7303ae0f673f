// Decides past calls again under two policies, to show the founder what a change would do.
import Big from 'big.js';
import { decide } from '../../../engine/decide.ts';
import { dependsOnMissingInput } from '../../../engine/policy/outline.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Verdict } from '../../../engine/verdict.ts';
import { startOfDay } from '../../protocol/day.ts';
import type { ChangedCalls, Replay, Treatment } from '../../protocol/policy.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { PastCall, PastCalls } from './past-calls.ts';

interface Replayed {
  policy: Policy;
  role: Role | undefined;
  treatment: Treatment;
  reason: string;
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

/** A call that the old policy denied never reached the founder. It is taken to be one that they would have approved. */
function wouldSpend({ decision, code, released }: Receipt, treatment: Treatment): boolean {
  if (treatment === 'denied') return false;
  if (['allowed', 'approved', 'waiting'].includes(decision)) return !released;
  if (code === 'refused' || code === 'expired') return treatment === 'runs';
  return POLICY_DENIALS.has(code ?? '') && treatment !== 'exception';
}

function treatmentOf(verdict: Verdict): Treatment {
  if (verdict.kind === 'ask') return verdict.exception ? 'exception' : 'card';
  return verdict.kind === 'allow' ? 'runs' : 'denied';
}

/** Decides the calls in the order in which they came, adding up what each role spends in a day. */
function decideAll(policy: Policy, calls: PastCall[]): Replayed[] {
  const spending = new Map<string, Big>();
  return calls.map(({ call, receipt }) => {
    const own = policy.roleOf(call.profile);
    const role = call.onBehalfOf === undefined ? own : policy.roles.get(call.onBehalfOf);
    const account = (): string => `${startOfDay(Date.parse(receipt.ts), policy.timezone)} ${role?.name}`;
    const spentToday = (): Big => spending.get(account()) ?? new Big(0);
    const verdict = decide(call, {}, { policy, role, via: own?.name, spentToday });
    const treatment = treatmentOf(verdict);
    const { money } = verdict.ruling;
    if (money && wouldSpend(receipt, treatment)) spending.set(account(), spentToday().plus(money.amount));
    return { policy, role, treatment, reason: verdict.reason };
  });
}

/** No rule applies to a host's own prompt, nor to Countersign's harmless tools, which are looks with no rule. */
const isOutsidePolicy = ({ call, receipt }: PastCall): boolean =>
  call.action.kind === 'prompt' || (receipt.verb === 'look' && !receipt.rule);

function* caveatsOf(unjudged: number, current: Policy, next: Policy): Generator<string> {
  if (unjudged > 0)
    yield `${plural(unjudged, 'call')} could not be judged: the rules read a part of the input that receipts do not keep.`;
  if (JSON.stringify(current.tripwires) !== JSON.stringify(next.tripwires))
    yield 'The tripwires change too, and they were not tried.';
}

export function replay({ recent, earlier }: PastCalls, current: Policy, next: Policy): Replay {
  // One policy at a time, because finding the start of a day is slow when the time zone keeps changing.
  const [befores = [], afters = []] = [current, next].map((policy) =>
    decideAll(policy, [...earlier, ...recent]).slice(earlier.length),
  );
  const changes = new Map<string, ChangedCalls>();
  let unjudged = 0;
  for (const [index, past] of recent.entries()) {
    const [before, after] = [befores[index], afters[index]];
    if (!before || !after || isOutsidePolicy(past)) continue;
    const { profile, tool, input } = past.call;
    if (before.treatment === after.treatment) {
      const kept = { tool, toolkit: past.receipt.toolkit, input: past.receipt.input && input };
      if (dependsOnMissingInput(kept, before, after)) unjudged++;
      continue;
    }
    const role = (after.role ?? before.role)?.name;
    const key = JSON.stringify([role ?? profile, tool, before.treatment, after.treatment]);
    const treatments = { before: before.treatment, after: after.treatment };
    const change = changes.get(key) ?? { profile, role, tool, ...treatments, reason: after.reason, count: 0 };
    changes.set(key, { ...change, count: change.count + 1 });
  }
  return {
    examined: recent.length,
    unjudged,
    changes: [...changes.values()].sort((first, second) => second.count - first.count),
    caveats: [...caveatsOf(unjudged, current, next)],
  };
}
