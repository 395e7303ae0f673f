// Remembers whether this machine can confine a command, because finding out starts a sandbox.
import type { SpawnSyncReturns } from 'node:child_process';
import type { ConfinedBy } from '../../../engine/confinement/confinement.ts';
import { SECOND } from '../../../engine/durations.ts';
import type { Clock } from '../../system/clock.ts';
import { isProgram } from '../../system/program.ts';

/** So that the founder can install what is missing, and need not restart the app. */
const FAILURE_TRUSTED_FOR = 5 * SECOND;

export interface Findings<Programs> {
  programs?: Programs;
  obstacles: Partial<Record<ConfinedBy, string>>;
}

export const inEitherWay = (obstacle: string): Findings<never> => ({
  obstacles: { mandate: obstacle, role: obstacle },
});

/** Why a trial of the sandbox failed, in its own words if it has any. */
export function failureOf({ status, stderr, error }: SpawnSyncReturns<string>): string | undefined {
  return status === 0 ? undefined : (error?.message ?? (stderr.trim() || `exit status ${status}`));
}

export function createAvailability<Programs extends Record<string, string>>(
  clock: Clock,
  examine: () => Findings<Programs>,
) {
  let known: (Findings<Programs> & { at: number }) | undefined;

  function findings(): Findings<Programs> {
    const isStale = known?.obstacles.mandate !== undefined && clock.now() - known.at > FAILURE_TRUSTED_FOR;
    const isGone = known?.programs && !Object.values(known.programs).every(isProgram);
    if (!known || isStale || isGone) known = { ...examine(), at: clock.now() };
    return known;
  }

  return {
    obstacle: (by: ConfinedBy): string | undefined => findings().obstacles[by],
    /** It throws if there are none. */
    programs(): Programs {
      const { programs, obstacles } = findings();
      if (!programs) throw new Error(obstacles.role);
      return programs;
    },
  };
}
