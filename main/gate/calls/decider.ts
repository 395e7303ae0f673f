// The second and third steps of a call: analysing it once, and putting it to engine/decide.ts. Nothing is stored.
import type { Call, Denial } from '../../../engine/call.ts';
import { decide, type DecisionState } from '../../../engine/decide.ts';
import { analyse } from '../../../engine/effects/analyse.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { EarlierRun } from '../../../engine/repeats.ts';
import { denyOutright } from '../../../engine/verdict.ts';
import type { Clock } from '../../system/clock.ts';
import type { Devices } from '../devices.ts';
import type { Grants } from '../grants/grants.ts';
import type { Halt } from '../halt/halt.ts';
import type { GateExtensions } from '../ports.ts';
import type { DecidedCall } from './call-receipt.ts';
import type { HostPrompts } from './host-prompts.ts';
import type { Ledger, MoneyHeld } from './ledger.ts';
import { isSameRun, moneyHeldBy, type OpenCall, type OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { ResolvedCall } from './resolver.ts';
import type { ShellFolders } from './shell-folders.ts';
import type { Doubts } from './unconfirmed-runs.ts';

/** Where the facts of a decision are looked up. */
interface FactSources {
  policy(): Policy;
  extensions(): Pick<GateExtensions, 'machines' | 'mandates'>;
  clock: Clock;
  halt: Pick<Halt, 'denialFor'>;
  shells: Pick<ShellFolders, 'of'>;
  ledger: Pick<Ledger, 'spent' | 'spentBeside' | 'shipments'>;
  doubts: Pick<Doubts, 'list'>;
  calls: Pick<OpenCalls, 'isFull'>;
  prompts: Pick<HostPrompts, 'answerTo'>;
  grants: Pick<Grants, 'list'>;
  queue: Pick<Queue, 'isUnlocked'>;
  devices: Pick<Devices, 'canAnswer'>;
}

/** What a call has been given already, or shares with a duplicate, and so must not be charged for again. */
interface AlreadyHeld {
  money?: MoneyHeld;
  /** Its mandate's budget has been charged. */
  isCharged?: boolean;
  /** Where the shell was before the call moved it. */
  folders?: string[];
}

export const failureToDecide = (error: unknown): Denial => ({
  code: 'gate_error',
  reason: `Countersign could not decide this call: ${messageOf(error)}.`,
});

export class Decider {
  readonly #sources: FactSources;

  constructor(sources: FactSources) {
    this.#sources = sources;
  }

  /** `duplicate` is the identical call that waits already, if there is one. */
  decideNew(resolved: ResolvedCall, duplicate: OpenCall | undefined): DecidedCall {
    const { calls, prompts, grants, queue, devices } = this.#sources;
    const { call } = resolved;
    const held = duplicate && {
      money: moneyHeldBy(duplicate),
      ...(isSameRun(duplicate.call, call) && { isCharged: true, folders: duplicate.folders }),
    };
    return this.#decide(resolved, held ?? {}, {
      duplicateOf: duplicate?.verdict.kind === 'ask' ? duplicate.verdict : undefined,
      isPromptAnswered: prompts.answerTo(call) !== undefined,
      grants: () => grants.list(),
      isFull: (of) => calls.isFull(call.profile, of),
      canQueue: queue.isUnlocked,
      canAnswer: () => devices.canAnswer(),
    });
  }

  /** For a call that has its place, and its card or grant, already. So the steps that hand those out are given no facts. */
  decideAgain(resolved: ResolvedCall, money: MoneyHeld, folders?: string[]): DecidedCall {
    return this.#decide(resolved, { money, folders, isCharged: true }, {});
  }

  #decide(resolved: ResolvedCall, held: AlreadyHeld, admission: Partial<DecisionState>): DecidedCall {
    const { call, role, via, denial } = resolved;
    if (denial) return { ...resolved, verdict: denyOutright(call.tool, denial) };
    const { halt, shells, ledger } = this.#sources;
    const { machines, mandates } = this.#sources.extensions();
    const machine = machines.of(call);
    // The command in a host's prompt has been held to the mandate already, as the call that it belongs to.
    const mandate = call.action.kind === 'prompt' ? undefined : mandates.stateOf(call, held.isCharged);
    const { disk, variables } = machine;
    const folders = held.folders ?? shells.of(call) ?? mandate?.run?.folders ?? [disk.home];
    const effects = analyse(call, { disk, variables, folders });
    const roleName = role?.name ?? '';
    const verdict = decide(call, effects, {
      machine,
      stop: halt.denialFor(role?.name, via),
      mandate,
      policy: this.#sources.policy(),
      role,
      via,
      spentToday: () => (held.money ? ledger.spentBeside(held.money, roleName) : ledger.spent(roleName)),
      earlierRuns: () => this.#earlierRuns(call),
      ...admission,
    });
    const movesTo = effects.endsIn.join() === folders.join() ? undefined : effects.endsIn;
    return { ...resolved, verdict, folders, movesTo };
  }

  #earlierRuns({ inputHash }: Call): EarlierRun[] {
    const { clock, doubts, ledger } = this.#sources;
    const now = clock.now();
    const unconfirmed = doubts.list(inputHash).map(({ claimed_at = now, call_hash }): EarlierRun => {
      return { age: now - claimed_at, callHash: call_hash, outcome: 'unconfirmed' };
    });
    const shipped = ledger
      .shipments(inputHash, now)
      .map(({ at, callHash, outcome }) => ({ age: now - at, callHash, outcome }));
    return [...unconfirmed, ...shipped];
  }
}
