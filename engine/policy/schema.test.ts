import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { policyJsonSchema } from './schema.ts';

const published = JSON.parse(readFileSync('policies/policy.schema.json', 'utf8'));

test('the published schema is what `countersign policy schema` prints', () => {
  expect(published).toEqual(policyJsonSchema());
});

test('it takes the starter policy, and refuses a wrong key or verb', () => {
  const accepts = (value: unknown) => z.fromJSONSchema(published).safeParse(value).success;
  expect(accepts(parse(readFileSync('policies/starter.yaml', 'utf8')))).toBe(true);
  expect([
    accepts({ roles: { a: { limit: {} } } }),
    accepts({ rules: [{ tool: 'A.B', verb: 'send' }] }),
  ]).toEqual([false, false]);
});
