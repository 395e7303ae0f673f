// Decides one call. It writes nothing, so the gate, a recheck, a preview and a replay all call it, each with its own state.
import type Big from 'big.js';
import type { Call, Denial } from './call.ts';
import {
  cannotConfine,
  confinementAsked,
  hostObstacle,
  unconfinedWarning,
  type ConfinedBy,
} from './confinement/confinement.ts';
import type { Disk } from './effects/disk.ts';
import type { Effects } from './effects/effects.ts';
import { covers, type StandingGrant } from './grants.ts';
import { hashInput } from './hashes.ts';
import { holdsInexactNumber } from './json.ts';
import { judgeByMandate, type MandateFinding, type MandateState } from './mandate/judge.ts';
import type { MadeShip } from './mandate/mandate.ts';
import { namesShips, shipsOf, usesOf } from './mandate/ships.ts';
import type { Policy, Role } from './policy/policy.ts';
import { applyPolicy, isClassed, unclassified, withConcerns, type Ruling } from './policy/ruling.ts';
import type { Machine } from './protection/machine.ts';
import { protectionObjection } from './protection/protection.ts';
import { repeatOf, type EarlierRun } from './repeats.ts';
import { concernsOf, type Concern } from './safeguards/judge.ts';
import type { EffectReport } from './safeguards/plain-effect.ts';
import { passesStop } from './stops.ts';
import type { Allow, Ask, Deny, Verdict } from './verdict.ts';

/** What has been worked out about a call. One that is only supposed or remembered may lack any of it. */
export interface Analysis {
  /** Self-protection and a mandate judge these. */
  readonly effects?: Effects;
  /** Safeguards and effect rules judge this, with the disk of the call's machine. */
  readonly report?: EffectReport;
  readonly disk?: Disk;
}

/**
 * The facts that a verdict rests on. One that is left out stands in nobody's way, so `{ policy, role }` asks the policy
 * alone. Those that cost a look-up are functions, and are called only where they matter.
 */
export interface DecisionState {
  readonly policy: Policy;
  /** The role that the call acts as. */
  readonly role: Role | undefined;
  /** The name of the role that asks, where the call is on behalf of another. */
  readonly via?: string;
  /** What self-protection guards on the machine where the call would run. */
  readonly machine?: Machine;
  /** The halt, or the pause of either role. */
  readonly stop?: Denial;
  readonly mandate?: MandateState;
  /** Why the gate's machine cannot confine a command in this way. */
  readonly sandboxObstacle?: (by: ConfinedBy) => string | undefined;
  /** What the role has spent or reserved today, this call's own reservation aside. */
  readonly spentToday?: () => Big;
  readonly earlierRuns?: () => EarlierRun[];
  /** The verdict on an identical call that still waits for the founder. */
  readonly duplicateOf?: Ask;
  /** The call is a host's own prompt about a command that the founder has just approved here. */
  readonly isPromptAnswered?: boolean;
  /** Those in force, newest first. */
  readonly grants?: () => StandingGrant[];
  /** Whether the gate holds as many open calls, or as many cards, of this profile as it will. */
  readonly isFull?: (of: 'calls' | 'cards') => boolean;
  /** The queue's key is at hand. */
  readonly canQueue?: boolean;
  /** Whether some device could show a card now. */
  readonly canAnswer?: () => boolean;
}

const INEXACT: Denial = {
  code: 'invalid_input',
  reason: 'A number of more than 15 digits cannot be passed on exactly. Send it as text.',
};
const OVERFLOW: Denial = { code: 'overflow', reason: 'Too many calls from this agent are waiting already.' };
const DUPLICATE: Denial = {
  code: 'duplicate',
  reason: 'The same call waits for the founder. Do not retry it.',
};
const NOBODY_THERE: Denial = {
  code: 'needs_human',
  reason: "This call needs the founder's approval, and nobody is there to give it.",
};
const GRANTED = 'The founder approved this call in advance.';
const NAMED = "The founder approved this in the job's mandate.";
const QUEUED = 'Queued for the founder. It has not run; it will run once if they approve. Do not retry it.';

const isMainSession = ({ origin, unattended }: Call): boolean => origin === 'chat' && !unattended;
const canAnswer = (state: DecisionState): boolean => state.canAnswer?.() ?? true;

export function decide(call: Call, analysis: Analysis, state: DecisionState): Verdict {
  const { effects } = analysis;
  // The policy is asked first only because a halt needs the verb. Its denials wait for their step.
  const ruling = rulingOn(call, analysis, state);
  const deny = ({ code, reason }: Denial): Deny => ({ kind: 'deny', code, reason, ruling });

  // 1. Self-protection.
  const guard = effects && state.machine && protectionObjection(call, effects, state.machine);
  if (guard?.kind === 'deny') return deny(guard);

  // 2. Halt and pause.
  if (state.stop && !passesStop(ruling, call.action)) return deny(state.stop);

  // 3. The job's mandate. Its finding goes with every later verdict, so that the gate can record it.
  const asked = confinementAsked(call, state.role, state.mandate);
  const leavesSandbox = asked && unconfinedWarning(ruling.concerns, state.machine);
  const confinedBy = leavesSandbox ? undefined : asked;
  const mandate =
    effects && state.mandate && judgeByMandate(call, effects, state.mandate, confinedBy === 'mandate');
  const drift = mandate?.objection;
  if (drift && (drift.kind === 'deny' || call.unattended))
    return { ...deny({ code: 'off_mandate', reason: drift.reason }), mandate };

  // 4. The role policy, the safeguards, the limits and the sandbox.
  const refusal = refusalByRole(call, ruling, state) ?? refusalToConfine(call, confinedBy, state);
  if (refusal) return { ...deny(refusal), mandate };

  // 5 to 10. Nothing forbids the call. It remains to say whether it runs now, waits, or cannot wait.
  const objections = [guard?.reason, drift?.reason];
  const card = cardFor(call, ruling, [...objections, leavesSandbox], state);
  const ships = mandate?.footprint && shipsOf(call, ruling, state.machine);
  const isNamed =
    ships !== undefined &&
    !mandate?.footprint?.mayRepeat &&
    namesShips(ships, call, state.mandate, asked !== undefined) &&
    // The founder was told that the ship leaves the sandbox, but of no other objection.
    !cardFor(call, ruling, objections, state).terms.needsOwnCard &&
    // Code that passes only because it is confined could make the ship any number of times.
    !(effects && state.mandate && judgeByMandate(call, effects, state.mandate).objection);
  const admission = admit(call, ruling, card, isNamed, state);
  if ('code' in admission) return { ...deny(admission), mandate };
  const finding = mandate && ships ? withShips(mandate, ships, admission) : mandate;
  return { ...admission, mandate: finding, confinedBy, leavesSandbox: leavesSandbox ? true : undefined };
}

function withShips(finding: MandateFinding, ships: MadeShip[], { charges }: Allow | Ask): MandateFinding {
  const { footprint, charge } = finding;
  const isCounted = charge && charges.namedBy !== undefined;
  return {
    ...finding,
    footprint: footprint && { ...footprint, ships },
    charge: isCounted ? { ...charge, ships: usesOf(ships) } : charge,
  };
}

function admit(
  call: Call,
  ruling: Ruling,
  card: CardNeed,
  isNamedShip: boolean,
  state: DecisionState,
): Allow | Ask | Denial {
  const base = { reason: ruling.reason, ruling, charges: { money: ruling.money } };
  const allow: Allow = { kind: 'allow', ...base };
  const ask = (through: Ask['through']): Ask => ({ kind: 'ask', through, ...base, ...card.terms });

  // 5. Whether this caller may ship, or wait for the founder, at all.
  const shipsOrAsks = card.isNeeded || ruling.verb === 'ship';
  const refusal = shipsOrAsks ? refusalOfCaller(call, state.role) : undefined;
  if (refusal) return refusal;

  // 6. Room to hold the call until it is claimed or run.
  if ((shipsOrAsks || hasAmount(ruling) || call.runsInApp) && state.isFull?.('calls')) return OVERFLOW;

  // 7. A duplicate of a waiting call was weighed against that call's money, so it shares its card or does not run.
  if (state.duplicateOf) {
    const { through, needsOwnCard } = state.duplicateOf;
    if (through === 'queue' || (card.terms.needsOwnCard && !needsOwnCard)) return DUPLICATE;
    return state.isFull?.('cards') ? OVERFLOW : ask('shared-card');
  }
  if (!card.isNeeded) return allow;

  // 8. A host's own prompt that the founder has answered already.
  if (state.isPromptAnswered) return { ...allow, reason: 'The founder has just approved this command.' };

  // 9. A ship that the job's mandate names, or a standing grant.
  if (isNamedShip && state.mandate?.kind === 'watched')
    return { ...allow, reason: NAMED, charges: { ...base.charges, namedBy: state.mandate.title ?? '' } };
  const attempt = { ...call, tool: ruling.tool, role: state.role?.name, money: ruling.money };
  const grant = !card.terms.needsOwnCard && state.grants?.().find((each) => covers(each, attempt));
  if (grant) return { ...allow, reason: GRANTED, charges: { ...base.charges, grantId: grant.id } };

  // 10. Room for one more card; then the queue, or else a card if anyone can answer it.
  if (state.isFull?.('cards')) return OVERFLOW;
  if (call.unattended && state.role?.unattended === 'queue' && call.runsInApp && state.canQueue)
    return { ...ask('queue'), reason: QUEUED };
  return canAnswer(state) ? ask('card') : NOBODY_THERE;
}

const hasAmount = ({ money, unreadable }: Ruling): boolean => money !== undefined || unreadable !== undefined;

function rulingOn(
  call: Call,
  { report, disk }: Analysis,
  { policy, role, spentToday }: DecisionState,
): Ruling {
  const { tool, input, defaults, action } = call;
  const look = (reason: string): Ruling => ({
    ...unclassified(tool, { kind: 'allow', reason }),
    verb: 'look',
  });
  if (call.isOpenToAll) return look('This tool changes nothing.');
  if (action.kind === 'batch') return look('Each call in this batch is decided by itself.');
  if (action.kind === 'prompt') return unclassified(tool, { kind: 'ask', reason: action.reason });
  const query = { role, tool, input, defaults, connector: action.connector, spentToday };
  const ruling = applyPolicy(policy, query);
  if (!report || !disk) return ruling;
  // A tool's name is only a guess at what it does, so it counts where nothing better is known.
  const isGuess = ({ effect }: Concern): boolean =>
    effect.does === 'use' && effect.isByName === true && isClassed(policy, ruling, query);
  const concerns = concernsOf(report, policy, role, disk).filter((concern) => !isGuess(concern));
  return withConcerns(policy, ruling, concerns, query);
}

function refusalOnBehalf(call: Call, ruling: Ruling, { role, via }: DecisionState): Denial | undefined {
  if (via === undefined)
    return { code: 'unknown_role', reason: 'An agent with no role cannot act on behalf of one.' };
  if (!role) return { code: 'unknown_role', reason: `There is no role "${call.onBehalfOf}".` };
  if (!isMainSession(call))
    return { code: 'no_grant', reason: 'Only the main session may use on_behalf_of.' };
  if (ruling.verb === 'ship') return undefined;
  return 'code' in ruling ? ruling : { code: 'no_grant', reason: 'on_behalf_of is only for a ship.' };
}

function refusalByRole(call: Call, ruling: Ruling, state: DecisionState): Denial | undefined {
  const onBehalf = call.onBehalfOf === undefined ? undefined : refusalOnBehalf(call, ruling, state);
  if (onBehalf) return onBehalf;
  if (ruling.kind === 'deny') return ruling;
  if (ruling.kind === 'over-limit' && !(state.role?.overLimit === 'card' && canAnswer(state))) return ruling;
  // The gate hands such a call on, or matches its claim against it, so every digit counts.
  const isHeld = call.runsInApp || ruling.verb === 'ship' || hasAmount(ruling) || asksFounder(ruling, state);
  return isHeld && holdsInexactNumber(call.input) ? INEXACT : undefined;
}

function refusalToConfine(
  call: Call,
  by: ConfinedBy | undefined,
  { sandboxObstacle }: DecisionState,
): Denial | undefined {
  const obstacle = by && sandboxObstacle && (sandboxObstacle(by) ?? hostObstacle(call));
  return obstacle ? cannotConfine(obstacle) : undefined;
}

/** An exit passes a halt, but only with the founder's click. */
const asksFounder = ({ kind, verb, exit }: Ruling, { stop }: DecisionState): boolean =>
  kind !== 'allow' || (stop !== undefined && exit && verb !== 'look');

/** Whether a call needs a card, and what a card for it must say. */
interface CardNeed {
  isNeeded: boolean;
  terms: Pick<Ask, 'needsOwnCard' | 'exception' | 'warnings' | 'lastRun'>;
}

function cardFor(
  call: Call,
  ruling: Ruling,
  objections: (string | undefined)[],
  state: DecisionState,
): CardNeed {
  const isChange = ruling.verb === 'draft' || ruling.verb === 'ship';
  const repeat = isChange
    ? repeatOf(call, ruling.money !== undefined, state.earlierRuns?.() ?? [])
    : undefined;
  const exception = ruling.kind === 'over-limit' ? ruling.code : undefined;
  const concerns = [
    exception && `${ruling.reason} Approving makes one exception.`,
    ...objections,
    repeat?.kind === 'unconfirmed' ? repeat.text : undefined,
  ].filter((concern) => concern !== undefined);
  const isAlwaysAsked = concerns.length > 0 || call.onBehalfOf !== undefined || call.action.kind === 'prompt';
  const isNeeded = isAlwaysAsked || asksFounder(ruling, state);
  // A tool that always gets a card shows its whole command line there, and may be sized in other units.
  const isUnreadable = isNeeded && isChange && ruling.unreadable !== undefined && !call.defaults?.alwaysCard;
  const terms = {
    needsOwnCard: isAlwaysAsked || isUnreadable || (isNeeded && state.stop !== undefined),
    exception,
    warnings: [
      ...concerns,
      ...(repeat?.kind === 'warning' ? [repeat.text] : []),
      ...(isUnreadable ? [`The amount cannot be read: ${ruling.unreadable}.`] : []),
    ],
    lastRun: repeat?.kind === 'remark' ? repeat.text : undefined,
  };
  return { isNeeded, terms };
}

function refusalOfCaller(call: Call, role: Role | undefined): Denial | undefined {
  if (role?.unattended === 'deny' && !isMainSession(call)) {
    const reason = `Role ${role.name} does not ship from a cron job, kanban worker or subagent. Report what you would have done.`;
    return { code: 'needs_human', reason };
  }
  const reason = 'A script cannot ship or wait for the founder. Make this call directly instead.';
  return call.nested ? { code: 'needs_human', reason } : undefined;
}

/** A call that no agent is making, for a preview or a replay. Unless `given` says otherwise, it comes from a chat. */
export function supposedCall(given: Pick<Call, 'tool' | 'input'> & Partial<Call>): Call {
  return {
    id: '',
    profile: '',
    isOnOtherMachine: false,
    origin: 'chat',
    unattended: false,
    action: { kind: 'unknown' },
    inputHash: hashInput(given.tool, given.input),
    ...given,
  };
}
