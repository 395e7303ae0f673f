import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberText, parseExactJson, withPlainNumbers } from './exact-json.ts';

test('any number is written back as it came', async () => {
  const number = fc.stringMatching(/^-?(?:0|[1-9]\d{0,25})(?:\.\d{1,25})?(?:[eE][+-]?\d{1,3})?$/);
  await fc.assert(
    fc.property(number, (digits) => {
      const read = parseExactJson(`{ "a": [ ${digits}, "${digits}" ] }`);
      expect(JSON.stringify(read)).toBe(`{"a":[${digits},"${digits}"]}`);
      expect(read.a.map(numberText)).toEqual([digits, undefined]);
    }),
  );
});

test('ordinary numbers stay numbers, and the others can be made so', () => {
  const read = parseExactJson('{"count": 3, "loss": -12.50}');
  expect(read.count).toBe(3);
  expect(withPlainNumbers(read)).toEqual({ count: 3, loss: -12.5 });
});
