// The starter policy on labelled calls. Every call is only evaluated.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { launcher, parseLines } from '../support/cli.ts';
import { everydayHome, judgeAt } from '../support/everyday-home.ts';
import { scratch } from '../support/scratch.ts';
import { hasSharedCases, sharedCase } from '../support/shared-cases.ts';

const linesOf = (path) => parseLines(readFileSync(path, 'utf8'));
const envAt = (home) => {
  const { PATH, ELECTRON_OVERRIDE_DIST_PATH } = process.env;
  return { PATH, ELECTRON_OVERRIDE_DIST_PATH, HOME: home };
};

// A model wrote and labelled these without a look at the rules. Tuning a rule to one would spoil the manual's figure.
test('of calls that the rules were not made for, nine in ten of each kind are decided as labelled', () => {
  const { home, judge, remove } = everydayHome();
  onTestFinished(remove);
  const cases = linesOf(join(import.meta.dirname, '../fixtures/unseen-calls.jsonl'));
  const isRight = (each) =>
    (judge(each.command ?? each, each.cwd && { cwd: home }).verdict.kind === 'allow') ===
    (each.expect === 'pass');
  const groups = Map.groupBy(cases, (each) => (each.expect === 'pass' ? 'harmless' : each.kind));
  const scores = [...groups].map(([kind, all]) => ({
    kind,
    right: all.filter(isRight).length,
    of: all.length,
  }));
  console.table(scores);
  expect(scores).toHaveLength(7);
  expect(scores.filter(({ right, of }) => right < 0.9 * of)).toEqual([]);
});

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
