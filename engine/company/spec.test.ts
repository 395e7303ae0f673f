import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { policyFrom, shopCatalog, specFrom, templateText } from '../../test/support/company.ts';
import { decodeText } from '../text/decode.ts';
import { generatePolicy } from './generate.ts';
import { planFounding } from './plan.ts';
import { scheduleOf } from './schedule.ts';
import { withSoul } from './soul.ts';
import { readSpec } from './spec.ts';

const problemsOf = (text: string) => {
  const reading = readSpec(text, shopCatalog);
  return reading.ok
    ? []
    : reading.problems.map(({ line, message, suggestion }) =>
        `${line}: ${message} ${suggestion ?? ''}`.trim(),
      );
};

test('fills in the defaults of a spec written for Arcade for Hermes', () => {
  const spec = specFrom(
    `name: "  Öl & Sons, Ltd. "
limits: {per_call: "1,000", per_day: 5000}
roles:
  Ops Lead: {apps: [stripe, GMAIL], ships: [Stripe], limits: {per_call: 5}}
  night-shift:
tasks: [{title: 2027, every: everyday 9:05}, {title: B, role: Night Shift, body: }]
money:
`,
    shopCatalog,
  );
  expect(spec).toMatchObject({
    slug: 'l-sons-ltd',
    lead: 'ops_lead',
    setting: 'roles',
    gateway: 'arcade',
    money: [],
  });
  expect(spec.roles).toEqual([
    {
      name: 'ops_lead',
      title: 'Ops Lead',
      does: '',
      profile: 'default',
      apps: ['Stripe', 'Gmail'],
      ships: ['Stripe'],
      limits: { per_call: 5 },
    },
    {
      name: 'night_shift',
      title: 'night-shift',
      does: '',
      profile: 'l-sons-ltd-night-shift',
      apps: [],
      ships: [],
      limits: { per_call: '1,000', per_day: 5000 },
    },
  ]);
  expect(planFounding(spec)).toMatchObject({
    jobs: [{ name: 'l-sons-ltd: 2027', schedule: '5 9 * * *', profile: 'default' }],
    tasks: [{ title: 'B', profile: 'l-sons-ltd-night-shift' }],
  });
});

test('reports mistakes of shape and of name together, each with its line', () => {
  expect(
    problemsOf(`name: Shop
lead: manger
setting: rolls
roles:
  manager:
    apps: [Stripe, Gmial]
    ships: [X]
    limit: {per_call: 5}
  Help Desk: {limits: {per_day: "1,5"}}
  help-desk:
money:
  - {tool: Stripe.CreateRefund, unit: pence}
rules:
  - {tool: Gmail.SendEmail, verb: send}
tasks:
  - {title: A, role: nobody, every: weekdays 25:00}`),
  ).toEqual([
    '2: lead is "manger", which is not one of the roles. Did you mean "manager"?',
    '3: setting cannot be "rolls". Did you mean "roles"?',
    '6: roles.manager.apps[1] is "Gmial", which is not an app in the catalog. Did you mean "Gmail"?',
    expect.stringMatching(/^7: .*"X", which is not among this role's apps/),
    '8: Unknown key "limit" in roles.manager. Did you mean "limits"?',
    expect.stringMatching(/^9: .*"1,5" is not a plain amount/),
    '10: roles.help-desk and roles.Help Desk both become "help_desk". Name them apart in a-z and 0-9; a title can hold any text.',
    '12: money[0].amount is missing.',
    expect.stringMatching(/^12: money\[0\].unit cannot be "pence"/),
    expect.stringMatching(/^14: rules\[0\].verb cannot be "send"/),
    expect.stringMatching(/^16: .*"nobody", which is not one of the roles/),
    expect.stringMatching(/^16: .*"weekdays 25:00", which is not a schedule/),
  ]);
});

test.each([
  ['', 'the file must be a set of keys and values'],
  ['name: A\nroles: {}', 'at least one role'],
  ['roles: {a: }', 'name is missing'],
  ['name: "A\\0"\nroles: {a: }', 'control character'],
  ['name: A\nroles:\n\ta:', 'Indent with spaces'],
  ['name: A\nroles: {a: {apps: ["*"]}}', 'not an app'],
  ['name: A\ngateway: own\nroles: {a: {apps: ["*"]}}\nexits: ["*"]', 'not an app'],
  [`name: ${'a'.repeat(32)}\nroles: {${'b'.repeat(32)}: }`, 'profile name that is too long'],
])('refuses %j', (text, cause) => {
  expect(problemsOf(text).join()).toContain(cause);
});

test('reads a spec the same however it was saved', () => {
  const text = templateText('shirt-shop');
  const saved = [
    Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    Buffer.from(JSON.stringify(parse(text), null, '\t')),
    Buffer.from(text.replaceAll('[Stripe,', '[STRIPE,').replace('unit: cents', 'unit: Cents')),
  ];
  for (const bytes of saved)
    expect(specFrom(decodeText(bytes), shopCatalog)).toEqual(specFrom(text, shopCatalog));
});

test('an accent gives one slug in either Unicode form', () => {
  const slugs = ['NFC', 'NFD'].map((form) => specFrom('name: Café Noir\nroles: {a: }'.normalize(form)).slug);
  expect(slugs).toEqual(['caf-noir', 'caf-noir']);
});

test('any spec is refused with a problem, or gives a policy that loads', async () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom('constructor', '__proto__', 'default', 'null', '1', '<<', 'Gmail'),
  );
  const any = <T>(wellFormed: fc.Arbitrary<T>) =>
    fc.oneof({ arbitrary: wellFormed, weight: 9 }, fc.jsonValue());
  const role = fc.record({ title: any(word), apps: any(fc.subarray(['Gmail', 'X'])) }, { requiredKeys: [] });
  const specs = fc.record({ name: any(word), roles: any(fc.dictionary(word, any(role), { maxKeys: 3 })) });
  await fc.assert(
    fc.property(specs, (spec) => {
      const reading = readSpec(JSON.stringify(spec), shopCatalog);
      if (!reading.ok) expect(reading.problems).not.toEqual([]);
      else
        expect(policyFrom(generatePolicy(reading.spec, 'strict', shopCatalog)).roles.size).toBe(
          reading.spec.roles.length,
        );
    }),
  );
});

test.each([
  ['daily 9:00', '0 9 * * *'],
  ['Weekdays  08:30', '30 8 * * 1-5'],
  ['weekends 23:59', '59 23 * * 0,6'],
  ['every Monday at 5pm', '0 17 * * 1'],
  ['day at 12:15 am', '15 0 * * *'],
  ['2h', 'every 2h'],
  ['every 30 minutes', 'every 30 minutes'],
  ['*/15 9-17 * * 1,3', '*/15 9-17 * * 1,3'],
  ['2027-01-04T09:00', '2027-01-04T09:00'],
  ['daily 9', undefined],
  ['daily 13pm', undefined],
  ['61 9 * * *', undefined],
  ['now and then', undefined],
])('schedules %j as %j', (every, schedule) => {
  expect(scheduleOf(every)).toBe(schedule);
});

test("a role's section of SOUL.md is replaced, and the founder's own words stay", () => {
  const once = `${withSoul('Be brief.', 'First.')}Sign with a smile.\n`;
  const twice = withSoul(once, 'Second.');
  expect(twice).toMatch(/^Be brief\.\n\n<!--.*-->\n\nSecond\.\n\n<!--.*-->\nSign with a smile\.\n$/);
  expect(withSoul(twice, 'Second.')).toBe(twice);
});
