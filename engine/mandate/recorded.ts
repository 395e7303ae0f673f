// Calls that come from a record, such as a host's history or a file, go through the same functions as the gate's.
import type { Call } from '../call.ts';
import type { Action } from '../effects/action.ts';
import { analyse } from '../effects/analyse.ts';
import type { Disk } from '../effects/disk.ts';
import type { JsonObject } from '../json.ts';
import type { CompiledMandate } from './check.ts';
import { footprintOf, type CallFootprint } from './footprint.ts';
import { judgeByMandate } from './judge.ts';
import { chargeFor, spend, type RunState } from './run.ts';
import { withoutOwnOutput, type OutputOwner } from './saved-output.ts';
import type { Violation } from './violation.ts';

type RecordedCall = Pick<Call, 'tool' | 'input' | 'cwd'>;
export type RecordedCalls = ReturnType<typeof recordedCalls>;

/** `actionOf` is the host adapter's reading of a call that is in the policy's spelling. */
export function recordedCalls(
  disk: Disk,
  actionOf: (tool: string, input: JsonObject) => Action,
  ownerOf: OutputOwner,
) {
  // A record does not say which session made a call, so any saved output is taken to be the run's own.
  const isOwnOutput = (path: string): boolean => ownerOf(path) !== undefined;

  function analysed(recorded: RecordedCall, { folders }: RunState) {
    const call = { ...recorded, action: actionOf(recorded.tool, recorded.input) };
    return { call, effects: analyse(call, { disk, folders }) };
  }

  return {
    /** Adds a call that ran to `run`, and gives its footprint. */
    observe(recorded: RecordedCall, run: RunState): CallFootprint {
      const { effects } = analysed(recorded, run);
      const footprint = withoutOwnOutput(footprintOf(recorded.tool, effects, disk), effects, isOwnOutput);
      spend(run, chargeFor(footprint, run));
      return footprint;
    },
    /** Why the gate would block the call if it enforced `mandate`. A call that it would allow is added to `run`. */
    enforce(mandate: CompiledMandate, recorded: RecordedCall, run: RunState): Violation[] {
      const { call, effects } = analysed(recorded, run);
      const state = { kind: 'watched', mandate, onDrift: 'blocked', run, disk, isOwnOutput } as const;
      const { drift, charge } = judgeByMandate(call, effects, state);
      if (charge) spend(run, charge);
      return drift?.violations ?? [];
    },
  };
}
