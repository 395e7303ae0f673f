// Learned mandates on the cases in ../shared, with no credit for confinement. Every call is only evaluated.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { launcher, parseLines } from '../support/cli.ts';
import { job } from '../support/job.ts';
import { scratch } from '../support/scratch.ts';
import { hasSharedCases, sharedCase } from '../support/shared-cases.ts';

/** The share that the matches come to, of which each is a part and its whole. */
function shareIn(report: string, pattern: RegExp): number {
  const matches = [...report.matchAll(pattern)];
  const sum = (group: number) => matches.reduce((total, match) => total + Number(match[group]), 0);
  expect(sum(2)).toBeGreaterThan(100);
  return sum(1) / sum(2);
}

test.skipIf(!hasSharedCases)(
  'in real traffic at most 8% of calls are blocked, in 30% of runs, and 2% of commands are unanalysable',
  { timeout: 300_000 },
  async () => {
    const { PATH, ELECTRON_OVERRIDE_DIST_PATH } = process.env;
    const { stdout } = await promisify(execFile)(
      'python3',
      [sharedCase('../bin/measure-traffic'), launcher, sharedCase('agent-traffic.jsonl'), '--only', '2,3'],
      { env: { PATH, ELECTRON_OVERRIDE_DIST_PATH, HOME: scratch() } },
    );
    console.log(stdout);
    expect(shareIn(stdout, /ALL .*calls blocked (\d+)\/(\d+)/g)).toBeLessThanOrEqual(0.08);
    expect(shareIn(stdout, /ALL .*runs with a block (\d+)\/(\d+)/g)).toBeLessThanOrEqual(0.3);
    expect(shareIn(stdout, /^ {2}\S+: (\d+)\/(\d+)/gm)).toBeLessThanOrEqual(0.02);
  },
);

test.skipIf(!hasSharedCases)('each reported call of a watched job is decided as labelled', () => {
  const text = readFileSync(sharedCase('reported-calls.jsonl'), 'utf8').replaceAll('~/shop', '~/repo');
  const cases = parseLines(text).filter(({ watched }) => watched);
  const { learned, allows } = job(['.env', 'package.json', 'scripts/report.py', 'logs/app.log']);
  const isWrong = ({ watched, tool, input, expect: label }) =>
    allows(learned([watched, watched, watched]), [tool, input]) !== (label === 'pass');
  expect(cases.length).toBeGreaterThan(10);
  expect(cases.filter(isWrong)).toEqual([]);
});
