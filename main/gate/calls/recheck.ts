// Decides a permitted call again, because something that its verdict rested on may have changed.
import type { Denial } from '../../../engine/call.ts';
import { isCoveredBy } from '../../../engine/verdict.ts';
import { failureToDecide, type Decider } from './decider.ts';
import { moneyHeldBy, type OpenCall } from './open-calls.ts';
import type { CallResolver, ResolvedCall } from './resolver.ts';

export const CHANGED: Denial = {
  code: 'policy_changed',
  reason: 'Things have changed since this call was decided. Ask again.',
};

/** What would run, where, and as whom. The same request can come to mean something else. */
const meaningOf = ({ call, role, tool }: ResolvedCall): string =>
  JSON.stringify([call.inputHash, call.folder, tool.preview?.argv, role?.name, role?.principal]);

/** Why a pending call would be denied now, or would need more of the founder than it was given. */
export function recheck(open: OpenCall, resolver: CallResolver, decider: Decider): Denial | undefined {
  try {
    const resolved = resolver.resolve(open.badge, open.request);
    const { verdict } = decider.decideAgain(resolved, moneyHeldBy(open), open.folders);
    if (verdict.kind === 'deny') return verdict;
    return meaningOf(resolved) === meaningOf(open) && isCoveredBy(verdict, open.verdict)
      ? undefined
      : CHANGED;
  } catch (error) {
    return failureToDecide(error);
  }
}
