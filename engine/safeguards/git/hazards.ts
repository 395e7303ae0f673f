import type { ProgramRun } from '../../effects/effects.ts';
import type { ReportContext } from '../context.ts';
import type { Hazard } from '../plain-effect.ts';

export function gitHazards(_run: ProgramRun, _context: ReportContext): Hazard[] {
  return [];
}
