import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, splitCommandLine } from './command-line.ts';

test('a written line splits back into its words', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      expect(splitCommandLine(commandLine(words))).toEqual(words);
    }),
  );
});

test('lines as people type them', () => {
  expect(splitCommandLine(String.raw`npx  "C:\My Files" a\ b`)).toEqual([
    'npx',
    String.raw`C:\My Files`,
    'a b',
  ]);
  expect(splitCommandLine('npx "open')).toBeUndefined();
});
