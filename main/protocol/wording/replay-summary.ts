import { plural } from '../../../engine/text/visible.ts';
import type { Replay } from '../policy.ts';

/** How many recent calls a policy would have changed. It claims nothing about those that could not be judged. */
export function replaySummary({ examined, unjudged, changes, confinement }: Replay): string {
  if (examined === 0) return 'There are no calls yet to try it on.';
  const changed = changes.reduce((total, { count }) => total + count, 0);
  const recent = `the last ${plural(examined, 'call')}`;
  if (confinement && changed + unjudged === 0)
    return `It would have decided ${recent} alike. What the sandbox would refuse was not tried.`;
  if (unjudged === 0) return `It would have changed ${changed || 'none'} of ${recent}.`;
  return changed > 0
    ? `It would have changed at least ${changed} of ${recent}.`
    : `It may have changed up to ${unjudged} of ${recent}.`;
}
