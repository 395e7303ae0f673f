import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileGlob } from './glob.ts';

test.each([
  ['a*c', 'a/b.\nc', true],
  ['a?c', 'a😀c', true],
  ['a*', 'ba', false],
  ['*a', 'ab', false],
  ['[a-c]x', 'bx', true],
  ['[!a]x', 'ax', false],
  ['[^a]', '^', true],
  ['[^a]', 'b', false],
  ['[]]', ']', true],
  ['[!]]', 'a', true],
  ['[a-]', '-', true],
  ['[z-a]', 'm', false],
  ['a[', 'a[', true],
  ['{a,b}*', 'a', false],
  ['\\*', '\\x', true],
  ['ab*ba', 'aba', false],
])('%j on %j is %s, as in fnmatch', (pattern, text, expected) => {
  expect(compileGlob(pattern)(text)).toBe(expected);
});

test('agrees with a backtracking matcher', async () => {
  const from = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  await fc.assert(
    fc.property(from('ab*?'), from('ab'), (pattern, text) => {
      const reference = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`);
      expect(compileGlob(pattern)(text)).toBe(reference.test(text));
    }),
    { numRuns: 2000 },
  );
});

test('a pattern that would make a backtracking matcher run for years is answered', () => {
  expect(compileGlob(`${'*a'.repeat(200)}b`)('a'.repeat(200_000))).toBe(false);
});
