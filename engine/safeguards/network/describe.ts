import type { ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { Hazard, PlainEffect } from '../plain-effect.ts';
import { scopeOf } from './call-scope.ts';
import { requestsIn } from './requests/describe.ts';

export function describeRequests(touched: Touched, context: ReportContext): PlainEffect[] {
  return requestsIn(scopeOf(touched, context));
}

/** Undefined for a run that is left to the tables. */
export function clientHazards(_run: ProgramRun, _context: ReportContext): Hazard[] | undefined {
  return undefined;
}

/** Hazards that lie in what reaches a run from others: a download that it executes, or a secret that it sends. */
export function flowHazards(_run: ProgramRun, _touched: Touched, _context: ReportContext): Hazard[] {
  return [];
}
