import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatProblem } from '../text/problem.ts';
import { decodeText } from '../text/decode.ts';
import { loadPolicy } from './load.ts';

const TEXT = `version: 1
toolkits:
  stripe: [Stripe]
rules:
  - {tool: Stripe.CreateRefund, verb: ship, amount: amount, exit: no}
roles:
  ops:
    limits: {per_day: "1,000"}
    grants:
      - {toolkit: stripe, verbs: [ship]}
`;

function report(text: string) {
  const loaded = loadPolicy(text);
  return (loaded.ok ? loaded.warnings : loaded.problems).map((problem) => formatProblem('p', problem));
}

function fileOf(text: string) {
  const loaded = loadPolicy(text);
  if (!loaded.ok) throw new Error(loaded.problems[0]?.message);
  return loaded.policy.file;
}

describe('as people save it', () => {
  test.each([
    ['a BOM', Buffer.from(`\ufeff${TEXT}`)],
    ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
    ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['UTF-16, big-endian, no BOM', Buffer.from(TEXT, 'utf16le').swap16()],
    ['JSON with tabs', Buffer.from(JSON.stringify(parse(TEXT), null, '\t'))],
    ['other letter case', Buffer.from(TEXT.replaceAll('ship', 'SHIP').replace('no', 'No'))],
  ])('%s loads the same', (_, bytes) => expect(fileOf(decodeText(bytes))).toEqual(fileOf(TEXT)));

  test('"no" is false and "1,000" a thousand', () => {
    expect(fileOf(TEXT).rules?.[0]?.exit).toBe(false);
    expect(fileOf(TEXT).roles?.ops?.limits?.per_day?.toFixed()).toBe('1000');
  });

  test('merge keys and null roles work', () => {
    const { roles } = fileOf('roles:\n  a: &a {approval: mandate}\n  b: {<<: *a}\n  c:\n');
    expect(roles).toEqual({ a: { approval: 'mandate' }, b: { approval: 'mandate' }, c: null });
  });
});

test.each([
  ['limits:', 'limit:', 'p:8: Unknown key "limit" in roles.ops. Did you mean "limits"?'],
  [
    'verbs: [ship]',
    'verbs: [ship], own: {}',
    'p:10: Unknown key "own" in roles.ops.grants[0]. Did you mean "owns"?',
  ],
  ['verb: ship', 'verb: shp', 'p:5: rules[0].verb cannot be "shp". Did you mean "ship"?'],
  ['verb: ship, ', '', 'p:5: rules[0].verb is missing.'],
  [
    'toolkit: stripe',
    'toolkit: strip',
    'p:10: Role "ops" is granted the unknown toolkit "strip". Did you mean "stripe"?',
  ],
  [
    '"1,000"',
    '"1.000,50"',
    'p:8: roles.ops.limits.per_day: "1.000,50" is not a plain amount. Write it like 1200.50.',
  ],
  [
    '"1,000"',
    '1,000',
    'p:8: Unknown key "0" in roles.ops.limits. Put quotes around a number that holds a comma.',
  ],
  ['version: 1', 'version: 2', 'p:1: version cannot be 2.'],
  ['version: 1', 'timezone: Mars/Base', 'p:1: timezone: Use a time zone name'],
  ['version: 1', 'profile_roles: {default: opps}', 'p:1: There is no role "opps". Did you mean "ops"?'],
  ['version: 1', 'catalog: gone.json', 'p:1: The catalog "gone.json" cannot be read'],
  ['version: 1', 'roles: {}', 'p:6: This key is given twice'],
  ['version: 1', 'tripwires: [{when: ships, over: 3}]', 'p:1: A tripwire on ships needs a window.'],
  ['version: 1', 'version:\u00a01', 'Line 1 has a no-break space'],
  ['version: 1', '```yaml', 'Remove the ``` lines'],
  ['  stripe:', '\tstripe:', 'Indent with spaces.'],
  ['toolkit: stripe', 'toolkit: *', 'Put quotes around a value that starts with *'],
  ['[ship]', 'ship', 'p:10: roles.ops.grants[0].verbs must be a list, but is "ship".'],
  ['{per_day: "1,000"}', '{per_day: }', 'p:8: roles.ops.limits.per_day is blank, so there is no such limit.'],
])('%s → %s is reported', (from, to, expected) => {
  expect(report(TEXT.replace(from, to)).join('\n')).toContain(expected);
});

test('rules that cannot take effect are warned about', () => {
  const text =
    'rules:\n- {tool: "A.*", verb: draft}\n- {tool: A.Pay, verb: ship, amount: n}\n- {tool: terminal, verb: ship}';
  expect(report(text)).toEqual([
    'p:3: This rule never applies: rules[0]:A.* matches first. Move it up.',
    'p:4: A rule governs the host tool "terminal" only if it has a toolkit. Add toolkit.',
  ]);
});

test('the starter policy loads with no warning', () => {
  expect(report(readFileSync('policies/starter.yaml', 'utf8'))).toEqual([]);
});

test('an alias that holds itself, or multiplies, is a mistake and not a hang', () => {
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join(
    '\n',
  );
  expect(loadPolicy(`a0: &a0 [x]\n${laughs}`).ok).toBe(false);
  expect(loadPolicy('rules:\n- {tool: A.B, verb: look, input: &x {a: [*x]}}').ok).toBe(false);
  expect(loadPolicy(`rules: ${'['.repeat(20_000)}`).ok).toBe(false);
});

test('any damage gives a policy or problems with lines, never an exception', async () => {
  const edit = fc.tuple(
    fc.nat(TEXT.length),
    fc.nat(12),
    fc.string({ unit: fc.constantFrom(...'{}[]:,&*!|>"\'#-\n\t a1'), maxLength: 4 }),
  );
  await fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (result, [at, cut, added]) => result.slice(0, at) + added + result.slice(at + cut),
        TEXT,
      );
      const loaded = loadPolicy(text);
      expect(
        loaded.ok || (loaded.problems.length > 0 && loaded.problems.every(({ line }) => line >= 1)),
      ).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

test('wrong keys and wrong names are reported in one run', () => {
  const text = `${TEXT.replace('limits', 'limit').replace('toolkit: stripe', 'toolkit: strip')}profile_roles: {a: nobody}`;
  expect(report(text).map((line) => line.slice(0, 22))).toEqual([
    'p:8: Unknown key "limi',
    'p:10: Role "ops" is gr',
    'p:11: There is no role',
  ]);
});
