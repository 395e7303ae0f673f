import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide, supposedCall } from '../../../engine/decide.ts';
import { HALTED } from '../../../engine/stops.ts';
import { policyFrom } from '../../../test/support/company.ts';
import { actionOf } from '../../../test/support/hosts.ts';

const STARTER = readFileSync('policies/starter.yaml', 'utf8');
const [SEND, FETCH] = ['connectors__gmail__SEND_EMAIL', 'connectors__gmail__FETCH_EMAILS'];

function outcome(text: string, tool: string, input = {}, halted = false) {
  const policy = policyFrom(text);
  const call = supposedCall({ tool, input, action: actionOf(tool, input) });
  const { kind, code, ruling } = decide(
    call,
    {},
    {
      policy,
      role: policy.roleOf('a'),
      stop: halted ? HALTED : undefined,
    },
  );
  return code ?? (kind === 'ask' ? 'card' : (ruling.verb ?? 'runs'));
}

test.each([
  [SEND, {}, 'card'],
  [FETCH, {}, 'look'],
  ['connectors__gmail__CREATE_EMAIL_DRAFT', {}, 'draft'],
  ['connectors__gmail__SEND_DRAFT', {}, 'card'],
  ['connectors__google_drive__DELETE_FILE', {}, 'card'],
  ['connectors__acme__FROBNICATE', {}, 'card'],
  ['connectors__execute', {}, 'card'],
  ['manage_connections', {}, 'runs'],
  ['manage_connections', { action: ' Status' }, 'runs'],
  ['manage_connections', { action: 'connect', connectors: ['gmail'] }, 'card'],
  ['manage_connections', { action: 'INSTALL' }, 'card'],
])('under the starter policy, %s %j: %s', (tool, input, expected) => {
  expect(outcome(STARTER, tool, input)).toBe(expected);
});

test("a connector needs the role's grant for its app", () => {
  const text = 'toolkits: { mail: [Gmail] }\nroles: { a: { grants: [{ toolkit: mail, verbs: [look] }] } }';
  expect([SEND, FETCH].map((tool) => outcome(text, tool))).toEqual(['no_grant', 'look']);
  expect([SEND, FETCH].map((tool) => outcome(STARTER, tool, {}, true))).toEqual(['halted', 'look']);
});

test('a grant does not free a connector from what the policy says about host tools', () => {
  const grant =
    "toolkits: { gmail: [Gmail] }\nroles: { a: { grants: [{ toolkit: '*', verbs: [look, draft, ship] }] } }";
  expect(outcome(`${grant}\nunlisted_host_tools: deny`, FETCH)).toBe('no_rule');
  expect(outcome(`${grant}\nunlisted_host_tools: card`, FETCH)).toBe('card');
  expect(outcome(`${grant}\nrules: [{ tool: '*', toolkit: host, verb: draft }]`, SEND)).toBe('card');
  const exact = `rules: [{ tool: ${SEND}, toolkit: gmail, verb: draft }]`;
  expect(outcome(`${grant}\nunlisted_host_tools: deny\n${exact}`, SEND)).toBe('draft');
});

test('a batch passes only if every entry is a connector call, which is decided afterwards', () => {
  const batch = (input) => outcome('unlisted_host_tools: deny', 'tool_call', input);
  expect(batch({ calls: [{ name: SEND }, { name: FETCH }] })).toBe('look');
  expect(batch({ name: SEND, arguments: {} })).toBe('look');
  expect(batch({ calls: [{ name: SEND }, { name: 'terminal' }] })).toBe('no_rule');
  expect(batch({ calls: [{ name: SEND }], name: 'terminal' })).toBe('no_rule');
  expect(batch({ calls: [] })).toBe('no_rule');
});
