import { expect, test } from 'vitest';
import { exportLines } from './export.ts';
import { readArcadeReceipt } from './import.ts';
import type { Receipt } from '../../protocol/receipt.ts';

const RECEIPT = { v: 1, id: 'a', ts: '2026-03-10T08:00:00Z', tool: 'Shop.Pay', decision: 'allowed' } as const;

test.each(['=1+1', 'a;=1+1', 'a; +1', 'a;"-1', 'a;;@x', 'a\t=1', 'a\n=1'])(
  '%j gives no formula, whether the CSV is split on commas, semicolons or tabs',
  async (text) => {
    async function* receipts(): AsyncGenerator<Receipt> {
      yield { ...RECEIPT, work_order: text, reason: text, input: { text } };
    }
    const csv = (await Array.fromAsync(exportLines('csv', receipts(), 'UTC'))).join('\n');
    expect(csv.split(/[,;\t\n]/).filter((cell) => /^[\s"]*[=+\-@]/.test(cell))).toEqual([]);
  },
);

test('an imported field that cannot be read is named, and quoted on the receipt', () => {
  const read = (fields: object) =>
    readArcadeReceipt(JSON.stringify({ ...RECEIPT, reason: 'Fine.', ...fields }));
  expect(read({ amount: 'n/a' })).toMatchObject({
    unread: ['amount'],
    fields: { reason: 'Fine. Its amount, "n/a", could not be read on import.' },
  });
  expect(read({ amount: -5, verb: 'send', input: 'x' })?.unread).toEqual(['amount', 'verb', 'input']);
  expect([read({ amount: 0 })?.unread, read({ amount: null })?.unread]).toEqual([[], []]);
});
