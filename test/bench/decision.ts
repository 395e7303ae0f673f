// The policy decision alone, beside casbin and Cedar on the same rules.
import assert from 'node:assert';
import * as cedar from '@cedar-policy/cedar-wasm/nodejs';
import { newEnforcer, newModelFromString } from 'casbin';
import { applyPolicy } from '../../engine/policy/ruling.ts';
import { policyOf } from './rules.ts';
import { type Figure, microsecondsEach, ratio } from './figures.ts';

const TOOLS = [
  { tool: 'Gmail.ListEmails', toolkit: 'gmail', verb: 'look' },
  { tool: 'Gmail.WriteDraftEmail', toolkit: 'gmail', verb: 'draft' },
  { tool: 'Gmail.SendEmail', toolkit: 'gmail', verb: 'ship' },
  { tool: 'Github.GetIssue', toolkit: 'github', verb: 'look' },
  { tool: 'Github.CreateBranch', toolkit: 'github', verb: 'draft' },
  { tool: 'Github.MergePullRequest', toolkit: 'github', verb: 'ship' },
  { tool: 'Slack.GetMessages', toolkit: 'slack', verb: 'look' },
  { tool: 'Slack.SendMessage', toolkit: 'slack', verb: 'ship' },
  { tool: 'Stripe.ListCharges', toolkit: 'stripe', verb: 'look' },
  { tool: 'Stripe.CreateRefund', toolkit: 'stripe', verb: 'ship', amount: 'amount' },
];
const ALL = ['look', 'draft', 'ship'];
/** `repo` is the one that the role owns, and `most` its limit for a call. */
const GRANTS = [
  { role: 'writer', toolkit: 'gmail', verbs: ['look', 'draft'] },
  { role: 'writer', toolkit: 'slack', verbs: ['look', 'ship'] },
  { role: 'engineer', toolkit: 'github', verbs: ALL, repo: 'app' },
  { role: 'engineer', toolkit: 'slack', verbs: ['look'] },
  { role: 'support', toolkit: 'gmail', verbs: ALL },
  { role: 'support', toolkit: 'stripe', verbs: ['look', 'ship'], most: 100 },
];
const ROLES = [...new Set(GRANTS.map(({ role }) => role))];
const INPUTS = [
  { repo: 'app', amount: 40 },
  { repo: 'site', amount: 400 },
];
const QUESTIONS = ROLES.flatMap((role) =>
  TOOLS.flatMap(({ tool }) => INPUTS.map((input) => ({ role, tool, input }))),
);

type Question = (typeof QUESTIONS)[number];

/** The grants with tools in place of verbs, so that the others have no groups to look up. */
const FLAT_GRANTS = GRANTS.flatMap(({ role, toolkit, verbs, repo, most }) => {
  const tools = TOOLS.filter((rule) => rule.toolkit === toolkit && verbs.includes(rule.verb));
  return [
    { role, repo, tools: tools.filter(({ amount }) => !amount).map(({ tool }) => tool) },
    { role, repo, most, tools: tools.filter(({ amount }) => amount).map(({ tool }) => tool) },
  ].filter((grant) => grant.tools.length > 0);
});

function ours() {
  const roles = ROLES.map((name) => {
    const own = GRANTS.filter(({ role }) => role === name);
    const grants = own.map(({ toolkit, verbs, repo }) => ({ toolkit, verbs, owns: repo && { repo } }));
    const most = own.find((grant) => grant.most)?.most;
    return [name, { grants, limits: most && { per_call: most } }];
  });
  const policy = policyOf({ rules: TOOLS, roles: Object.fromEntries(roles) });
  return ({ role, tool, input }: Question) =>
    !('code' in applyPolicy(policy, { role: policy.roleOf(role), tool, input }));
}

async function casbin() {
  const enforcer = await newEnforcer(
    newModelFromString(`
      [request_definition]
      r = role, tool, repo, amount
      [policy_definition]
      p = role, tool, repo, most
      [policy_effect]
      e = some(where (p.eft == allow))
      [matchers]
      m = r.role == p.role && r.tool == p.tool && (p.repo == "any" || r.repo == p.repo) && (p.most == "any" || r.amount <= p.most)`),
  );
  enforcer.enableLog(false);
  await enforcer.addPolicies(
    FLAT_GRANTS.flatMap(({ role, tools, repo = 'any', most = 'any' }) =>
      tools.map((tool) => [role, tool, repo, String(most)]),
    ),
  );
  return ({ role, tool, input }: Question) => enforcer.enforceSync(role, tool, input.repo, input.amount);
}

function cedarWasm() {
  const policies = FLAT_GRANTS.map(({ role, tools, repo, most }) => {
    const actions = tools.map((tool) => `Action::"${tool}"`).join(', ');
    const conditions = [repo && `context.repo == "${repo}"`, most && `context.amount <= ${most}`];
    const when = conditions.map((condition) => (condition ? ` when { ${condition} }` : '')).join('');
    return `permit (principal == Role::"${role}", action in [${actions}], resource)${when};`;
  });
  assert.equal(cedar.preparsePolicySet('rules', { staticPolicies: policies.join('\n') }).type, 'success');
  return ({ role, tool, input }: Question) =>
    cedar.statefulIsAuthorized({
      principal: { type: 'Role', id: role },
      action: { type: 'Action', id: tool },
      resource: { type: 'Company', id: 'ours' },
      context: input,
      preparsedPolicySetId: 'rules',
      entities: [],
    }).response.decision === 'allow';
}

export async function measure(): Promise<Figure[]> {
  const passes = [ours(), await casbin(), cedarWasm()].map((allows) => () => QUESTIONS.map(allows));
  const [answers, ...others] = passes.map((pass) => pass());
  for (const other of others) assert.deepEqual(other, answers);
  assert(answers.includes(true) && answers.includes(false));
  const [own, byCasbin, byCedar] = await microsecondsEach(QUESTIONS.length, passes);
  return [
    ratio('The faster of the two, against Countersign', Math.min(byCasbin, byCedar), own, 'µs', {
      atLeast: 10,
    }),
    ratio('  casbin', byCasbin, own, 'µs'),
    ratio('  Cedar', byCedar, own, 'µs'),
  ];
}
