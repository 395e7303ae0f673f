import { expect, test } from 'vitest';
import { relayedName } from '../../protocol/relay.ts';
import { safeName } from './safe-name.ts';

test('names are safe, short and distinct', () => {
  const free = () => false;
  expect(safeName('Gmail.SendEmail', free)).toBe('Gmail_SendEmail');
  expect(safeName('a-b', (name) => name === 'a_b')).toMatch(/^a_b_[\da-f]{6}$/);
  const [first, second] = ['1', '2'].map((end) => safeName('x'.repeat(80) + end, free));
  expect(first).toHaveLength(46);
  expect(first).not.toBe(second);
});

test.each([
  ['mcp__countersign__files__write_file', 'files__write_file'],
  ['mcp__countersign-work__jw3_risk', 'jw3_risk'],
  ['mcp__jw3__jw3_risk', undefined],
])('%s relays %s', (tool, relayed) => expect(relayedName(tool)).toBe(relayed));
