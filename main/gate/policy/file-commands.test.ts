import { expect, test } from 'vitest';
import { hostsIn } from '../../../test/support/hosts.ts';
import { policyFileCommands } from './file-commands.ts';

const commands = policyFileCommands({ hosts: hostsIn() });
const text = `rules:
  - { tool: pay, toolkit: bank, verb: ship, amount: sum }
  - { tool: send, toolkit: mail, verb: ship }
roles:
  ops:
    over_limit: card
    limits: { per_call: 10 }
    grants: [{ toolkit: bank, verbs: [ship] }]
`;
const ask = (question, policy = { text }) => commands['policy.decide']({ policy, role: 'ops', ...question });

test.each([
  [{ tool: 'pay', input: { sum: 5 } }, null],
  [{ tool: 'pay', input: { sum: 11 } }, 'per_call'],
  [{ tool: 'pay', input: { sum: 11 }, halted: true }, 'halted'],
  [{ tool: 'pay', input: { sum: 'x' }, halted: 'at dinner' }, 'halted'],
  [{ tool: 'pay', input: { sum: 5, account: 2 ** 60 } }, 'invalid_input'],
  [{ tool: 'send', halted: true }, 'no_grant'],
  [{ tool: 'send', role: 'nobody' }, 'unknown_role'],
])('%j gets the code %s', (question, code) => {
  expect(ask(question)).toMatchObject({ code, allowed: !code, requires_approval: !code });
});

test('each call is decided by the policy that was sent with it', () => {
  const question = { tool: 'pay', input: { sum: 11 } };
  const texts = [text, text.replace('10', '20'), text];
  expect(texts.map((each) => ask(question, { text: each }).allowed)).toEqual([false, true, false]);
  expect(() => ask(question, { text: 'rule: []' })).toThrow('Unknown key "rule"');
});

test('a catalog file is named to the client, which sends its text or why it has none', () => {
  const check = (catalogFile) => commands['policy.checkFile']({ text: 'catalog: verbs.json', catalogFile });
  expect(check(undefined)).toMatchObject({ catalogPath: 'verbs.json', problems: [{ line: 1 }] });
  expect(check({ error: 'It is gone.' }).problems[0].message).toContain('cannot be read: It is gone.');
  expect(check({ text: '{"verbs": {}}' })).toMatchObject({ problems: [], loaded: { sound: true } });
});
