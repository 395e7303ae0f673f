import { createPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from './diff-lines.ts';

const line = fc.constantFrom('a', 'b', '', '-- comment', '++ more', '@@ -1 +1 @@', '====', 'Index: x', ' c');

test('every changed line is shown under its own number, whatever it looks like', async () => {
  await fc.assert(
    fc.property(fc.array(line), fc.array(line), (before, after) => {
      const text = (lines) => lines.map((each) => `${each}\n`).join('');
      const shown = diffLines(createPatch('file', text(before), text(after), '', '', { context: 100 }));
      fc.pre(text(before) !== text(after));
      const side = (kind) =>
        shown.filter((each) => each.kind === kind || each.kind === 'same').map((each) => each.text);
      expect(side('removed')).toEqual(before);
      expect(side('added')).toEqual(after);
      for (const each of shown.filter(({ kind }) => kind === 'added'))
        expect(after[each.number - 1]).toBe(each.text);
    }),
  );
});

test('text without hunks is read by its first characters', () => {
  expect(diffLines('*** Update File: a\n-old\n+new\n')).toEqual([
    { kind: 'same', text: '*** Update File: a' },
    { kind: 'removed', text: 'old' },
    { kind: 'added', text: 'new' },
  ]);
});
