import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, splitWords } from './words.ts';

test.each(['shell', 'typed'] as const)(
  'a written line splits back into its words, read as %s',
  async (syntax) => {
    await fc.assert(
      fc.property(fc.array(fc.string()), (words) => {
        expect(splitWords(commandLine(words), syntax)).toEqual(words);
      }),
    );
  },
);

test('lines as a shell reads them', () => {
  expect(splitWords(String.raw` a\b "c \"d\" \e" 'f'\''g' "" `)).toEqual(['ab', 'c "d" \\e', "f'g", '']);
  for (const line of ["it's", 'a "b', 'a\\']) expect(splitWords(line), line).toBeUndefined();
});

test('lines as people type them', () => {
  expect(splitWords(String.raw`npx  "C:\My Files" a\ b 'c'\''d'`, 'typed')).toEqual([
    'npx',
    String.raw`C:\My Files`,
    'a b',
    "c'd",
  ]);
  expect(splitWords('npx "open', 'typed')).toBeUndefined();
});

test('in a chat, quotes group only whole words', () => {
  expect(splitWords("halt it's late", 'chat')).toEqual(['halt', "it's", 'late']);
  expect(splitWords(`halt "it's late" 'tis "a b"c`, 'chat')).toEqual([
    'halt',
    "it's late",
    "'tis",
    '"a',
    'b"c',
  ]);
});
