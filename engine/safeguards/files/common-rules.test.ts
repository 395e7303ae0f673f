// The two rules about files that the Policy screen offers: each must hold, and must leave everyday work alone.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { starterPolicy } from '../../../main/gate/policy/starter-policy.ts';
import { rowsOf } from '../../../test/support/hazard-texts.ts';

let world;
beforeAll(() => {
  world = everydayHome();
  writeFiles(world.home, '.local/bin/rg');
  world.git('worktree add -q ../next spike');
});
afterAll(() => world.remove());

const under = (rule: string) => (call, host?: string) =>
  world.judge(call, { host, policy: `${starterPolicy()}\neffect_rules: [${rule}]\n` }).verdict.kind;
const neverRead = under('{ deny: read, path: .env }');
const stayInside = under('{ deny: [read, change], outside: project }');

test.each(
  rowsOf(`rg a && rg --hidden a && rg -g '*.py' -g '!dist' a && rg -uu -g '!.env' a ⇒ allow
    grep -r --exclude='.env*' a . && grep -r a src && git diff . ⇒ allow
    cp .env.example .env && echo A=1 >> .env && ls -la ⇒ allow
    grep -r a . ⇒ deny
    grep -r --exclude='.env*' --include=.env a . ⇒ deny
    rg -uu a ⇒ deny
    rg -g '*' a ⇒ deny
    git diff --no-index . docs ⇒ deny
    tar cf /tmp/cs-nothing . ⇒ deny`),
)('under "never read .env", `%s` is: %s', (command, kind) => {
  expect(neverRead(command)).toBe(kind);
});

test('under "never read .env", the hosts can still search the project', () => {
  const grep = (input) => neverRead({ tool: 'Grep', input: { pattern: 'a', ...input } }, 'claude-code');
  const inputs = [{}, { glob: 'src/**/*.py' }, { glob: '.e*' }, { path: '.env' }];
  expect(inputs.map(grep)).toEqual(['allow', 'allow', 'deny', 'deny']);
  expect(neverRead({ tool: 'search_files', input: { pattern: 'a' } })).toBe('allow');
  expect(neverRead({ tool: 'patch', input: { path: '.env', old_string: 'a', new_string: 'b' } })).toBe(
    'deny',
  );
});

test.each(
  rowsOf(`PATH=/usr/bin npm test 2> /dev/null && echo a > /tmp/cs-nothing ⇒ allow
    cd ../next && cat notes.md ⇒ allow
    git worktree add ../new ⇒ deny
    git clone https://git.example.com/a ../a ⇒ deny
    cd ../other && make ⇒ deny`),
)('under "stay in this repo", `%s` is: %s', (command, kind) => {
  expect(stayInside(command)).toBe(kind);
});

test('a workdir does not move the project', () => {
  expect(stayInside({ tool: 'terminal', input: { command: 'cat main.c', workdir: '../other' } })).toBe(
    'deny',
  );
});
