import Big from 'big.js';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { policyFrom, SHOP_VERBS, shopCatalog, specFrom, templateText } from '../../test/support/company.ts';
import { hasSharedCases, sharedCase } from '../../test/support/shared-cases.ts';
import { classify } from '../catalog/classify.ts';
import { toolkitName } from '../catalog/entries.ts';
import { decide, supposedCall } from '../decide.ts';
import { Catalog } from '../policy/catalog.ts';
import { readPolicy } from '../policy/load.ts';
import { settingsOf } from '../policy/safeguard-settings.ts';
import { HALTED } from '../stops.ts';
import { exitsOf, generatePolicy } from './generate.ts';
import { DIAL_SETTINGS } from './dial.ts';
import { specWarnings } from './warnings.ts';

function answerOf(policy, profile: string, { tool, input, halted, spentToday }) {
  const state = { policy, role: policy.roleOf(profile), stop: halted ? HALTED : undefined, spentToday };
  const { kind, code, ruling } = decide(supposedCall({ tool, input }), {}, state);
  if (kind === 'deny') return code;
  return kind === 'allow' ? 'runs' : (ruling.code ?? 'card');
}

/** The answer at yolo, founder, roles and strict. */
function acrossTheDial(text: string, profile: string, query: object, catalog = shopCatalog) {
  const answers = DIAL_SETTINGS.map((setting) => {
    const policy = policyFrom(generatePolicy(specFrom(text, catalog), setting, catalog), catalog);
    return answerOf(policy, profile, query);
  });
  return answers.join(' ');
}

const shop = templateText('shirt-shop');
const [manager, support, marketing] = ['default', 'shirt-shop-support', 'shirt-shop-marketing'];

test.each(readdirSync('policies/companies'))(
  '%s has every safeguard at card, for each role and setting',
  (file) => {
    const spec = specFrom(readFileSync(`policies/companies/${file}`, 'utf8'));
    const settings = DIAL_SETTINGS.flatMap((setting) => {
      const policy = readPolicy(generatePolicy(spec, setting, shopCatalog), {});
      return [...policy.roles.values()].flatMap((role) => Object.values(settingsOf(policy, role)));
    });
    expect(new Set(settings)).toEqual(new Set(['card']));
  },
);

describe('role × tool × setting', () => {
  test.each([
    [manager, 'Stripe.ListInvoices', {}, 'runs runs runs runs'],
    [manager, 'Stripe.CreateRefund', { amount: 7500 }, 'runs card card card'],
    [manager, 'Stripe.CreateRefund', { amount: 7501 }, 'per_call per_call per_call per_call'],
    [manager, 'Stripe.CreateRefund', {}, 'unreadable_amount '.repeat(4).trim()],
    [manager, 'X.PostTweet', {}, 'runs card no_grant no_grant'],
    [manager, 'Slack.SendMessage', {}, 'runs card no_grant no_rule'],
    [manager, 'Stripe.ListToolsAddedLater', {}, 'runs runs runs no_rule'],
    [manager, 'Stripe.DeleteThingAddedLater', {}, 'runs card card no_rule'],
    [manager, 'Unheard.ListThings', {}, 'no_rule no_rule no_rule no_rule'],
    [support, 'Stripe.ListInvoices', {}, 'runs runs runs runs'],
    [support, 'Stripe.CreateCustomer', {}, 'runs runs runs runs'],
    [support, 'Stripe.CreateRefund', { amount: 2500 }, 'runs card no_grant no_grant'],
    [support, 'Stripe.CreateRefund', { amount: 2600 }, 'per_call per_call no_grant no_grant'],
    [support, 'Gmail.SendEmail', {}, 'runs card card card'],
    [support, 'GoogleSheets.CreateOrEditSpreadsheet', {}, 'runs runs no_grant no_grant'],
    [support, 'GoogleSearch.Search', {}, 'runs runs runs runs'],
    [marketing, 'GoogleNews.SearchNewsStories', {}, 'runs runs runs runs'],
    [marketing, 'Gmail.ListEmails', {}, 'runs runs no_grant no_grant'],
    [marketing, 'X.PostTweet', {}, 'runs card card card'],
    [marketing, 'Reddit.CommentOnPost', {}, 'runs card card card'],
    ['stranger', 'Gmail.ListEmails', {}, 'unknown_role '.repeat(4).trim()],
  ])('%s calls %s with %j: %s', (profile, tool, input, expected) => {
    expect(acrossTheDial(shop, profile, { tool, input })).toBe(expected);
  });

  test('halt and the daily limit hold at every setting', () => {
    const refund = { tool: 'Stripe.CreateRefund', input: { amount: 100 } };
    expect(acrossTheDial(shop, manager, { ...refund, halted: true })).toBe('halted halted halted halted');
    expect(acrossTheDial(shop, manager, { ...refund, spentToday: () => Big('299.01') })).toBe(
      'per_day per_day per_day per_day',
    );
  });
});

const spec = (rest: string) =>
  `name: A\nlimits: {per_call: 50}\nroles: {boss: {apps: [Stripe, Gmail], ships: [Stripe, Gmail]}}\n${rest}`;

describe("a spec's own rules", () => {
  const money = 'money: [{tool: Stripe.CreateRefund, amount: amount}]\n';

  test.each([
    'rules: [{tool: Stripe.CreateRefund, verb: draft}]',
    'rules: [{tool: "*", verb: look}]',
    'rules: [{tool: Stripe.CreateRefund, verb: ship, exit: true}]',
    'rules: [{tool: Stripe.CreateRefund, verb: ship, amount: other}]',
    'exits: ["Stripe.*"]',
  ])('cannot shadow a limit: %s', (rules) => {
    const query = { tool: 'Stripe.CreateRefund', input: { amount: 51, other: 1 } };
    expect(acrossTheDial(spec(money + rules), 'default', query)).toBe('per_call per_call per_call per_call');
  });

  test('decide by input, and leave other inputs to the catalog', () => {
    const text = spec('rules: [{tool: Gmail.SendEmail, verb: draft, input: {recipient: me@a.example}}]');
    const to = (recipient: string) =>
      acrossTheDial(text, 'default', { tool: 'Gmail.SendEmail', input: { recipient } });
    expect([to('me@a.example'), to('you@b.example')]).toEqual(['runs runs runs runs', 'runs card card card']);
  });

  test('govern a host tool, whose toolkit a role may list as an app', () => {
    const text =
      'name: A\nroles: {boss: {apps: [desk], ships: [desk]}, aide: }\nrules: [{tool: trade, verb: ship, toolkit: desk}]';
    expect(acrossTheDial(text, 'default', { tool: 'trade', input: {} })).toBe('runs card card card');
    expect(acrossTheDial(text, 'a-aide', { tool: 'trade', input: {} })).toBe('runs card no_grant no_grant');
  });

  test.each([
    ['rules: [{tool: "Gmail.*", verb: look}]', 'makes Gmail.WriteDraftEmail and 1 other tool a look'],
    [
      'rules: [{tool: Slack.SendMessage, verb: ship, toolkit: gmail}]',
      'hands Slack.SendMessage to every role that has gmail',
    ],
    [`${money}exits: [Stripe.CreateRefund]`, 'Its other rule never applies'],
    ['rules: [{tool: terminal, verb: look, toolkit: gmail}]', 'makes terminal a look, which needs no card'],
    [money, 'Stripe.CreateRefund states no unit'],
    ['money: [{tool: Stripe.CreateRefnd, amount: a}]', 'Did you mean "Stripe.CreateRefund"?'],
    ['', 'The limits count nothing'],
  ])('%s is warned of', (rest, warning) => {
    expect(specWarnings(specFrom(spec(rest), shopCatalog), 'roles', shopCatalog).join('\n')).toContain(
      warning,
    );
  });
});

describe('exits', () => {
  const catalog = new Catalog({
    'Broker.SubmitOrder': 'ship',
    'Broker.CancelAllOrders': 'ship',
    'Broker.ClosePosition': 'ship',
    'Shop.CancelOrder': 'ship',
  });
  const desk =
    'name: D\nlimits: {per_call: 1}\nroles: {boss: {apps: [Broker, Shop], ships: [Broker, Shop]}}\n';

  test("a broker's are recognised, and get a card while halted even at yolo", () => {
    expect(exitsOf(specFrom(desk), catalog)).toEqual(['Broker.CancelAllOrders', 'Broker.ClosePosition']);
    const halted = (tool: string) =>
      acrossTheDial(desk, 'default', { tool, input: {}, halted: true }, catalog);
    expect(halted('Broker.ClosePosition')).toBe('card card card card');
    expect(halted('Shop.CancelOrder')).toBe('halted halted halted halted');
  });

  test("the spec's own list replaces them", () => {
    expect(exitsOf(specFrom(`${desk}exits: []`), catalog)).toEqual([]);
  });
});

test('with no catalog, only strict is refused', () => {
  const policy = policyFrom(generatePolicy(specFrom(shop), 'roles'));
  expect(answerOf(policy, support, { tool: 'Gmail.ListEmails', input: {} })).toBe('runs');
  expect(specWarnings(specFrom(shop), 'roles').join()).toContain('There is no catalog yet');
  expect(() => generatePolicy(specFrom(shop), 'strict')).toThrow('needs a catalog');
});

test('warns of apps that the official gateway lacks, and of roles with no limit', () => {
  const catalog = new Catalog({ ...SHOP_VERBS, 'XeroApi.ListBills': 'look' });
  const text =
    'name: A\nroles: {a: {apps: [xeroapi]}}\nmoney: [{tool: Stripe.CreateRefund, amount: a, unit: cents}]\n';
  expect(specWarnings(specFrom(text, catalog), 'roles', catalog)).toEqual([
    expect.stringContaining('does not serve XeroApi'),
  ]);
  expect(specWarnings(specFrom(`${text}gateway: own`, catalog), 'founder', catalog)).toEqual([
    'Stripe.CreateRefund has no limit for a.',
  ]);
});

describe.each(['coo', 'software-startup', 'shirt-shop', 'trading-desk'])('the %s template', (name) => {
  test('gives a policy that loads at every setting, and states its units', () => {
    const template = specFrom(templateText(name));
    for (const setting of DIAL_SETTINGS)
      expect(policyFrom(generatePolicy(template, setting, shopCatalog)).roleOf('default')?.name).toBe(
        template.lead,
      );
    expect(template.money.filter(({ currency }) => !currency)).toEqual([]);
  });

  test.skipIf(!hasSharedCases)("names Arcade's real apps, tools and inputs", () => {
    const lines = readFileSync(sharedCase('arcade-catalog.jsonl'), 'utf8').trim().split('\n');
    const tools = lines.map((line) => JSON.parse(line));
    const verbs = tools.map((tool) => [
      tool.qualified_name,
      classify(tool.qualified_name, tool.behavior).verb,
    ]);
    const catalog = new Catalog(Object.fromEntries(verbs));
    const template = specFrom(templateText(name), catalog);
    expect(specWarnings(template, 'founder', catalog)).toEqual(
      name === 'trading-desk' ? [expect.stringContaining('ArcadeAlpaca is not in the catalog')] : [],
    );
    const inputs = [
      ...template.money.map(({ tool, amount }) => [tool, amount]),
      ...template.rules.flatMap(({ tool, input }) =>
        Object.keys(input ?? {}).map((key) => [String(tool), key]),
      ),
    ];
    for (const [tool, input] of inputs.filter(([tool]) => toolkitName(tool!) !== 'ArcadeAlpaca'))
      expect(tools.find((each) => each.qualified_name === tool).parameters).toContainEqual(
        expect.objectContaining({ name: input }),
      );
  });
});
