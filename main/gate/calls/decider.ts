// The second and third steps of a call: analysing it once, and putting it to engine/decide.ts. Nothing is stored.
import type { Call, Denial } from '../../../engine/call.ts';
import { confinedCall } from '../../../engine/confinement/confinement.ts';
import { unconfined } from '../../../engine/confinement/inner-calls.ts';
import { decide, type DecisionState } from '../../../engine/decide.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { EarlierRun } from '../../../engine/repeats.ts';
import { denyOutright, isCoveredBy } from '../../../engine/verdict.ts';
import type { Clock } from '../../system/clock.ts';
import type { Grants } from '../grants/grants.ts';
import type { Halt } from '../halt/halt.ts';
import type { GateExtensions } from '../ports.ts';
import { analyseCall } from './analysis.ts';
import type { DecidedCall } from './call-receipt.ts';
import type { Ledger, MoneyHeld } from './ledger.ts';
import { isSameRun, moneyHeldBy, type OpenCall, type OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { CallResolver, ResolvedCall } from './resolver.ts';
import type { ShellFolders } from './shell-folders.ts';
import type { UnconfirmedRuns } from './unconfirmed-runs.ts';

interface DeciderUses {
  /** Throws while the facts below are incomplete, which denies the call. */
  requireRecovered(): void;
  policy(): Policy;
  extensions(): Pick<GateExtensions, 'machines' | 'mandates' | 'confiner'>;
  resolver: CallResolver;
  clock: Clock;
  halt: Halt;
  shells: ShellFolders;
  ledger: Ledger;
  unconfirmedRuns: UnconfirmedRuns;
  calls: OpenCalls;
  grants: Grants;
  queue: Queue;
  devices: { canAnswer(): boolean };
}

/** What a call has been given already, or shares with a duplicate, and so must not be charged for again. */
interface AlreadyHeld {
  money?: MoneyHeld;
  /** Its mandate's budget has been charged. */
  isCharged?: boolean;
  /** Where the shell was before the call moved it. */
  folders?: string[];
}

export const CHANGED: Denial = {
  code: 'policy_changed',
  reason: 'Things have changed since this call was decided. Ask again.',
};

/** What would run, where, and as whom. The same request can come to mean something else. */
const meaningOf = ({ call, role, tool }: ResolvedCall): string =>
  JSON.stringify([call.inputHash, call.folder, tool.preview?.argv, role?.name, role?.principal]);

export const failureToDecide = (error: unknown): Denial => ({
  code: 'gate_error',
  reason: `Countersign could not decide this call: ${messageOf(error)}.`,
});

export type Decider = ReturnType<typeof createDecider>;

export function createDecider(uses: DeciderUses) {
  const { policy, extensions, resolver, halt, shells, ledger, unconfirmedRuns, calls } = uses;

  /** `duplicate` is the identical call that waits already, if there is one. */
  function decideNew(resolved: ResolvedCall, duplicate: OpenCall | undefined): DecidedCall {
    const { call } = resolved;
    const held = duplicate && {
      money: moneyHeldBy(duplicate),
      ...(isSameRun(duplicate.call, call) && { isCharged: true, folders: duplicate.folders }),
    };
    return analyseAndDecide(resolved, held ?? {}, {
      duplicateOf: duplicate?.verdict.kind === 'ask' ? duplicate.verdict : undefined,
      isPromptAnswered: calls.approvalFor(call) !== undefined,
      grants: () => uses.grants.list(),
      isFull: (of) => calls.isFull(call.profile, of),
      canQueue: uses.queue.isUnlocked,
      canAnswer: () => uses.devices.canAnswer(),
    });
  }

  /** For a call that is open already. Full queues, grants and devices mattered only for letting it in, so they are left out. */
  function decideAgain(resolved: ResolvedCall, money: MoneyHeld, folders?: string[]): DecidedCall {
    return analyseAndDecide(resolved, { money, folders, isCharged: true }, {});
  }

  /** For a program that a confined command runs with its sign-in. The sandbox does not hold that, so it earns no credit. */
  function decideInner(resolved: ResolvedCall, folders?: string[], asksMandate = true): DecidedCall {
    const job = asksMandate ? extensions().mandates.stateOf(resolved.call, true) : undefined;
    return analyseAndDecide(resolved, { folders, isCharged: true }, { mandate: job && unconfined(job) });
  }

  /** Why a pending call would be denied now, or would need more of the founder than it was given. */
  function recheck(open: OpenCall): Denial | undefined {
    try {
      const resolved = resolver.resolve(open.badge, open.request);
      const { verdict } = decideAgain(resolved, moneyHeldBy(open), open.folders);
      if (verdict.kind === 'deny') return verdict;
      const isSame = meaningOf(resolved) === meaningOf(open) && isCoveredBy(verdict, open.verdict);
      return isSame ? undefined : CHANGED;
    } catch (error) {
      return failureToDecide(error);
    }
  }

  function analyseAndDecide(
    resolved: ResolvedCall,
    held: AlreadyHeld,
    admission: Partial<DecisionState>,
  ): DecidedCall {
    const { call, role, via, denial } = resolved;
    if (denial) return { ...resolved, verdict: denyOutright(call.tool, denial) };
    uses.requireRecovered();
    const { machines, mandates, confiner } = extensions();
    const machine = machines.of(resolved.badge);
    // The command in a host's prompt has been held to the mandate already, as the call that it belongs to.
    const mandate = call.action.kind === 'prompt' ? undefined : mandates.stateOf(call, held.isCharged);
    const folders = held.folders ?? shells.of(call) ?? mandate?.run?.folders ?? [machine.disk.home];
    const analysis = analyseCall(call, machine, policy(), folders);
    const { effects, report } = analysis;
    const roleName = role?.name ?? '';
    const verdict = decide(call, analysis, {
      machine,
      stop: halt.denialFor(role?.name, via),
      mandate,
      sandboxObstacle: (by) => confiner.obstacle(by),
      policy: policy(),
      role,
      via,
      spentToday: () => (held.money ? ledger.spentBeside(held.money, roleName) : ledger.spent(roleName)),
      earlierRuns: () => earlierRuns(call),
      ...admission,
    });
    const movesTo = effects.endsIn.join() === folders.join() ? undefined : effects.endsIn;
    const confined = confinedCall(call, verdict, mandate, {
      effects,
      report,
      machine,
      role,
      policy: policy(),
    });
    return { ...resolved, verdict, report, confined, folders, movesTo };
  }

  function earlierRuns({ inputHash }: Call): EarlierRun[] {
    const now = uses.clock.now();
    const unconfirmed = unconfirmedRuns.list(inputHash).map(({ claimed_at = now, call_hash }) => {
      return { age: now - claimed_at, callHash: call_hash, outcome: 'unconfirmed' } as const;
    });
    return [...unconfirmed, ...ledger.shipments(inputHash, now)];
  }

  return { decideNew, decideAgain, decideInner, recheck };
}
