// Asks git what a work tree holds that its last commit does not.
//
// An agent can write the repository's config, and `git status` runs programs that the config names: a file monitor,
// filters, and a fetch of missing objects. So git is given an empty repository of our own, which borrows only the
// index and the objects.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Unsaved } from '../../engine/effects/disk.ts';
import { SECOND } from '../../engine/durations.ts';
import type { Environment } from './paths.ts';

/** For both commands together. The gate waits, so nothing else is decided meanwhile. */
const TIME_ALLOWED = SECOND;
const LARGEST_ANSWER = 4_000_000;
const STATES: Record<string, Unsaved['state']> = { '??': 'untracked', '!!': 'ignored' };
/** A file that is merely gone holds nothing that could be lost. */
const DELETED = ' D';
const STATUS =
  'status --porcelain -z --no-renames --untracked-files=normal --ignored=matching --ignore-submodules=all';

function statusOf(workTree: string, own: string, env: Environment): string {
  const deadline = performance.now() + TIME_ALLOWED;
  const git = (args: string[], variables: Environment = {}): string =>
    execFileSync('git', ['-C', workTree, '--no-optional-locks', ...args], {
      // Windows looks for a program in the working folder first.
      cwd: own,
      env: {
        PATH: process.env.PATH,
        HOME: env.HOME,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: join(own, 'none'),
        ...variables,
      },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: Math.max(1, Math.round(deadline - performance.now())),
      killSignal: 'SIGKILL',
      maxBuffer: LARGEST_ANSWER,
      windowsHide: true,
    });
  // This reads the config, but no object and no file of the work tree, so it has no cause to run anything.
  const asked = git(
    'rev-parse --git-path index --git-path objects --git-path info/exclude --revs-only HEAD'.split(' '),
  );
  const [index = '', objects = '', excluded = '', commit] = asked.split('\n');
  mkdirSync(join(own, 'refs'));
  writeFileSync(join(own, 'HEAD'), commit || 'ref: refs/heads/none');
  const settings = ['-c', 'core.fileMode=false', '-c', `core.excludesFile=${resolve(workTree, excluded)}`];
  return git([...settings, ...STATUS.split(' ')], {
    GIT_DIR: own,
    GIT_WORK_TREE: workTree,
    GIT_INDEX_FILE: resolve(workTree, index),
    GIT_OBJECT_DIRECTORY: resolve(workTree, objects),
  });
}

/** With paths from the work tree's top. Throws if git is missing, fails or takes too long. */
export function unsavedFiles(workTree: string, env: Environment): Unsaved[] {
  const own = mkdtempSync(join(tmpdir(), 'countersign-git-'));
  try {
    const lines = statusOf(workTree, own, env)
      .split('\0')
      .filter((line) => line && !line.startsWith(DELETED));
    return lines.map((line) => ({
      path: line.slice(3).replace(/\/$/, ''),
      state: STATES[line.slice(0, 2)] ?? 'changed',
    }));
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
}
