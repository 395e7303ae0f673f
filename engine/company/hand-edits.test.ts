import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { policyFrom, shopCatalog, specFrom, templateText } from '../../test/support/company.ts';
import { generatePolicy } from './generate.ts';
import { carryHandEdits } from './hand-edits.ts';
import { parsePolicyData } from '../policy/policy-text.ts';
import { DIAL_SETTINGS, type DialSetting } from './dial.ts';

const spec = specFrom(templateText('shirt-shop'), shopCatalog);
const at = (setting: DialSetting) => generatePolicy(spec, setting, shopCatalog);
const move = (from: DialSetting, to: DialSetting, edited: string) => {
  const { text, edits } = carryHandEdits({ base: at(from), edited, next: at(to) });
  return { text, policy: policyFrom(text), fates: edits.map(({ place, fate }) => `${fate} ${place}`) };
};

test('an untouched policy becomes exactly the generated one', () => {
  expect(move('roles', 'strict', at('roles'))).toMatchObject({ text: at('strict'), fates: [] });
});

test('edits and comments survive any walk of the dial', async () => {
  const edit = (text: string) =>
    text
      .replace('default: deny\n', 'default: deny\n# Our day starts here.\ntimezone: Asia/Tokyo\n')
      .replace('per_day: 300 }', 'per_day: 80 } # after the January scare')
      .replace('  default: manager\n', '  default: manager\n  intern-*: support\n')
      .replace('rules:\n', 'rules:\n  - { tool: Gmail.WriteDraftEmail, verb: ship, input: { bcc: "*" } }\n');
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...DIAL_SETTINGS), { minLength: 1, maxLength: 4 }), (walk) => {
      let [setting, text]: [DialSetting, string] = ['roles', edit(at('roles'))];
      for (const next of walk) {
        const moved = move(setting, next, text);
        expect(moved.fates.map((fate) => fate.slice(0, 4))).toEqual(['kept', 'kept', 'kept', 'kept']);
        [setting, text] = [next, moved.text];
      }
      expect(parsePolicyData(text)).toEqual(parsePolicyData(edit(at(setting))));
      expect(text).toContain('# Our day starts here.');
      expect(text).toContain('# after the January scare');
    }),
    { numRuns: 25 },
  );
});

test('a rule added at the end still comes before the pinned tools', () => {
  const { policy } = move(
    'roles',
    'strict',
    `${at('roles')}  - { name: mine, tool: "Gmail.Write*", verb: ship }\n`,
  );
  expect(policy.rulesNaming('Gmail.WriteDraftEmail')[0]?.name).toBe('mine');
});

test('a role put back on cards stays there at yolo', () => {
  const { policy } = move(
    'roles',
    'yolo',
    at('roles').replace('  manager:\n', '  manager:\n    approval: card\n'),
  );
  expect([...policy.roles.values()].map(({ approval }) => approval)).toEqual(['card', 'mandate', 'mandate']);
});

test('a narrowed grant is idle at founder, and counts again at roles', () => {
  const edited = at('roles').replace(
    'toolkit: x, verbs: [ look, draft, ship ]',
    'toolkit: x, verbs: [ look ]',
  );
  const away = move('roles', 'founder', edited);
  expect(away.fates).toEqual(['idle roles.marketing.grants[x]']);
  const back = move('founder', 'roles', away.text);
  expect(back.policy.roles.get('marketing')?.permissions).toContainEqual({ toolkit: 'x', verbs: ['look'] });
  expect(back.policy.roles.get('marketing')?.permissions.map(({ toolkit }) => toolkit)).not.toContain('*');
});

test.each<[DialSetting, DialSetting, string | RegExp, string, string]>([
  ['strict', 'roles', /.*X.PostTweet.*\n/, '', 'rules[X.PostTweet]'],
  ['roles', 'founder', /.*toolkit: reddit.*\n/, '', 'roles.marketing.grants[reddit]'],
  ['founder', 'roles', 'look, draft, ship', 'look', 'roles.manager.grants[*]'],
  ['roles', 'strict', 'catalog: true', 'catalog: false', 'catalog'],
  ['strict', 'roles', /(X.PostTweet.*)/, '$1 # watch this one', 'comment'],
])('from %s to %s, an edit of %s that cannot be carried is listed', (from, to, before, after, place) => {
  const { text, fates } = move(from, to, at(from).replace(before, after));
  expect(fates).toEqual([`lost ${place}`]);
  expect(parsePolicyData(text)).toEqual(parsePolicyData(at(to)));
});

test('an alias keeps its value when its anchor goes', () => {
  const edited = at('roles')
    .replace('    grants:', '    grants: &all')
    .replace('\nrules:', '  deputy: { grants: *all }\n\nrules:');
  const { policy } = move('roles', 'founder', edited);
  expect(policy.roles.get('deputy')?.permissions).toEqual(
    policyFrom(at('roles')).roles.get('manager')?.permissions,
  );
});

test('a money rule new to the spec goes ahead of rules added by hand', () => {
  const base = generatePolicy({ ...spec, money: [] }, 'roles', shopCatalog);
  const edited = base.replace('rules:\n', 'rules:\n  - { tool: "Stripe.*", verb: draft }\n');
  const { text } = carryHandEdits({ base, edited, next: at('roles') });
  expect(policyFrom(text).rules[0]?.name).toBe('money:Stripe.CreateRefund');
});
