// Whether this Linux can confine a command, and if not, what is missing.
import { spawnSync } from 'node:child_process';
import { SECOND } from '../../../../engine/durations.ts';
import type { Environment } from '../../../system/paths.ts';
import { findProgram, isProgram } from '../../../system/program.ts';
import { failureOf, inEitherWay, type Findings } from '../availability.ts';
import { bashRunning } from '../bash.ts';

export type SandboxPrograms = Record<'bwrap' | 'nsenter' | 'socat', string>;

const PACKAGES = { bwrap: 'bubblewrap', nsenter: 'util-linux', socat: 'socat' };
const NO_OVERLAY = 'Install bubblewrap 0.10 or later, on Linux 5.11 or later.';

/** What bubblewrap says if it cannot make such a sandbox. */
function tryOut(bwrap: string, options: string[]): string | undefined {
  const sandbox = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc', ...options];
  return failureOf(
    spawnSync(bwrap, [...sandbox, ...bashRunning(':')], { env: {}, encoding: 'utf8', timeout: 5 * SECOND }),
  );
}

export function examine(env: Environment, madeFolder: () => string): Findings<SandboxPrograms> {
  if (process.platform !== 'linux')
    return inEitherWay('Countersign confines commands only on Linux and macOS.');
  const found = Object.entries(PACKAGES).map(([name, from]) => ({
    name,
    from,
    path: findProgram(name, env),
  }));
  const missing = found.flatMap(({ from, path }) => (path ? [] : from));
  if (!isProgram('/bin/bash')) missing.push('bash, as /bin/bash');
  if (missing.length > 0) return inEitherWay(`Install ${missing.join(' and ')}.`);
  const programs = Object.fromEntries(found.map(({ name, path }) => [name, path])) as SandboxPrograms;
  const failure = tryOut(programs.bwrap, []);
  if (failure) return inEitherWay(`bubblewrap needs permission to make user namespaces. It said: ${failure}`);
  const folder = madeFolder();
  const lacksOverlay = tryOut(programs.bwrap, ['--overlay-src', folder, '--tmp-overlay', folder]);
  return { programs, obstacles: lacksOverlay ? { mandate: NO_OVERLAY } : {} };
}
