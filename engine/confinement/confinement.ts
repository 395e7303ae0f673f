// Whether a call is to be held by the operating system. It is part of engine/decide.ts.
import type { Call, Denial } from '../call.ts';
import type { Effects } from '../effects/effects.ts';
import type { CompiledMandate } from '../mandate/check.ts';
import type { MandateState } from '../mandate/judge.ts';
import type { RunState } from '../mandate/run.ts';
import type { Policy, Role } from '../policy/policy.ts';
import { settingFor } from '../policy/safeguard-settings.ts';
import type { Machine } from '../protection/machine.ts';
import { SAFEGUARD_RULE, type Concern } from '../safeguards/judge.ts';
import type { EffectReport, Hazard } from '../safeguards/plain-effect.ts';
import { hasSignIn } from './sign-ins.ts';

/** What the sandbox is built from: the job's mandate, or the project of a role that has `confine: true`. */
export type ConfinedBy = 'mandate' | 'role';

/** All that the sandbox of one permitted command is built from. */
export interface ConfinedCall {
  by: ConfinedBy;
  call: Call;
  command: string;
  effects: Effects;
  report: EffectReport;
  /** The effects that the founder has approved, on a card or in advance. */
  approved: readonly Concern[];
  machine: Machine;
  policy: Policy;
  role?: Role;
  /** Both are present when `by` is `mandate`. */
  mandate?: CompiledMandate;
  run?: RunState;
}

const commandOf = ({ action }: Call): string | undefined =>
  action.kind === 'shell' ? action.command : undefined;

/** The hazards of a permitted call that would have had a card, but for an `allow` rule of the founder's. */
function allowedByRule(
  { report, policy, role }: Pick<ConfinedCall, 'report' | 'policy' | 'role'>,
  asked: readonly Concern[] = [],
): Concern[] {
  const isLifted = (hazard: Hazard): boolean =>
    settingFor(hazard.kind, policy, role) === 'card' && !asked.some((concern) => concern.hazard === hazard);
  return report.effects.flatMap((effect) =>
    (effect.hazards ?? []).filter(isLifted).map((hazard): Concern => ({
      setting: 'card',
      rule: SAFEGUARD_RULE + hazard.kind,
      text: hazard.text,
      effect,
      hazard,
    })),
  );
}

/** Undefined unless the verdict confines the call. */
export function confinedCall(
  call: Call,
  { confinedBy: by, ruling }: { confinedBy?: ConfinedBy; ruling: { concerns?: readonly Concern[] } },
  job: MandateState | undefined,
  facts: Pick<ConfinedCall, 'effects' | 'report' | 'machine' | 'policy' | 'role'>,
): ConfinedCall | undefined {
  const command = commandOf(call);
  if (!by || command === undefined) return undefined;
  const held = by === 'mandate' && job?.kind === 'watched' && { mandate: job.mandate, run: job.run };
  return {
    by,
    call,
    command,
    approved: [...(ruling.concerns ?? []), ...allowedByRule(facts, ruling.concerns)],
    ...facts,
    ...held,
  };
}

/** The mandate's workdir, or the project. A call in the home folder may have neither. */
export const workplaceOf = ({
  mandate,
  report,
}: Pick<ConfinedCall, 'mandate' | 'report'>): string | undefined => mandate?.base.workdir ?? report.project;

export function confinementAsked(
  call: Call,
  role: Role | undefined,
  job: MandateState | undefined,
): ConfinedBy | undefined {
  if (commandOf(call) === undefined) return undefined;
  if (job?.kind === 'watched' && job.onDrift !== 'observed' && job.mandate?.mandate.confine) return 'mandate';
  return role?.confine ? 'role' : undefined;
}

/** What stands in the way on the agent's side. */
export function hostObstacle({ canConfine, isOnOtherMachine }: Call): string | undefined {
  if (isOnOtherMachine) return 'An agent on another machine cannot be confined.';
  return canConfine
    ? undefined
    : "The agent's host did not offer that. It needs Countersign's current plugin or hook, and a shell on this machine.";
}

export const cannotConfine = (obstacle: string): Denial => ({
  code: 'cannot_confine',
  reason: `This command must run confined, and cannot. ${obstacle}`,
});

/**
 * What a card must say if approving it runs the command outside the sandbox. The sandbox can be opened for a file or a
 * host, but nobody knows which keys, hosts and sockets a program such as `sudo` or `terraform` needs.
 */
export function unconfinedWarning(
  concerns: readonly Concern[] | undefined,
  machine: Machine | undefined,
): string | undefined {
  for (const { effect, hazard } of concerns ?? []) {
    if (effect.does !== 'run' || !hazard) continue;
    if (hasSignIn(effect.program) && !machine?.lacksSignInRelay) continue;
    if (hazard.kind !== 'discards_work' && hazard.kind !== 'runs_downloads')
      return `Approving runs the whole command unconfined, because ${effect.program} cannot do this in the sandbox.`;
  }
  return undefined;
}
