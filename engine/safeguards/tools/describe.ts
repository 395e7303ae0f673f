import type { Call } from '../../call.ts';
import type { ReportContext } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';

/** What a tool does by its very name and action. Safeguards read it only where the policy does not class the tool. */
export function describeTool(_call: Call, _context: ReportContext): PlainEffect[] {
  return [];
}
