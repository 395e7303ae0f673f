import { describe, expect, test } from 'vitest';
import { actionOf } from '../../test/support/hosts.ts';
import { decide, supposedCall } from '../decide.ts';
import type { JsonObject } from '../json.ts';
import { HALTED } from '../stops.ts';
import { Catalog } from './catalog.ts';
import { loadPolicy } from './load.ts';
import { usableVerbs } from './ruling.ts';

const ALL = ['look', 'draft', 'ship'];
const FILE = {
  toolkits: { github: ['Github'], gmail: ['Gmail'], stripe: ['Stripe'], docs: ['Docs'] },
  profile_roles: { default: 'ops', 'a-*': 'ops', 'a-b*': 'auto', auto: 'writer' },
  rules: [
    { tool: 'Github.UpdateIssue', verb: 'ship', input: { state: 'closed' } },
    { tool: 'Github.UpdateIssue', verb: 'draft' },
    { tool: 'Gmail.SendEmail', verb: 'draft', input: { recipient: '*@corp.com' } },
    { tool: 'Gmail.SendEmail', verb: 'ship' },
    { tool: 'Docs.Edit', verb: 'look', input: { requests: '!' } },
    { tool: 'Docs.Edit', verb: 'draft' },
    { tool: 'Stripe.CreateRefund', verb: 'ship', amount: 'amount', unit: 'cents' },
    { tool: 'Stripe.Close', verb: 'ship', amount: 'amount', exit: true },
    { tool: 'process', verb: 'ship', toolkit: 'shell' },
  ],
  roles: {
    ops: { grants: [{ toolkit: '*', verbs: ALL }], limits: { per_call: 50 } },
    auto: { grants: [{ toolkit: '*', verbs: ALL }], approval: 'mandate', limits: { per_call: 50 } },
    writer: {
      grants: [{ toolkit: 'docs', verbs: ['draft'], owns: { id: 'thesis-*' } }],
      deny_reasons: { 'stripe.ship': 'ask ops' },
    },
  },
};

function policyOf(change: object = {}, synced?: Catalog) {
  const loaded = loadPolicy(JSON.stringify({ ...FILE, ...change }), { synced });
  if (!loaded.ok) throw new Error(loaded.problems[0]?.message);
  return loaded.policy;
}

function ask(
  tool: string,
  input: JsonObject = {},
  { as = 'ops', policy = policyOf(), halted = false, defaults = undefined } = {},
) {
  const call = supposedCall({ tool, input, defaults, action: actionOf(tool, input) });
  const verdict = decide(
    call,
    {},
    {
      policy,
      role: policy.roles.get(as),
      stop: halted ? HALTED : undefined,
    },
  );
  return { ...verdict.ruling, code: null, ...verdict, needsCard: verdict.kind === 'ask' };
}

describe('matchers give the stricter verb when in doubt', () => {
  test.each<[JsonObject, string]>([
    [{ state: 'open' }, 'draft'],
    [{ title: 'closed' }, 'draft'],
    [{ state: 'CLOSED' }, 'ship'],
    [{ state: ['closed'] }, 'ship'],
    [{ state: 'closed ' }, 'ship'],
    [{ state: 'clo\u200bsed' }, 'ship'],
    [{ State: 'closed' }, 'ship'],
    [{ state: 'open', State: 'closed' }, 'ship'],
    [{ request_body: '{"state": "closed"}' }, 'ship'],
  ])('an issue update with %j is a %s', (input, verb) =>
    expect(ask('Github.UpdateIssue', input).verb).toBe(verb),
  );

  test.each<[JsonObject, string]>([
    [{ recipient: 'a@corp.com', cc: ['b@corp.com'], body: 'write to x@else.com' }, 'draft'],
    [{ recipient: 'a@corp.com, b@corp.com' }, 'draft'],
    [{ recipient: 'x@else.com, a@corp.com' }, 'ship'],
    [{ recipient: 'x@else.com\na@corp.com' }, 'ship'],
    [{ recipient: 'x@else.com@corp.com' }, 'ship'],
    [{ recipient: 'a@corp.com', cc: 'x@else.com' }, 'ship'],
    [{ recipient: 'a@corp.com', BCC: ['x@else.com'] }, 'ship'],
    [{ recipient: 'a@corp.com', extra_recipients: ['x@else.com'] }, 'ship'],
    [{ recipient: ['a@corp.com'] }, 'ship'],
  ])('an email with %j is a %s', (input, verb) => expect(ask('Gmail.SendEmail', input).verb).toBe(verb));

  test('a key that must be absent is absent in every spelling', () => {
    expect(ask('Docs.Edit', {}).verb).toBe('look');
    expect(ask('Docs.Edit', { Requests: [1] }).verb).toBe('draft');
  });

  test.each([
    ['thesis-001', null],
    ['thesis-v1..2', null],
    ['thesis-/../payroll', 'not_owned'],
    ['thesis-%2e%2e%2fpayroll', 'not_owned'],
    ['brief', 'not_owned'],
  ])('owning thesis-*, %s gives %s', (id, code) => {
    expect(ask('Docs.Edit', { id, requests: [] }, { as: 'writer' }).code).toBe(code);
  });

  test('a near miss does not slip past a money rule', () => {
    const rules = [
      { tool: 'Stripe.Pay', verb: 'ship', amount: 'n', input: { live: true } },
      { tool: 'Stripe.Pay', verb: 'draft' },
    ];
    expect(ask('Stripe.Pay', { live: 'yes', n: 900 }, { policy: policyOf({ rules }) }).code).toBe('per_call');
  });
});

test.each([
  'Stripe.CreateRefund@1.0',
  'stripe.createrefund',
  'Stripe_CreateRefund',
  'stripe_createrefund',
  ' Stripe.CreateRefund ',
])('%j meets its money rule', (tool) =>
  expect(ask(tool, { amount: 5001 })).toMatchObject({
    code: 'per_call',
    reason: expect.stringContaining('$50.01'),
  }),
);

test('profiles resolve by exact key, then by name, then by the longest glob', () => {
  const policy = policyOf();
  const roles = ['default', 'auto', 'writer', 'a-1', 'a-b1', 'A-1', 'constructor'].map(
    (profile) => policy.roleOf(profile)?.name,
  );
  expect(roles).toEqual(['ops', 'writer', 'writer', 'ops', 'auto', undefined, undefined]);
});

test('a deny reason is added to the denial', () => {
  expect(ask('Stripe.CreateRefund', {}, { as: 'writer' }).reason).toBe(
    'Role writer may not ship in stripe: ask ops',
  );
});

test('an exit skips halt and limits, and while halted needs a card even from a role with no cards', () => {
  expect(ask('Stripe.Close', { amount: 999 }, { as: 'auto' })).toMatchObject({
    code: null,
    needsCard: false,
    verb: 'ship',
  });
  expect(ask('Stripe.Close', { amount: 999 }, { as: 'auto', halted: true })).toMatchObject({
    code: null,
    needsCard: true,
  });
  // The gate tells the agent of the halt first, and the policy's own answer goes with the verdict.
  expect(ask('Stripe.Close', {}, { as: 'writer', halted: true })).toMatchObject({
    code: 'halted',
    ruling: { code: 'no_grant' },
  });
});

test('host tools', () => {
  expect(ask('terminal', {}, { as: 'nobody' })).toMatchObject({ code: null, verb: null, needsCard: false });
  expect(ask('process_manage')).toMatchObject({ verb: 'ship', toolkit: 'shell' });
  expect(ask('process', {}, { as: 'nobody' }).code).toBe('unknown_role');
  expect(ask('terminal', {}, { halted: true }).code).toBe('halted');
  expect(ask('todo_list', {}, { halted: true }).code).toBeNull();
  expect(ask('terminal', {}, { policy: policyOf({ unlisted_host_tools: 'card' }) }).needsCard).toBe(true);
  expect(ask('terminal', {}, { policy: policyOf({ unlisted_host_tools: 'deny' }) }).code).toBe('no_rule');
});

test('a tool with its own verb needs a grant once the policy names its toolkit, and a card until then', () => {
  const defaults = { toolkit: 'files', verb: 'ship' } as const;
  expect(ask('files_write', {}, { as: 'auto', defaults })).toMatchObject({ code: null, needsCard: true });
  const policy = policyOf({ toolkits: { ...FILE.toolkits, files: [] } });
  expect(ask('files_write', {}, { as: 'writer', defaults, policy }).code).toBe('no_grant');
  expect(ask('files_write', {}, { as: 'auto', defaults, policy }).needsCard).toBe(false);
  expect(
    ask('files_write', {}, { as: 'auto', defaults: { ...defaults, alwaysCard: true }, policy }).needsCard,
  ).toBe(true);
});

test('the catalog classes what no rule names, and its absence is the stated cause', () => {
  const policy = policyOf(
    { catalog: true },
    new Catalog({ 'Slack.ListUsers': 'look', 'Github.UpdateIssue': 'look' }),
  );
  expect(ask('slack.listusers', {}, { policy })).toMatchObject({
    tool: 'Slack.ListUsers',
    rule: 'catalog:look',
    toolkit: 'slack',
  });
  expect(ask('Slack.List_Users', {}, { policy }).tool).toBe('Slack.ListUsers');
  expect(ask('Slack.SendMessage', {}, { policy }).rule).toBe('catalog-name:ship');
  expect(ask('Github.UpdateIssue', {}, { policy }).verb).toBe('draft');
  expect(ask('Zoom.ListMeetings', {}, { policy }).code).toBe('no_rule');
  expect(ask('Slack.ListUsers', {}, { policy: policyOf({ catalog: true }) }).reason).toMatch(
    /no Arcade catalog/,
  );
});

test('usable verbs count every rule that some input could reach', () => {
  const policy = policyOf();
  expect(usableVerbs(policy, policy.roles.get('ops'), 'Github.UpdateIssue')).toEqual(['ship', 'draft']);
  expect(usableVerbs(policy, policy.roles.get('writer'), 'Github.UpdateIssue')).toEqual([]);
  expect(usableVerbs(policy, policy.roles.get('writer'), 'Docs.Edit')).toEqual(['draft']);
});

test('"1.0" in a ship rule meets the number 1.0', () => {
  const rules = [
    { tool: 'Docs.Edit', verb: 'ship', input: { share: '1.0' } },
    { tool: 'Docs.Edit', verb: 'draft' },
  ];
  expect(ask('Docs.Edit', { share: 1 }, { policy: policyOf({ rules }) }).verb).toBe('ship');
});

test('in an object matcher too, true equals 1', () => {
  const rules = [
    { tool: 'Docs.Edit', verb: 'ship', input: { to: { all: 1 } } },
    { tool: 'Docs.Edit', verb: 'draft' },
  ];
  expect(ask('Docs.Edit', { to: { all: true } }, { policy: policyOf({ rules }) }).verb).toBe('ship');
});

test('a tool that the app runs needs a role, once the policy has any', () => {
  const query = { as: 'nobody', defaults: { toolkit: 'files', verb: 'look' } } as const;
  expect(ask('files_read', {}, query).code).toBe('unknown_role');
  expect(
    ask('files_read', {}, { ...query, policy: policyOf({ roles: {}, profile_roles: {} }) }).code,
  ).toBeNull();
});
