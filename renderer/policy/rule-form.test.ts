import { expect, test, vi } from 'vitest';

vi.mock('../ui/index.ts', () => ({}));
const { blankFields, fieldsOf, fieldToBlame, mistakesIn, ruleOf } = await import('./rule-form.ts');

const never = (conditions: object, topics = ['read']) => ({ setting: 'deny', topics, ...conditions });

test.each([
  [true, never({ path: ['.env', '*.pem'], name: 'secrets' })],
  [true, never({ outside: 'project' }, ['read', 'change'])],
  [true, never({ inside: '~/Documents', in: '~' }, ['delete'])],
  [true, never({ method: ['PUT', 'post'], host: ['stripe.com'] }, ['request'])],
  [true, { setting: 'allow', topics: ['run'], program: ['git push'], in: '/srv', keep_safeguards: true }],
  [false, never({ path: ['a, b.txt'] })],
  [false, never({ path: ['*.md'], outside: 'project' })],
  [false, never({})],
  [false, never({ path: ['x'] }, ['read', 'delete'])],
  [false, { setting: 'allow', topics: ['publishes'], only: 'git push origin/main' }],
])('a rule comes out of the form as it went in (the form shows it whole: %s): %j', (isWhole, rule) => {
  const fields = fieldsOf({ rule, role: 'ops' });
  expect(ruleOf(fields)).toEqual({ rule, role: 'ops' });
  expect([!fields.kept, mistakesIn(fields)]).toEqual([isWhole, {}]);
});

test('what was typed for another kind of rule is left out', () => {
  const fields = {
    ...blankFields(),
    operation: 'run',
    program: ' docker , ',
    path: '.env',
    keepsSafeguards: true,
  };
  expect(ruleOf(fields).rule).toEqual(never({ program: ['docker'] }, ['run']));
});

test.each([
  [{ path: ' , ' }, ['path']],
  [{ files: 'outside-folder' }, ['folder']],
  [{ operation: 'request' }, []],
  [{ operation: 'run', where: 'project', project: ' ' }, ['program', 'project']],
  [{ path: '*.{pem,key}' }, ['path']],
  [{ path: '.env, "Smith, J.pdf"' }, ['path']],
  [{ path: `"My Files", Bob's, 'a b'` }, []],
])('%j has a mistake in %j', (changed, wrong) => {
  expect(Object.keys(mistakesIn({ ...blankFields(), ...changed }))).toEqual(wrong);
});

test('the quotes around a pasted path are not part of it', () => {
  const fields = { ...blankFields(), path: `"~/My Files", Bob's`, where: 'project', project: "'~/a b'" };
  expect(ruleOf(fields).rule).toEqual(never({ path: ['~/My Files', "Bob's"], in: '~/a b' }));
});

test('a refusal is shown beside the field that it quotes', () => {
  const fields = { ...blankFields(), path: '$X', where: 'project', project: 'shop' };
  expect(fieldToBlame(fields, '"shop" is not a whole path.')).toBe('project');
  expect(fieldToBlame(fields, '"$X" starts with a variable.')).toBe('path');
});
