import { expect, test } from 'vitest';
import { z } from 'zod';
import { checkShape } from './shape.ts';

test.each([
  [z.string().min(1), '', 'key is empty.'],
  [z.string().max(3), 'four', 'key must be at most 3 characters long.'],
  [z.string().regex(/^a$/), 'b', 'key is not written in the form that is needed.'],
  [z.string().regex(/^a$/, 'Write an a'), 'b', 'key: Write an a.'],
  [z.url(), 'b', 'key is not a web address such as https://example.com.'],
  [z.number().positive(), 0, 'key must be more than 0.'],
  [z.number().max(5000), 5001, 'key must be at most 5,000.'],
  [z.int(), 1.5, 'key must be a whole number, but is 1.5.'],
  [z.number(), NaN, 'key must be a number, but is NaN.'],
  [z.array(z.string()).max(1), ['a', 'b'], 'key must have at most 1 item.'],
  [z.string(), undefined, 'key is missing.'],
  [z.enum(['look']), 'lok', 'key cannot be "lok".'],
  [z.union([z.string(), z.number()]), true, 'key is none of the things that can stand here.'],
  [z.record(z.string().min(2), z.string()), { a: '' }, 'key.a must be at least 2 characters long.'],
  [z.string().refine(() => false), 'a', 'key cannot have this value.'],
])('%#: a mistake is worded plainly', (schema, key, message) => {
  expect(checkShape(z.object({ key: schema }), { key }, 'the input')).toMatchObject({
    mistakes: [{ message }],
  });
});
