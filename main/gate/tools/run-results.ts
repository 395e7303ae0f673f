import type { RunResult } from '../ports.ts';

/** The result of a call that plainly did nothing, so that its money is released. */
export const notRun = (error: string): RunResult => ({ outcome: 'not_run', refused: true, error });
