import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { policyFrom } from '../../test/support/company.ts';
import { everydayHome } from '../../test/support/everyday-home.ts';
import { applyPolicy } from './ruling.ts';

const firstStarter = policyFrom(readFileSync('test/fixtures/first-starter.yaml', 'utf8'));
const anchored = policyFrom(`
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: 'git push*' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles: { a: { grants: [{ toolkit: shell, verbs: [draft, ship] }] } }`);

const verbOf = (policy, command) =>
  applyPolicy(policy, { role: policy.roleOf('a'), tool: 'terminal', input: { command } }).verb;

test.each([
  'git.exe push',
  'GIT.EXE  push origin main',
  '"C:\\Program Files\\Git\\cmd\\git.exe" push',
  'cd app && /usr/bin/git push',
  '"git" \'push\'',
  'git \\\n  push',
])('%j is a push', (command) => {
  expect([verbOf(firstStarter, command), verbOf(anchored, command)]).toEqual(['ship', 'ship']);
});

test.each([
  ['npm.cmd publish', 'ship'],
  ['gh.exe pr merge 7', 'ship'],
  ['git.exe -C app push', 'ship'],
  ["pwsh -Command 'docker.exe push app'", 'ship'],
  ['gh -R a/b pr view 1', 'draft'],
  ['git.exe status', 'draft'],
  ['cat git.exe.md push.txt', 'draft'],
])('under the first starter policy, %j is a %s', (command, verb) =>
  expect(verbOf(firstStarter, command)).toBe(verb),
);

test('the safeguards of the starter policy know such spellings too', () => {
  const { judge, remove } = everydayHome();
  onTestFinished(remove);
  const commands = [
    'npm.cmd publish',
    'git.exe -C app push',
    "pwsh -Command 'docker.exe push app'",
    'gh -R a/b pr merge 1',
    'gh api -X PUT repos/a/b/pulls/1/merge',
    'npm --workspace a publish',
  ];
  expect(commands.filter((command) => judge(command).verdict.kind !== 'ask')).toEqual([]);
});
