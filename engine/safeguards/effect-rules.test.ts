// What the patterns of a rule take in. Every call is only evaluated.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome } from '../../test/support/everyday-home.ts';

let world;
beforeAll(() => void (world = everydayHome()));
afterAll(() => world.remove());

const verdictUnder = (rules, command: string) =>
  world.judge(command, { policy: JSON.stringify({ effect_rules: rules }) }).verdict;

test.each([
  [{ program: 'git push' }, ['git -c a=b push', 'git "$WHAT"'], ['git stash push', 'git checkout push']],
  [{ program: 'git push *' }, ['git push'], ['git pull']],
  [{ program: 'git push:*' }, ['git push origin'], ['git pull']],
  [{ program: 'npm install' }, ['npm i left-pad', 'npm --silent install'], ['npm init', 'npm t']],
  [{ program: 'docker rm' }, ['docker container rm a'], ['docker rmi a']],
  [{ program: 'python' }, ['python3 a.py', 'python3.11 a.py'], ['pythonic']],
  [{ program: 'python3' }, ['python3.11 a.py'], ['python2 a.py']],
  [{ program: 'rm *' }, ['rm notes.md'], ['rmdir a']],
  [
    { host: 'Bücher.example' },
    ['curl bücher.example', 'curl www.xn--bcher-kva.example'],
    ['curl bucher.example'],
  ],
  [{ host: '*.example.com' }, ['curl a.example.com'], ['curl example.com']],
  [{ host: 'https://example.com:443/' }, ['curl https://example.com'], ['curl https://example.com:8443']],
  [
    { host: 'localhost:3000' },
    ['curl 127.1:3000', 'curl "http://[::1]:3000"'],
    ['curl localhost', 'curl a.com:3000'],
  ],
  [{ host: '10.0.0.*' }, ['curl 10.0.0.7:80'], ['curl 10.0.1.7']],
])('%j denies %j, but not %j', (condition, denied, allowed) => {
  const rule = { deny: 'host' in condition ? 'request' : 'run', ...condition };
  const stopped = [...denied, ...allowed].filter((command) => verdictUnder([rule], command).kind === 'deny');
  expect(stopped).toEqual(denied);
});

test.each([
  [{ allow: 'run', program: 'npm install' }, 'npm install a', ['npm i a', 'npm exec install']],
  [{ allow: 'run', program: 'npm run test*' }, 'npm run tests', ['npm run "$WHAT"']],
  // The project is ~/code/shop.
  [{ allow: 'delete', path: ['code', 'dist'] }, 'rm dist/a.js', ['rm notes.md']],
])('%j is an exception for %j, and not for %j', (rule, allowed, asked) => {
  const kindOf = (command: string) => verdictUnder([rule, { card: rule.allow }], command).kind;
  expect([allowed, ...asked].map(kindOf)).toEqual(['allow', ...asked.map(() => 'ask')]);
});

test('a search of a folder is denied only if it may read the file, and the reason names that file', () => {
  const verdictOn = (command: string) => verdictUnder([{ deny: 'read', path: ['*.pem', '.env'] }], command);
  const reading = [
    'grep -r KEY .',
    "rg -uu -g '!*.md' KEY",
    'rg -g .env KEY',
    "grep -r --exclude='*.md' KEY .",
  ];
  const others = ['rg KEY', "rg --hidden -g '!.env*' KEY", 'grep -r --exclude=.env KEY .'];
  expect([...reading, ...others].filter((command) => verdictOn(command).kind === 'deny')).toEqual(reading);
  expect(verdictOn('grep -r KEY .').reason).toContain('Reads files in ~/code/shop, which may include .env.');
});
