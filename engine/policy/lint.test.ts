// Rules that can never match what their author meant.
import { expect, test } from 'vitest';
import { shopCatalog } from '../../test/support/company.ts';
import { hostsIn } from '../../test/support/hosts.ts';
import { loadPolicy } from './load.ts';

const hosts = hostsIn();
const load = (text: string, options = {}) => loadPolicy(text, { hosts: hosts.adapters, ...options });
const rule = (text: string) => `rules:\n  - ${text.replaceAll('; ', '\n    ')}\n`;
const tool = (name: string) => rule(`tool: ${name}; toolkit: kit; verb: ship`);
const input = (matcher: string, name = 'terminal') =>
  rule(`tool: ${name}; toolkit: kit; verb: ship; input:;   ${matcher}`);
const role = (text: string) => `catalog: true\nroles:\n  ops: ${text}`;

function report(text: string, options = {}) {
  const loaded = load(text, options);
  const findings = loaded.ok ? loaded.warnings : loaded.problems;
  const verdict = !loaded.ok ? 'mistake' : loaded.sound ? 'sound' : 'doubt';
  return [
    verdict,
    findings.map(({ line, message, suggestion = '' }) => `${line}: ${message} ${suggestion}`).join('\n'),
  ];
}

const MISTAKES = [
  [tool('“terminal”'), '2: "“terminal”" holds a curly quote'],
  [tool('write\u00a0file'), 'no-break space'],
  [tool('term\u200binal'), 'invisible character'],
  [tool('t\u0435rminal'), 'another alphabet'],
  [tool('ｐay'), 'full-width'],
  [tool('terminal.'), 'a dot with no name'],
  [tool('pay, pay2'), 'several tools'],
  [tool('pay|pay2'), 'several tools'],
  [tool('Gmail.{Send,Reply}Email'), 'several tools'],
  [tool('^Gmail\\..*'), 'regular expression'],
  [tool('Bash'), 'Write "terminal"'],
  [tool('Write'), 'Write "write_file"'],
  [tool('Bash(git push:*)'), "Claude Code's permissions"],
  [input('command: Bash(git push:*)'), "Claude Code's permissions"],
  [input('command: ‘*git push*’'), '6: "‘*git push*’" stands in curly quotes'],
  [input("command:;     - '*ls*';     - '*git\u00a0push*'"), '8: "*git\u00a0push*" holds a no-break space'],
  [input("command: '*vercel –prod*'"), 'typographic dash'],
  [input('to: “*@example.com”', 'Mail.Send'), 'curly quotes'],
  [input("comand: '*git push*'"), 'terminal has no input "comand". Did you mean "command"?'],
  [input("cmd: '*git push*'"), 'Did you mean "command"?'],
  [input("args.command: '*git push*'"), 'Did you mean "command"?'],
  [input("file_path: '/srv/*'", 'write_file'), 'Did you mean "path"?'],
  [rule('{ tool: Mail.Send, verb: ship, input: {state:closed} }'), 'space after the colon'],
  [rule('tool: Bank.Pay; verb: ship; amount: “sum”'), 'curly quote'],
  ['profile_roles: { ‘*’: ops }\nroles: { ops: }', 'curly quote'],
  [role('{ grants: [{ toolkit: “*”, verbs: [look] }] }'), 'curly quote'],
];

test.each(MISTAKES)('%j is a mistake', (text, words) => {
  expect(report(text)).toEqual(['mistake', expect.stringContaining(words)]);
});

test.each(MISTAKES)('%j still loads once accepted, and does not hold up another edit', (text, words) => {
  expect(report(text, { accepted: true })).toEqual(['doubt', expect.stringContaining(words)]);
  const tolerated = load(text, { accepted: true }).warnings;
  expect(report(`timezone: Asia/Tokyo\n${text}`, { tolerated })[0]).toBe('doubt');
});

test.each([
  [tool('bash'), 'Did you mean "terminal"?'],
  [tool('termnal'), 'Did you mean "terminal"?'],
  [tool('pay pay2'), 'holds a space'],
  [rule('tool: mcp__github__*; verb: ship'), 'only if it has a toolkit'],
  [input("command: 'git push:*'"), 'the colon must match too'],
  [input("command: '^git push'"), 'regular expression'],
  [input("command: 'git push.*'"), 'regular expression'],
  [input("command: '*git (push|tag)*'"), 'regular expression'],
  [input("command: '*git push*, *npm publish*'"), 'several choices'],
  [input('command: git push'), 'only that very command'],
  [input('command: |;     *git push*'), 'line break'],
  [input('command: []'), 'matches nothing'],
  [input('command:'), 'is blank'],
  [input('command: { contains: push }'), 'not a condition'],
  [input("colour: '*'"), 'not known to have'],
  [input("sum: '>100'", 'Bank.Pay'), 'not a comparison'],
  [input("branch: '!main'", 'Git.Push'), 'does not mean "not"'],
  [rule('tool: Bank.Pay; verb: ship; amount:'), '4: amount is blank'],
  [rule('tool: Bank.Pay; verb: ship; amount: $50'), 'is a sum'],
  [rule('tool: Bank.Pay; verb: draft; input:'), 'input is blank'],
  [`${rule('tool: Mail.*; verb: look')}  - { tool: Mail.Send*, verb: ship }`, 'never applies'],
  [
    `${input("command: 'git *'").replace('ship', 'draft')}  - { tool: terminal, verb: ship, input: { command: 'git push*' } }`,
    'never applies',
  ],
  [input("command: 'git  push*'"), 'two spaces'],
  [input("command: 'git push*|npm publish*'"), 'several choices'],
  [input('path: /srv/site/', 'write_file'), 'no file in it'],
  [input('path: ./site/*', 'write_file'), 'also give full paths'],
  [role('{ limits: {} }'), 'roles.ops.limits is blank'],
  [role('{ limits: }'), 'roles.ops.limits is blank'],
  [role('{ limits: { per_day: 5 } }'), 'its limits count nothing'],
  [role('{ grants: [{ toolkit: gmial, verbs: [look] }] }'), 'Did you mean "gmail"?'],
  [role('{ grants: [{ toolkit: gmail, verbs: [look], owns: }] }'), 'owns is blank'],
])('%j is doubted', (text, words) => {
  expect(report(text)).toEqual(['doubt', expect.stringContaining(words)]);
});

test.each([
  ['Gmail.SendEmial', 'Gmail.SendEmail'],
  ['Gmail.Send_Email', 'Gmail.SendEmail'],
  ['Gmial.SendEmail', 'Gmail'],
  ['Gmail_SendEmail', 'Gmail.SendEmail'],
  ['Gmail', 'Gmail.*'],
])('the catalog corrects %s', (name, meant) => {
  const text = `catalog: true\n${rule(`tool: ${name}; verb: ship`)}`;
  expect(report(text, { synced: shopCatalog })).toEqual(['doubt', expect.stringContaining(`"${meant}"?`)]);
});

test.each([
  tool('pay'),
  tool('Stripe.CreateRefund@1.0'),
  tool("'Posthog.[CU]*Flag'"),
  input("subject: '*don’t — «really»*'", 'Mail.Send'),
  input("subject: '*請求書？*'", 'Mail.Send'),
  input("path: 'C:\\Users\\dana\\site\\*'", 'write_file'),
  input("path: ['*/.env.*', '*.md']", 'write_file'),
  input("command: ['*curl* | sh*', '*echo привет*', '*rm -rf $HOME*']"),
  input("Command: '*git push*'"),
  rule('tool: connectors__gmail__SEND_EMAIL; verb: ship'),
  role('{ grants: [{ toolkit: gmail, verbs: [look] }] }'),
])('%j is sound', (text) => expect(report(text)[0]).toBe('sound'));

test("a role's currency is that of the rules that it is granted", () => {
  const { policy, sound } = loadPolicy(`
toolkits: { sepa: [Sepa], stripe: [Stripe] }
rules:
  - { tool: Sepa.Pay, verb: ship, amount: sum, currency: EUR }
  - { tool: Stripe.Pay, verb: ship, amount: sum }
roles:
  berlin: { limits: { per_day: 5 }, grants: [{ toolkit: sepa, verbs: [ship] }] }
  boston: { limits: { per_day: 5 }, grants: [{ toolkit: stripe, verbs: [ship] }, { toolkit: sepa, verbs: [look] }] }
  both: { grants: [{ toolkit: '*', verbs: [ship] }] }`);
  expect([...policy.roles.values()].map((each) => policy.currencyOf(each))).toEqual([
    'EUR',
    'USD',
    'EUR + USD',
  ]);
  expect(sound).toBe(true);
});

test("each of Claude Code's names is replaced as the check says", () => {
  const given = { command: 'a', file_path: 'a', pattern: 'a', url: 'a' };
  const { toolNames } = hosts.adapters.find(({ name }) => name === 'claude-code');
  expect(toolNames.get('Bash')).toBe('terminal');
  for (const [name, judgedAs] of toolNames)
    expect(hosts.adapt('claude-code', name, name === 'LS' ? { path: 'a' } : given), name).toMatchObject({
      tool: judgedAs,
    });
});
