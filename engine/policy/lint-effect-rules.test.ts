import { expect, test } from 'vitest';
import { loadPolicy } from './load.ts';

const rule = (text: string) => `version: 1\neffect_rules:\n  [{ ${text} }]\n`;

function report(text: string) {
  const loaded = loadPolicy(text);
  const findings = loaded.ok ? loaded.warnings : loaded.problems;
  const lines = findings.map(({ line, message, suggestion = '' }) =>
    `${line}: ${message} ${suggestion}`.trim(),
  );
  return { loads: loaded.ok, lines };
}

test.each([
  [rule('path: .env'), /^3: This rule does not say what to do\. Add deny/],
  [rule('deny: read, ask: change'), /^3: This rule has both deny and ask/],
  [
    rule('deny: read, host: a.test'),
    /^3: host is about requests, so it never fits read\. Use it with request/,
  ],
  [rule('deny: [read, run], path: a'), /never fits run/],
  [rule('deny: publishes, host: a.test, program: git'), /both requests and programs/],
  [rule('allow: run, only: git push'), /only narrows a safeguard/],
  [rule('allow: destroys, only: delete …'), /not known/],
  [rule('allow: publishes, only: git push, in: ~'), /^3: in is blank\. .* write "~" in quotes/],
  [rule('allow: read'), /allows with no condition/],
  [rule('deny: read, path: a, keep_safeguards: true'), /only for a rule that allows/],
  [rule('deny: write, path: a'), /cannot be "write"\. Use one of: read, change/],
  [rule('card: request, method: PSOT'), /Did you mean "POST"/],
  [rule('card: request, method: "POST, PUT"'), /Give a list/],
  [rule('deny: request, host: https://a.test/admin'), /holds a path/],
  [rule('deny: request, host: a.test b.test'), /is not one host/],
  [rule('deny: run, program: git push --force'), /holds an option/],
  [rule('deny: run, program: Bash(git push:*)'), /like a call of a tool/],
  [rule('deny: run, program: a b c d e f'), /too many words/],
  [rule('deny: run, program: /bin/rm'), /names a folder/],
  [rule('deny: run, program: curl | sh'), /more than one program/],
  [rule('deny: read, path: $HOME/.ssh'), /Write ~/],
  [rule('deny: read, path: “.env”'), /curly quotes/],
  [rule('deny: change, outside: repo'), /Write project/],
  [rule('deny: change, inside: "~/a/*"'), /holds a wildcard/],
  [rule('deny: change, inside: ~/a, outside: ~/a'), /both inside and outside/],
  [rule('allow: publishes, in: shop'), /not a whole path/],
  [
    'roles:\n  a:\n    effect_rules:\n      - deny: run\n        program:\n          - ls\n          - rm -r',
    /^7: "rm -r"/,
  ],
  [
    'rules:\n  - { deny: read, path: .env }',
    /^2: rules\[0\] is a rule about effects\. Move it under effect_rules\.$/,
  ],
  ['safeguards:\n  publish: card', /^2: Unknown key "publish" in safeguards\. Did you mean "publishes"\?$/],
  ['safeguards:\n  destroys: { toString: 1 }', /^2: .*Use one of: allow, card, deny/],
])('%s is refused', (text, problem) => {
  expect(report(text)).toEqual({ loads: false, lines: [expect.stringMatching(problem)] });
});

test.each([
  [rule('deny: run, program: cat .env'), /not a subcommand of "cat"\. .* path or host/],
  [rule('deny: request }, { allow: request, host: a.test'), /denies wins over this exception/],
  [rule('allow: read, path: .env.example }, { deny: read, path: .env*'), /denies wins/],
  [rule('allow: read, path: ~/docs }, { deny: [read, change], outside: project'), /denies wins/],
  [rule('card: run, program: git }, { allow: run, program: git log'), /Move the exception above/],
  [rule('card: request, method: PROPFIND'), /not a method/],
  [rule('deny: read, path: "*.{pem,key}"'), /names several/],
  [`${rule('allow: publishes, program: git push')}safeguards: { publishes: deny }`, /which no rule lifts/],
])('%s gets a warning', (text, warning) => {
  expect(report(text)).toEqual({ loads: true, lines: [expect.stringMatching(warning)] });
});

test.each([
  'deny: read, path: [.env, "**/*.pem", ~/.ssh, ../other, "C:\\\\Users\\\\me", ~/Bob’s files/a]',
  'deny: [read, change], outside: Project',
  'deny: change, inside: vendor',
  'ask: request, method: [post, PUT], host: [https://a.test/, "*.b.test", localhost:3000]',
  'card: run, program: [docker compose down, "npm run deploy:*", g++, git push origin feature/a-b]',
  'allow: publishes, only: git push --force origin/main, in: "~"',
  'allow: publishes, in: ~/code/shop',
  'deny: run',
  'deny: run, program: rm *',
  'allow: run, program: git log }, { card: run, program: git',
  'allow: request, host: a.test }, { deny: request, method: DELETE',
])('{ %s } is sound', (text) => expect(report(rule(text))).toEqual({ loads: true, lines: [] }));

test('a mistake elsewhere does not hide one in an effect rule', () => {
  expect(report(`${rule('allow: read')}timezone: Mars`).lines).toHaveLength(2);
});
