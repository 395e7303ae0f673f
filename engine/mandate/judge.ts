// The mandate's part of a decision. It changes nothing: the gate records the finding when it commits the call.
import type { Call, Objection } from '../call.ts';
import type { Disk } from '../effects/disk.ts';
import type { Effects } from '../effects/effects.ts';
import { messageOf } from '../errors.ts';
import { clip } from '../text/visible.ts';
import { asApproved, check, type CompiledMandate } from './check.ts';
import { footprintOf, type CallFootprint } from './footprint.ts';
import { chargeFor, isCreated, newRun, type RunCharge, type RunState } from './run.ts';
import { withoutOwnOutput } from './saved-output.ts';
import type { Violation } from './violation.ts';

/** What becomes of a call that is outside its mandate. An `observed` one goes ahead, and a `carded` one asks. */
export type DriftAction = 'blocked' | 'carded' | 'observed';

interface WatchedState {
  kind: 'watched';
  /** Absent while a job that has no mandate is only observed. */
  mandate?: CompiledMandate;
  /** Names the job and the approved version, for the receipt of a named ship. */
  title?: string;
  onDrift: DriftAction;
  run: RunState;
  /** The call is being asked about again, and `run` includes its charge already. */
  isCharged?: boolean;
  disk: Disk;
  /** Whether the host has saved the output of one of this run's calls at a path. */
  isOwnOutput?: (path: string) => boolean;
}

/** All that `judgeByMandate` needs to know about the job and the run that a call belongs to. */
export type MandateState =
  | WatchedState
  /** The job is enforced, and the stored text of its mandate is not the text that was approved. */
  | { kind: 'altered'; run: RunState }
  /** There is no room to watch the job, so it has no mandate. With `isEnforced`, every job needs one. */
  | { kind: 'unwatched'; isEnforced: boolean; run?: undefined };

export interface MandateFinding {
  objection?: Objection;
  drift?: { action: DriftAction; violations: Violation[] };
  /** What the job's next mandate learns from, if the call runs. */
  footprint?: CallFootprint;
  /** What to reserve from the run's budget, if the call is permitted. */
  charge?: RunCharge;
  isAltered?: true;
  /** Copied from the state: the call has been recorded before. */
  isCharged?: boolean;
  /** Why the call of an observed job could not be checked. Observing never blocks, even when it fails. */
  failure?: string;
}

/** Shows a job its own mandate, so no mandate can forbid it. */
export const STATUS_TOOL = 'mandate_status';
export const ALTERED_REASON =
  'Its stored text no longer matches the SHA-256 that was approved, so every call is blocked.';
const OFF_MANDATE = "Outside this job's mandate.";
const CAUSES_TOLD = 3;

const deny = (why: string): Objection => ({
  kind: 'deny',
  code: 'off_mandate',
  reason: `${OFF_MANDATE} ${why}`,
});

export const describeViolations = (violations: Violation[], most = CAUSES_TOLD): string =>
  violations
    .slice(0, most)
    .map(({ message }) => clip(message, 400))
    .join(' ');

/**
 * The run to check a call against for a second time. The call's share of the budget is reserved, so what the run has
 * spent no longer counts against it. Nor may it be excused by the files that it is itself about to create.
 */
function runForRecheck({ folders, created }: RunState, { files }: CallFootprint): RunState {
  const own = new Set(files.filter(isCreated).map(({ path }) => path));
  return { ...newRun('/'), folders, created: created.difference(own) };
}

function judgeFootprint(footprint: CallFootprint, state: WatchedState, isConfined: boolean): MandateFinding {
  const { mandate, onDrift, run, isCharged } = state;
  const judged = mandate ? asApproved(mandate, footprint) : footprint;
  const violations = mandate
    ? check(mandate, footprint, isCharged ? runForRecheck(run, footprint) : run, isConfined)
    : [];
  const drift = violations.length > 0 ? { action: onDrift, violations } : undefined;
  if (!drift || onDrift === 'observed')
    return isCharged ? { footprint, isCharged } : { footprint, drift, charge: chargeFor(judged, run) };

  const causes = describeViolations(violations);
  if (onDrift === 'blocked')
    return { footprint, drift, objection: deny(`${causes} Do the rest of the job, and report this.`) };
  // There is no charge, or a file that a refused card would have created would count as the chat's own.
  const objection: Objection = { kind: 'card', reason: `${OFF_MANDATE} ${causes}` };
  return isCharged ? { objection, isCharged } : { footprint, drift, objection };
}

export function judgeByMandate(
  { tool, action }: Pick<Call, 'tool' | 'action'>,
  effects: Effects,
  state: MandateState,
  isConfined = false,
): MandateFinding {
  if (state.kind === 'unwatched')
    return state.isEnforced ? { objection: deny('It has none, and every job needs one.') } : {};
  // Each call in a batch comes to the gate again on its own.
  if (tool === STATUS_TOOL || action.kind === 'batch') return {};
  if (state.kind === 'altered') return { objection: deny(ALTERED_REASON), isAltered: true };
  try {
    const footprint = withoutOwnOutput(footprintOf(tool, effects, state.disk), effects, state.isOwnOutput);
    return judgeFootprint(footprint, state, isConfined);
  } catch (error) {
    if (state.onDrift !== 'observed') throw error;
    return { failure: messageOf(error) };
  }
}
