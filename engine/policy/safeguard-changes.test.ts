import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SAFEGUARDS } from '../safeguards/kinds.ts';
import { parsePolicyData } from './policy-text.ts';
import { describeRule } from './rule-sentences.ts';
import { withChanges } from './safeguard-changes.ts';

const FIRST_STARTER = readFileSync('test/fixtures/first-starter.yaml', 'utf8');
const NO_ENV = { setting: 'deny', topics: ['read'], path: ['.env'] };
const set = (safeguard, setting, role?) => ({ kind: 'set', safeguard, setting, role });
const add = (rule, role?) => ({ kind: 'add-rule', rule, role });

const BY_HAND = `# Mine.
safeguards:
    publishes: card     # pushes
    destroys:  card     # files


effect_rules:   # first match
    # For the shop.
    - {card: request,   method: POST}
roles:
    ops:
        grants: [ {toolkit: "*",
                   verbs: [look]} ]
`;

test('a change touches only its own lines, whatever the layout', () => {
  expect(withChanges(BY_HAND, [set('destroys', 'deny'), add(NO_ENV)])).toBe(
    BY_HAND.replace('destroys:  card     # files', 'destroys: deny # files').replace(
      '    # For',
      '    - { deny: read, path: .env }\n    # For',
    ),
  );
});

test('a replaced rule keeps its comment, and a removed one takes it along', () => {
  const replaced = withChanges(BY_HAND, [{ kind: 'replace-rule', index: 0, rule: NO_ENV }]);
  expect(replaced).toBe(BY_HAND.replace('{card: request,   method: POST}', '{ deny: read, path: .env }'));
  const removed = withChanges(withChanges(BY_HAND, [add(NO_ENV)]), [{ kind: 'remove-rule', index: 1 }]);
  expect(removed).toBe(replaced.replace('    # For the shop.\n', ''));
  expect(() => withChanges(BY_HAND, [{ kind: 'remove-rule', index: 1 }])).toThrow('no longer in the policy');
});

test('a setting or a rule that is taken back leaves the text as it was', () => {
  for (const role of [undefined, 'assistant']) {
    const changed = withChanges(FIRST_STARTER, [set('destroys', 'deny', role), add(NO_ENV, role)]);
    expect(withChanges(changed, [add(NO_ENV, role)])).toBe(changed);
    const undo = [set('destroys', null, role), { kind: 'remove-rule', index: 0, role }];
    expect(withChanges(changed, undo)).toBe(FIRST_STARTER);
  }
});

test('a text from Windows, or with no last line ending, is changed alike', () => {
  const onWindows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const text of [onWindows(BY_HAND), BY_HAND.trimEnd()])
    expect(withChanges(text, [add(NO_ENV)])).toBe(withChanges(BY_HAND, [add(NO_ENV)]));
});

test.each([
  ['', ''],
  ['{}', ''],
  ['# Nothing yet.', '# Nothing yet.'],
  ['safeguards: # none\nroles:\n  ops:\n', '# none'],
  ['{ "version": 1, "safeguards": { "publishes": "allow" } }', '"version": 1'],
  ['---\nrules:\n- { tool: a, verb: look }\n...\n', '\n- { tool: a, verb: look }\n'],
])('%j takes a setting and a rule', (text, kept) => {
  const changed = withChanges(text, [set('publishes', 'card'), add(NO_ENV)]);
  expect(parsePolicyData(changed)).toEqual({
    ...parsePolicyData(text),
    safeguards: { publishes: 'card' },
    effect_rules: [{ deny: 'read', path: '.env' }],
  });
  expect(changed).toContain(kept);
});

test('JSON stays JSON, with its indentation', () => {
  const json = (data) => `${JSON.stringify(data, null, '\t')}\n`;
  expect(withChanges(json({ version: 1 }), [set('destroys', 'card')])).toBe(
    json({ version: 1, safeguards: { destroys: 'card' } }),
  );
});

test('the opening comments stay on top, and an edited rule keeps the comments inside it', () => {
  const text = '# yaml-language-server: $schema=a\neffect_rules:\n  - deny: read # why\n    path: a\n';
  const changed = withChanges(text, [
    set('destroys', 'card'),
    { kind: 'replace-rule', index: 0, rule: NO_ENV },
  ]);
  expect(changed).toBe(
    text.replace('\n', '\nsafeguards:\n  destroys: card\n').replace('path: a', 'path: .env'),
  );
});

test('anchors stay, and a change of one role reaches no other', () => {
  const text = `roles:
  a: &usual # shared
    approval: mandate
  b: *usual
  c:
    <<: *usual
    unattended: deny
`;
  expect(withChanges(text, [add(NO_ENV)])).toContain(text);
  const { roles } = parsePolicyData(text);
  for (const role of ['a', 'b', 'c']) {
    const changed = withChanges(text, [set('destroys', 'deny', role)]);
    const expected = { ...roles, [role]: { ...roles[role], safeguards: { destroys: 'deny' } } };
    expect(parsePolicyData(changed).roles).toEqual(expected);
    expect(changed).toContain('# shared');
    expect(changed.includes('<<: *usual')).toBe(role !== 'a');
  }
  expect(() => withChanges(text, [add(NO_ENV, 'constructor')])).toThrow('There is no role "constructor".');
});

test('an upgrade turns on what is not set, and drops the old globs only if the founder added none', () => {
  const upgrade = (text, dropGlobs) => withChanges(text, [{ kind: 'upgrade', dropGlobs }]);
  const block = `safeguards:\n${SAFEGUARDS.map((kind) => `  ${kind}: card\n`).join('')}\n`;
  const upgraded = FIRST_STARTER.replace(/^rules:/m, `${block}rules:`);
  expect(upgrade(FIRST_STARTER, false)).toBe(upgraded);
  expect(upgrade(FIRST_STARTER, true)).toBe(
    upgraded.replace(/ {2}- name: shell-publishes[^]*delete\*'\n/, ''),
  );
  expect(upgrade(FIRST_STARTER.replace('*fly deploy*', '*bun publish*'), true)).not.toContain('*git push*');
  expect(upgrade(FIRST_STARTER.replace('*fly deploy*', '*make ship*'), true)).toContain('*git push*');
  expect(parsePolicyData(upgrade('safeguards: { destroys: allow }', false)).safeguards).toMatchObject({
    destroys: 'allow',
    publishes: 'card',
  });
});

test.each([
  [NO_ENV, 'Never read .env'],
  [
    { setting: 'deny', topics: ['read', 'change'], outside: 'project' },
    'Never read or change files outside the project',
  ],
  [{ setting: 'card', topics: ['request'], method: ['post'] }, 'Ask before sending any POST request'],
  [{ setting: 'card', topics: ['run'], program: ['npm i', 'pip'] }, 'Ask before running npm i or pip'],
  [
    { setting: 'allow', topics: ['publishes'], host: ['a.test'] },
    'Always allow publishing or acting elsewhere (any request to a.test)',
  ],
  [
    { setting: 'allow', topics: ['publishes'], only: 'git push origin/main', in: '~/shop' },
    'Always allow “git push origin/main” when working in ~/shop',
  ],
  [
    { setting: 'deny', topics: ['delete'], path: ['~/a[*]'], in: '~' },
    'Never delete ~/a* when working in no project',
  ],
])('a rule in words: %j', (rule, sentence) => expect(describeRule(rule)).toBe(sentence));
