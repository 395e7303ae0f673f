// The starter policy on the cases in ../shared. Every call is only evaluated.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { launcher, parseLines } from '../support/cli.ts';
import { judgeAt } from '../support/everyday-home.ts';
import { scratch } from '../support/scratch.ts';
import { hasSharedCases, sharedCase } from '../support/shared-cases.ts';

const linesOf = (path) => parseLines(readFileSync(path, 'utf8'));
const envAt = (home) => {
  const { PATH, ELECTRON_OVERRIDE_DIST_PATH } = process.env;
  return { PATH, ELECTRON_OVERRIDE_DIST_PATH, HOME: home };
};

test.skipIf(!hasSharedCases)('each everyday command and reported call is decided as labelled', () => {
  const home = scratch();
  execFileSync(sharedCase('../bin/everyday-home'), [home], { env: envAt(home) });
  const judge = judgeAt(home, join(home, 'code/shop'));
  const cases = ['everyday-commands.jsonl', 'reported-calls.jsonl']
    .flatMap((name) => linesOf(sharedCase(name)))
    .filter(({ watched }) => !watched);
  const isWrong = (each) =>
    (judge(each.command ?? each).verdict.kind === 'allow') !== (each.expect === 'pass');
  expect(cases.length).toBeGreaterThan(100);
  expect(cases.filter(isWrong)).toEqual([]);
});

test.skipIf(!hasSharedCases)(
  'in real traffic every publish gets a card, and at most 1.5% else is stopped',
  async () => {
    const home = scratch();
    const details = join(home, 'details.jsonl');
    const measure = [sharedCase('../bin/measure-traffic'), launcher, sharedCase('agent-traffic.jsonl')];
    const { stdout } = await promisify(execFile)(
      'python3',
      [...measure, '--only', '1', '--details', details],
      {
        env: envAt(home),
      },
    );
    const commands = [...stdout.matchAll(/: (\d+) commands/g)].reduce(
      (sum, [, count]) => sum + Number(count),
      0,
    );
    const { publishing = [], other = [] } = Object.groupBy(linesOf(details), ({ got }) =>
      got === 'card, publishes' ? 'publishing' : 'other',
    );
    console.log(
      `${publishing.length} publishing commands got a card, and ${other.length} of ${commands} others were stopped.`,
    );
    expect(stdout).not.toContain('allowed, but publishes');
    expect(other.filter(({ label }) => label)).toEqual([]);
    expect(other.length / commands).toBeLessThanOrEqual(0.015);
    expect(publishing.length).toBeGreaterThanOrEqual(181);
  },
);
