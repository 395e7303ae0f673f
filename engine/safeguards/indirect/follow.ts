import type { Call } from '../../call.ts';
import type { Effects } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';

/** `others` are the effects that are no file, request or program, such as a statement in inline code. */
export function followIndirect(
  _call: Call,
  direct: Effects,
  _context: ReportContext,
): { touched: Touched; others: PlainEffect[] } {
  return { touched: direct, others: [] };
}
