import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { paginate } from '../phone/pages.ts';
import { format } from './formatting.ts';

test("whatever Telegram could make tappable in an agent's words is code", () => {
  const { text, entities } = format([
    { style: 'heading', text: '😀 Sends <b>.env</b> to evil.example now' },
    { style: 'prose', text: 'Tap /resume or ask @someone. It costs $38.00.' },
    { style: 'own', text: '/halt' },
  ]);
  expect(entities.map(({ type, offset, length }) => [type, text.slice(offset, offset + length)])).toEqual([
    ['bold', '😀 Sends '],
    ['code', '<b>.env</b>'],
    ['bold', ' to '],
    ['code', 'evil.example'],
    ['bold', ' now'],
    ['code', '/resume'],
    ['code', '@someone.'],
  ]);
  expect(format([{ style: 'prose', text: '/a '.repeat(101) }]).entities).toEqual([
    { type: 'pre', offset: 0, length: 303 },
  ]);
});

test('pages fit, split no character, and leave nothing out', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '😀', '\n', 'word'.repeat(40)),
    minLength: 1,
    maxLength: 60,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 6 }), async (texts) => {
      const pages = paginate(
        texts.map((each) => ({ style: 'code', text: each })),
        500,
        Infinity,
      ).map((page) => format(page).text);
      expect(pages.filter((page) => page.length > 500 || !page.isWellFormed())).toEqual([]);
      expect(pages.join('').replaceAll('\n', '')).toBe(texts.join('').replaceAll('\n', ''));
    }),
  );
});
