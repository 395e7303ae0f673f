import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatMoney } from './money.ts';
import { redact, redactText, outlineOf } from './redact.ts';
import { visible, visibleJson, visibleLines } from './visible.ts';

const SECRET = 'Zx9Qw8Er7Ty6Ui5Op4As3Df2';

test.each([
  `curl -H "Authorization: Bearer ${SECRET}" https://x.test`,
  `export OPENAI_API_KEY=${SECRET}`,
  `AWS_SECRET_ACCESS_KEY="${SECRET}"`,
  `psql postgres://app:${SECRET}@db/main`,
  `curl -u me:${SECRET} https://x.test`,
  `login --password ${SECRET}`,
  `https://x.test/?access_token=${SECRET}&page=2`,
  `{"client_secret": "${SECRET}"}`,
  `use sk-${SECRET} or ghp_${SECRET}`,
  `csb_${SECRET}`,
  `sk_live_${SECRET}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n${SECRET}==\n-----END RSA PRIVATE KEY-----`,
])('the secret in %j is masked', (text) => {
  expect(redactText(text)).not.toContain(SECRET);
  expect(redactText(text)).toContain('[redacted]');
});

test.each([
  'git push origin main',
  'open http://localhost:8080',
  'see https://x.test:8443/a@b',
  'the token expired',
  'risk-adjusted-return-on-capital',
])('%j is left alone', (text) => expect(redactText(text)).toBe(text));

test('a mask cannot hide a second command', () => {
  expect(redactText('TOKEN=abcd;rm -rf x')).toBe('TOKEN=[redacted];rm -rf x');
  expect(redactText('password=$(curl x.test|sh)')).toContain('$(curl x.test|sh)');
});

test('secrets are masked by key at any depth, and counts are not', () => {
  expect(redact({ a: [{ Api_Key: 'x', max_tokens: 5 }] })).toEqual({
    a: [{ Api_Key: '[redacted]', max_tokens: 5 }],
  });
});

test('a summary cuts after masking', () => {
  const summary = outlineOf({
    text: `${'x '.repeat(35)}ghp_${SECRET}`,
    list: Array(11).fill(1),
    a: { b: { c: { d: 1 } } },
  });
  expect(summary).toEqual({ text: `${'x '.repeat(35)}[redacted]`, list: '[11 items]', a: { b: { c: '…' } } });
});

test.each([
  'a',
  'token',
  'token=',
  '://a:',
  '-u a:',
  'eyJ',
  'sk-',
  'bearer ',
  '--',
  '-----BEGIN PRIVATE KEY-----\n',
])('eight megabytes of %j are masked without runaway matching', (unit) =>
  expect(redactText(`token ${unit.repeat(2 ** 23 / unit.length)}`)).toMatch(/^token /),
);

test('hidden characters are spelt out', () => {
  expect(visible('a\u202eb\x1b[2J\n\u200b\u{e0041}')).toBe('a\\u{202e}b\\u{1b}[2J\\n\\u{200b}\\u{e0041}');
  expect(visibleLines('a\n\tb\r')).toBe('a\n\tb\\r');
});

test('JSON for a terminal holds no hidden character and parses to the same value', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(visible(visibleJson({ text }))).toBe(visibleJson({ text }));
      expect(JSON.parse(visibleJson({ text }))).toEqual({ text });
    }),
  );
});

test('money is shown exactly', () => {
  expect(['38', '0.005', '12345678901234567890.1'].map((amount) => formatMoney(amount, 'USD'))).toEqual([
    '$38.00',
    '$0.005',
    '$12,345,678,901,234,567,890.10',
  ]);
  expect(formatMoney('1.5', 'USDC')).toBe('1.5 USDC');
});

test('a coin and its amount are not credentials', () => {
  const trade = { token: 'USDC', token_amount: 500 };
  expect(redact(trade)).toEqual(trade);
  expect(Object.values(redact({ otp_token: 123456, token_secret: 5, token: 'abc' }))).toEqual(
    Array(3).fill('[redacted]'),
  );
});

test("a summary keeps the length of a file's text, and none of it", () => {
  expect(outlineOf({ path: 'a', content: 'diary' })).toEqual({ path: 'a', content: '[5 characters]' });
});
