// Whether this machine can confine a command, and if not, what is missing.
import { spawnSync } from 'node:child_process';
import type { ConfinedBy } from '../../../engine/confinement/confinement.ts';
import { SECOND } from '../../../engine/durations.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/paths.ts';
import { findProgram, isProgram } from '../../system/program.ts';

export type SandboxPrograms = Record<'bwrap' | 'nsenter' | 'socat', string>;

const PACKAGES = { bwrap: 'bubblewrap', nsenter: 'util-linux', socat: 'socat' };
/** So that the founder can install what is missing, and need not restart the app. */
const FAILURE_TRUSTED_FOR = 5 * SECOND;
const NO_OVERLAY = 'Install bubblewrap 0.10 or later, on Linux 5.11 or later.';

interface Findings {
  programs?: SandboxPrograms;
  obstacles: Partial<Record<ConfinedBy, string>>;
}

const inEitherWay = (obstacle: string): Findings => ({ obstacles: { mandate: obstacle, role: obstacle } });

/** What bubblewrap says if it cannot make such a sandbox. */
function failureOf(bwrap: string, options: string[]): string | undefined {
  const sandbox = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc', ...options];
  const { status, stderr, error } = spawnSync(bwrap, [...sandbox, '/bin/bash', '-c', ':'], {
    env: {},
    encoding: 'utf8',
    timeout: 5 * SECOND,
  });
  return status === 0 ? undefined : (error?.message ?? (stderr.trim() || `exit status ${status}`));
}

function examine(env: Environment, emptyFolder: () => string): Findings {
  if (process.platform !== 'linux') return inEitherWay('Countersign confines commands only on Linux.');
  const found = Object.entries(PACKAGES).map(([name, from]) => ({
    name,
    from,
    path: findProgram(name, env),
  }));
  const missing = found.flatMap(({ from, path }) => (path ? [] : from));
  if (!isProgram('/bin/bash')) missing.push('bash, as /bin/bash');
  if (missing.length > 0) return inEitherWay(`Install ${missing.join(' and ')}.`);
  const programs = Object.fromEntries(found.map(({ name, path }) => [name, path])) as SandboxPrograms;
  const failure = failureOf(programs.bwrap, []);
  if (failure) return inEitherWay(`bubblewrap needs permission to make user namespaces. It said: ${failure}`);
  const folder = emptyFolder();
  const lacksOverlay = failureOf(programs.bwrap, ['--overlay-src', folder, '--tmp-overlay', folder]);
  return { programs, obstacles: lacksOverlay ? { mandate: NO_OVERLAY } : {} };
}

export type Availability = ReturnType<typeof createAvailability>;

export function createAvailability(env: Environment, clock: Clock, emptyFolder: () => string) {
  let known: (Findings & { at: number }) | undefined;

  function findings(): Findings {
    const isStale = known?.obstacles.mandate !== undefined && clock.now() - known.at > FAILURE_TRUSTED_FOR;
    const isGone = known?.programs && !Object.values(known.programs).every(isProgram);
    if (!known || isStale || isGone) known = { ...examine(env, emptyFolder), at: clock.now() };
    return known;
  }

  return {
    obstacle: (by: ConfinedBy): string | undefined => findings().obstacles[by],
    /** It throws if there are none. */
    programs(): SandboxPrograms {
      const { programs, obstacles } = findings();
      if (!programs) throw new Error(obstacles.role);
      return programs;
    },
  };
}
