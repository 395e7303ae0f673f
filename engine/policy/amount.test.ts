import { expect, test } from 'vitest';
import type { JsonObject } from '../json.ts';
import { parseAmount, readMoney, type MoneyRule } from './amount.ts';

test.each([
  ['$1,200.50', '1200.5'],
  ['1,000', '1000'],
  [' 38 ', '38'],
  ['.5', '0.5'],
  ['5.', '5'],
  [0, '0'],
  [49.99, '49.99'],
])('%j is %s', (given, expected) => expect(parseAmount(given)?.toFixed()).toBe(expected));

test.each([
  '1,5',
  '1.000,50',
  '0,500',
  '1$0',
  '1e3',
  '1_000',
  '١٢',
  '-5',
  '',
  '$',
  'NaN',
  -1,
  true,
  null,
  {},
  Infinity,
])('%j is unreadable', (given) => expect(parseAmount(given)).toBeUndefined());

function read(rule: Partial<MoneyRule>, input: JsonObject) {
  const money = readMoney({ path: 'amount', ...rule }, input);
  return typeof money === 'string' ? money : `${money.amount.toFixed()} ${money.currency}`;
}

test('units and currencies', () => {
  expect(read({ inCents: true }, { amount: 3800 })).toBe('38 USD');
  expect(read({ inCents: true, currency: 'JPY' }, { amount: 3800 })).toBe('3800 JPY');
  expect(read({ inCents: true }, { amount: 3800, currency: 'kwd' })).toBe('38 KWD');
  expect(read({ currency: 'USD' }, { amount: 5, currency: 'gbp' })).toBe('the call is in GBP, not USD');
});

test('reaches into a JSON request body, and refuses what could be read two ways', () => {
  expect(read({}, { request_body: '{"amount": 12}' })).toBe('12 USD');
  expect(read({ path: 'request_body.fee.amount' }, { request_body: '{"fee": {"amount": "7.50"}}' })).toBe(
    '7.5 USD',
  );
  const twoWays: JsonObject[] = [
    { amount: 1, request_body: '{"amount": 9000}' },
    { amount: 1, Amount: 9000 },
    { request_body: '{"amount": 9000, "\\u0061mount": 1}' },
  ];
  for (const input of twoWays) expect(read({}, input)).toMatch(/more than once/);
});
