import type { Replay } from '../../protocol/policy.ts';
import { visible } from '../../protocol/text.ts';
import { replaySummary } from '../../protocol/wording/replay-summary.ts';

/** What a policy would have changed in recent calls. */
export function replayLines(replay: Replay): string[] {
  return [
    ...(replay.confinement ?? []).map(({ text, loosens }) => visible(loosens ? `LOOSENS: ${text}` : text)),
    replaySummary(replay),
    ...replay.changes.map(({ role, profile, tool, before, after, count, example }) =>
      visible(
        `  ${role ?? profile} ${tool}: ${before} → ${after} (${count})${example ? `, such as: ${example}` : ''}`,
      ),
    ),
    ...replay.caveats,
  ];
}
