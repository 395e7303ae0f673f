import type { Verb } from '../../../engine/call.ts';
import type { RunResult } from '../ports.ts';

export const notRun = (error: string): RunResult => ({ outcome: 'not_run', refused: true, error });

/** A look changes nothing, so one that got no answer has simply failed, and the founder need not check on it. */
export const resultFor = (verb: Verb | null, result: RunResult): RunResult =>
  verb === 'look' && result.outcome === 'may_have_run' ? { ...result, outcome: 'error' } : result;
