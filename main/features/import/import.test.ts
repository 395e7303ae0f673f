import { expect, test } from 'vitest';
import { fakeClock } from '../../../test/support/clock.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP } from '../../../test/support/shop.ts';
import { readArcadeReceipt } from './receipt-line.ts';

const RECEIPT = { v: 1, id: 'a', ts: '2026-03-10T08:00:00Z', tool: 'Shop.Pay', decision: 'allowed' } as const;

test("Arcade for Hermes's policy, receipts and halt come over, once, and today's spend with them", async () => {
  const paid = {
    v: 1,
    profile: 'auto',
    role: 'auto',
    tool: 'Shop.Pay',
    verb: 'ship',
    decision: 'allowed',
    outcome: 'ok',
    via: null,
  };
  const lines = [
    { ...paid, id: 'a1', ts: '2026-03-10T08:00:00+00:00', amount: 55, input: { note: 'password=hunter22' } },
    { ...paid, id: 'a2', ts: Date.parse('2026-03-09T08:00:00Z') / 1000, amount: 60 },
    { ...paid, id: 'a3', ts: '2026-03-10T09:00:00', amount: 60, outcome: 'error' },
  ];
  const hermes = scratch({
    'arcade/policy.yaml': JSON.stringify({ ...SHOP, catalog: 'verbs.json' }),
    'arcade/verbs.json': '{"verbs": {"Mail.List": "look"}}',
    'plugin-data/arcade-for-hermes/receipts.jsonl': `${lines.map((line) => JSON.stringify(line)).join('\r\n')}\n{"cut off`,
    'plugin-data/arcade-for-hermes/halt.json': '{"reason": "dinner"}',
  });
  const app = await startService({ profiles: ['auto'], env: { HERMES_HOME: hermes }, clock: fakeClock() });
  const found = await app.invoke('import.find', {});
  const [policy, receipts] = [{ path: found.policies[0]! }, { path: found.receipts[0]! }];
  await app.invoke('import.policy', {
    ...policy,
    text: (await app.invoke('import.previewPolicy', policy)).text,
  });
  expect(await app.invoke('import.receipts', receipts)).toEqual({
    imported: 3,
    known: 0,
    unreadableLines: [4],
  });
  expect(await app.invoke('import.receipts', receipts)).toMatchObject({ imported: 0, known: 3 });
  await app.restart();

  expect((await app.receipts()).at(-1)).toMatchObject({
    ts: '2026-03-10T08:00:00Z',
    input: { note: 'password=[redacted]' },
  });
  const code = async (tool: string, input = {}) => (await app.agent().call(tool, input)).code;
  expect([
    await code('Mail.List'),
    await code('Shop.Pay', { amount: 46 }),
    await code('Shop.Pay', { amount: 45 }),
  ]).toEqual([null, 'per_day', null]);
  await app.invoke('import.halt', found.halts[0]!);
  expect((await app.invoke('status', {})).halt?.reason).toBe('dinner');
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});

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
