// Tries the sandbox on files of its own, so that nothing is called confined on a Mac where the profile does not hold.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../../engine/durations.ts';
import { failureOf, inEitherWay, type Findings } from '../availability.ts';
import { bashRunning } from '../bash.ts';
import { allow, allowPorts, keepAsTheyAre, ofType, profileOf, regex } from './profile.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const TRIALS = `
fail() { echo "$1" >&2; exit 1; }
echo >open/new.md || fail 'It refused a change that was allowed.'
(echo >open/new.txt) 2>/dev/null && fail 'It allowed a change that no rule covers.'
(echo >open/kept.md) 2>/dev/null && fail 'It allowed a change to a protected file.'
(read <open/key) 2>/dev/null && fail 'It showed a hidden file.'
exit 0`;

export function examine(madeFolder: () => string, program = SANDBOX_EXEC): Findings<{ program: string }> {
  const cwd = realpathSync(mkdtempSync(join(madeFolder(), 'trial-')));
  const open = join(cwd, 'open');
  mkdirSync(open);
  writeFileSync(join(open, 'key'), '\n');
  const statements = [
    ...allow('file-write-create file-write-data', [
      ofType('REGULAR-FILE', regex(String.raw`/open/[^/]*\.md$`)),
    ]),
    ...keepAsTheyAre([join(open, 'kept.md')]),
    ...allowPorts([1]),
  ];
  const profile = profileOf(statements, [{ kind: 'masked', path: join(open, 'key') }]);
  const options = { cwd, env: {}, encoding: 'utf8', timeout: 5 * SECOND } as const;
  const failure = failureOf(spawnSync(program, ['-p', profile, ...bashRunning(TRIALS)], options));
  rmSync(cwd, { recursive: true });
  return failure
    ? inEitherWay(`The sandbox of this Mac failed its trial. ${failure}`)
    : { programs: { program }, obstacles: {} };
}
