import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { policyFrom } from '../../test/support/company.ts';
import { applyPolicy } from './ruling.ts';

const starter = policyFrom(readFileSync('policies/starter.yaml', 'utf8'));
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
  expect([verbOf(starter, command), verbOf(anchored, command)]).toEqual(['ship', 'ship']);
});

test.each([
  ['npm.cmd publish', 'ship'],
  ['gh.exe pr merge 7', 'ship'],
  ['git.exe -C app push', 'ship'],
  ["pwsh -Command 'docker.exe push app'", 'ship'],
  ['gh -R a/b pr merge 1', 'ship'],
  ['gh api -X PUT repos/a/b/pulls/1/merge', 'ship'],
  ['npm --workspace a publish', 'ship'],
  ['gh -R a/b pr view 1', 'draft'],
  ['git.exe status', 'draft'],
  ['cat git.exe.md push.txt', 'draft'],
])('under the starter policy, %j is a %s', (command, verb) => expect(verbOf(starter, command)).toBe(verb));
