// The order of a decision: self-protection, halt, the job's mandate, role policy, limits, card.
import type { Denial, Objection } from '../../../engine/call.ts';
import { holdsInexactNumber } from '../../../engine/json.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import { blankDecision, decide, HALTED_REASON, type Decision } from '../../../engine/policy/decide.ts';
import { isHarmlessHostTool } from '../../../engine/policy/harmless.ts';
import { HOST_PROMPT } from './host-prompts.ts';
import { needsClaim, type Judged, type Understood } from './judged.ts';
import type { Reservation } from './ledger.ts';
import type { GateExtensions, GateParts } from './parts.ts';
import { repeatOf } from './repeats.ts';

const PAUSED_REASON = 'This role is paused. Only reads are allowed; stop and report what is unfinished.';
const INEXACT: Denial = {
  code: 'invalid_input',
  reason: 'A number of more than 15 digits cannot be passed on exactly. Send it as text.',
};

export function stopOf({ halt }: GateParts, ...roles: (string | undefined)[]): Denial | undefined {
  if (halt.current) return { code: 'halted', reason: HALTED_REASON };
  return roles.some((role) => halt.isPaused(role)) ? { code: 'paused', reason: PAUSED_REASON } : undefined;
}

export function passesHalt({
  verb,
  tool,
  exit,
}: {
  verb?: string | null;
  tool: string;
  exit?: boolean;
}): boolean {
  return verb === 'look' || Boolean(exit) || (!verb && isHarmlessHostTool(tool));
}

export function denied(understood: Understood, denial: Denial, decision?: Decision): Judged {
  const base = decision ?? blankDecision(understood.call.tool, '');
  const { code, reason } = denial;
  return {
    ...understood,
    decision: { ...base, code, reason, needsCard: false },
    warnings: [],
    insists: false,
  };
}

function askPolicy(
  parts: GateParts,
  { call, tool, role }: Understood,
  halted: boolean,
  ownReservation?: Reservation,
): Decision {
  if (tool.harmless) return { ...blankDecision(call.tool, 'This tool changes nothing.'), verb: 'look' };
  if (call.tool === HOST_PROMPT)
    return { ...blankDecision(call.tool, 'Hermes asks before it runs this.'), needsCard: true };
  const policy = parts.policy();
  return decide(policy, {
    role,
    tool: call.tool,
    input: call.input,
    defaults: tool.defaults,
    halted,
    spentToday() {
      const [name, dayStart] = [role?.name ?? '', startOfDay(parts.clock.now(), policy.timezone)];
      return ownReservation
        ? parts.ledger.spentBeside(ownReservation, name, dayStart)
        : parts.ledger.spent(name, dayStart);
    },
  });
}

function refuseOnBehalf({ call, role, via }: Understood, decision: Decision): Denial | undefined {
  if (call.onBehalfOf === undefined) return undefined;
  if (via === undefined)
    return { code: 'unknown_role', reason: 'An agent with no role cannot act on behalf of one.' };
  if (!role) return { code: 'unknown_role', reason: `There is no role "${call.onBehalfOf}".` };
  if (call.origin !== 'chat' || call.unattended)
    return { code: 'no_grant', reason: 'Only the main session may use on_behalf_of.' };
  if (decision.verb === 'ship') return undefined;
  return {
    code: decision.code ?? 'no_grant',
    reason: decision.code ? decision.reason : 'on_behalf_of is only for a ship.',
  };
}

/** Makes the call wait for a card that says why. */
function insist(judged: Judged, warning?: string): void {
  judged.decision.needsCard = true;
  judged.insists = true;
  if (warning) judged.warnings.push(warning);
}

function addCardReasons(
  parts: GateParts,
  judged: Judged,
  objections: (Objection | undefined)[],
  isStopped: boolean,
): void {
  const { decision, call, warnings } = judged;
  for (const objection of objections) if (objection) insist(judged, objection.reason);
  if (call.onBehalfOf !== undefined || call.tool === HOST_PROMPT) insist(judged);
  if (isStopped && decision.needsCard) insist(judged);
  if (decision.verb !== 'draft' && decision.verb !== 'ship') return;

  const repeat = repeatOf(parts, judged);
  if (repeat?.kind === 'doubt') insist(judged, repeat.text);
  if (repeat?.kind === 'warning') warnings.push(repeat.text);
  if (repeat?.kind === 'remark') judged.lastRun = repeat.text;
  // A tool that always gets a card shows its whole command line there, and may be sized in other units.
  if (decision.unreadable && decision.needsCard && !judged.tool.defaults?.alwaysCard)
    insist(judged, `The amount cannot be read: ${decision.unreadable}.`);
}

export interface JudgeOptions {
  /** The reserved money that this call shares or already holds. */
  ownReservation?: Reservation;
  /** The call was permitted before, or is a retry of one that was, so its mandate has already been charged. */
  again?: boolean;
}

export function judge(
  parts: GateParts,
  extensions: GateExtensions,
  understood: Understood,
  { ownReservation, again }: JudgeOptions = {},
): Judged {
  const { call, role, via } = understood;
  // The command in Hermes's prompt has been through the gate already, as the call that it belongs to.
  const isPrompt = call.tool === HOST_PROMPT;
  const guard = isPrompt ? undefined : extensions.protection(call);
  const stop = stopOf(parts, role?.name, via);
  // Asked early only because halt needs the verb; its denials wait their turn.
  const decision = askPolicy(parts, understood, stop !== undefined, ownReservation);
  if (guard?.kind === 'deny') return denied(understood, guard, decision);
  if (stop && !passesHalt(decision)) return denied(understood, stop, decision);

  const charge = isPrompt || again ? undefined : extensions.mandates.judge(call);
  const objection = charge?.objection;
  if (objection && (objection.kind === 'deny' || call.unattended)) {
    return denied(understood, { code: 'off_mandate', ...objection }, decision);
  }
  const refusal = refuseOnBehalf(understood, decision);
  if (refusal) return denied(understood, refusal, decision);

  const judged: Judged = { ...understood, decision, warnings: [], insists: false, charge };
  const isOverLimit = decision.code === 'per_call' || decision.code === 'per_day';
  if (isOverLimit && role?.overLimit === 'card' && parts.isAttended) {
    judged.exception = decision.code as 'per_call' | 'per_day';
    decision.code = null;
    insist(judged, `${decision.reason} Approving makes one exception.`);
  }
  if (decision.code) return judged;
  if ((understood.tool.run || needsClaim(decision)) && holdsInexactNumber(call.input))
    return denied(understood, INEXACT, decision);
  addCardReasons(parts, judged, [guard, objection], stop !== undefined);
  if (
    role?.unattended === 'deny' &&
    (call.origin !== 'chat' || call.unattended) &&
    (decision.needsCard || decision.verb === 'ship')
  ) {
    const reason = `Role ${role.name} does not ship from a cron job, kanban worker or subagent. Report what you would have done.`;
    return denied(understood, { code: 'needs_human', reason }, decision);
  }
  if (understood.request.nested && (decision.needsCard || decision.verb === 'ship')) {
    const reason = 'A script cannot ship or wait for the founder. Make this call directly instead.';
    return denied(understood, { code: 'needs_human', reason }, decision);
  }
  return judged;
}
