import type { Replay } from '../../engine/policy/replay.ts';
import { plural, visible } from '../../engine/text/visible.ts';

/** What a policy would have changed in recent calls. */
export function replayLines({ examined, changes }: Replay): string[] {
  const changed = changes.reduce((total, { count }) => total + count, 0);
  return [
    `It would have changed ${changed} of the last ${plural(examined, 'call')}.`,
    ...changes.map(({ role, profile, tool, before, after, count }) =>
      visible(`  ${role ?? profile} ${tool}: ${before} → ${after} (${count})`),
    ),
  ];
}
