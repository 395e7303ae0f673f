// Decides past calls again under two policies, to show the founder what a change would do.
import Big from 'big.js';
import { decide } from '../../../engine/decide.ts';
import { dependsOnMissingInput } from '../../../engine/policy/outline.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import type { Concern } from '../../../engine/safeguards/judge.ts';
import { clip, plural } from '../../../engine/text/visible.ts';
import type { Verdict } from '../../../engine/verdict.ts';
import { startOfDay } from '../../protocol/day.ts';
import type { ChangedCalls, Replay, Treatment } from '../../protocol/policy.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { confinementChanges } from './confinement-changes.ts';
import type { PastCall, PastCalls } from './past-calls.ts';
import { effectTermsOf } from './safeguards-view.ts';

interface Replayed {
  policy: Policy;
  role: Role | undefined;
  treatment: Treatment;
  reason: string;
  concern?: Concern;
}

const LONGEST_EXAMPLE = 120;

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
  'safeguard',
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
function decideAll(policy: Policy, side: 0 | 1, calls: PastCall[]): Promise<Replayed[]> {
  const spending = new Map<string, Big>();
  return mapInTurns(calls, ({ call, receipt, analyses }) => {
    const own = policy.roleOf(call.profile);
    const role = call.onBehalfOf === undefined ? own : policy.roles.get(call.onBehalfOf);
    const account = (): string => `${startOfDay(Date.parse(receipt.ts), policy.timezone)} ${role?.name}`;
    const spentToday = (): Big => spending.get(account()) ?? new Big(0);
    const verdict = decide(call, analyses[side], { policy, role, via: own?.name, spentToday });
    const treatment = treatmentOf(verdict);
    const { money, concerns } = verdict.ruling;
    if (money && wouldSpend(receipt, treatment)) spending.set(account(), spentToday().plus(money.amount));
    return { policy, role, treatment, reason: verdict.reason, concern: concerns?.[0] };
  });
}

/** No rule applies to a host's own prompt, nor to Countersign's harmless tools, which are looks with no rule. */
const isOutsidePolicy = ({ call, receipt }: PastCall): boolean =>
  call.action.kind === 'prompt' || (receipt.verb === 'look' && !receipt.rule);

/** Whether the policies differ in their safeguards, effect rules or program tables, for the call's role. */
const differOnEffects = (before: Replayed, after: Replayed): boolean =>
  effectTermsOf(before.policy, before.role) !== effectTermsOf(after.policy, after.role);

function isUnjudged({ call, receipt, isPartial }: PastCall, before: Replayed, after: Replayed): boolean {
  const kept = { tool: call.tool, toolkit: receipt.toolkit, input: receipt.input && call.input };
  return dependsOnMissingInput(kept, before, after) || (isPartial === true && differOnEffects(before, after));
}

function exampleOf({ call: { input } }: PastCall, concern: Concern | undefined): string | undefined {
  const target = concern?.text ?? input.command ?? input.path ?? input.url;
  return typeof target === 'string' ? clip(target, LONGEST_EXAMPLE) : undefined;
}

function* caveatsOf(
  unjudged: number,
  fromToday: PastCall[],
  current: Policy,
  next: Policy,
): Generator<string> {
  const guessed = fromToday.filter(({ isFolderGuessed }) => isFolderGuessed).length;
  if (unjudged > 0)
    yield `${plural(unjudged, 'call')} could not be judged: the rules read a part of the input that receipts do not keep.`;
  if (fromToday.length > 0)
    yield `What ${plural(fromToday.length, 'call')} did was worked out from your files as they are now, so one that deleted or overwrote something may be misjudged.`;
  if (guessed > 0) yield `No folder was recorded for ${guessed} of those, so an empty project stood in.`;
  if (JSON.stringify(current.tripwires) !== JSON.stringify(next.tripwires))
    yield 'The tripwires change too, and they were not tried.';
}

export async function replay({ recent, earlier }: PastCalls, current: Policy, next: Policy): Promise<Replay> {
  // One policy at a time, because finding the start of a day is slow when the time zone keeps changing.
  const befores = (await decideAll(current, 0, [...earlier, ...recent])).slice(earlier.length);
  const afters = (await decideAll(next, 1, [...earlier, ...recent])).slice(earlier.length);
  const changes = new Map<string, ChangedCalls>();
  const fromToday: PastCall[] = [];
  let [unjudged, uncertain] = [0, 0];
  for (const [index, past] of recent.entries()) {
    const [before, after] = [befores[index], afters[index]];
    if (!before || !after || isOutsidePolicy(past)) continue;
    if (past.isFromToday && differOnEffects(before, after)) fromToday.push(past);
    if (before.treatment === after.treatment) {
      if (isUnjudged(past, before, after)) unjudged++;
      else if (past.isUncertain && differOnEffects(before, after)) uncertain++;
      continue;
    }
    const { profile, tool } = past.call;
    const role = (after.role ?? before.role)?.name;
    const concern = after.concern ?? before.concern;
    const key = JSON.stringify([role ?? profile, tool, before.treatment, after.treatment, concern?.rule]);
    const count = (changes.get(key)?.count ?? 0) + 1;
    const treatments = { before: before.treatment, after: after.treatment };
    const example = exampleOf(past, concern);
    changes.set(key, { profile, role, tool, ...treatments, reason: after.reason, count, example });
  }
  const confinement = confinementChanges(current, next);
  return {
    ...(confinement.length > 0 && { confinement }),
    examined: recent.length,
    unjudged: unjudged + uncertain,
    changes: [...changes.values()].sort((first, second) => second.count - first.count),
    caveats: [...caveatsOf(unjudged, fromToday, current, next)],
  };
}
