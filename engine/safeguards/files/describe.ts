import type { Call } from '../../call.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';

export function describeFiles(_call: Call, _touched: Touched, _context: ReportContext): PlainEffect[] {
  return [];
}
