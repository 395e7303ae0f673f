import type { ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import { gitHazards } from '../git/hazards.ts';
import { clientHazards, flowHazards } from '../network/describe.ts';
import type { Hazard, PlainEffect } from '../plain-effect.ts';

function ownHazards(run: ProgramRun, context: ReportContext): Hazard[] {
  return run.program === 'git' ? gitHazards(run, context) : (clientHazards(run, context) ?? []);
}

export function describeRuns(touched: Touched, context: ReportContext): PlainEffect[] {
  return touched.runs.map((run) => {
    const hazards = [...ownHazards(run, context), ...flowHazards(run, touched, context)];
    const words = run.argv.slice(1, 4).filter((word) => !word.startsWith('-'));
    return { does: 'run', program: run.program, words, ...(hazards.length > 0 && { hazards }) };
  });
}
