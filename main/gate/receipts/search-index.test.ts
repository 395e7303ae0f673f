import * as fc from 'fast-check';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addOldReceipts } from '../../../test/support/damage.ts';
import { startService } from '../../../test/support/service.ts';
import { matchesFilter, type ReceiptFilter } from '../../protocol/receipt-filter.ts';
import { filesIn } from '../../system/paths.ts';

const RARE = [
  { input: { text: 'Zebra ΟΔΟΣ İstanbul straße 🦓🦓 日本語の文' } },
  { input: { text: 'say "quoted\\words"\ttabbed' } },
  { input: { path: '/home/ann/Notes/plan.md' }, home: '/home/ann' },
  { input: { sum: 1200.5 }, amount_exact: '1200.5', currency: 'USD' },
  { profile: 'night', job: { id: 'a1b2c3', name: 'Nightly triage' }, code: 'off_mandate' },
];

/** Each rare receipt is in a block of its own. */
async function start() {
  const app = await startService();
  const add = (fields: object, id: string) =>
    app.core.receipts.adopt(
      { call_id: id, profile: 'default', tool: 'Shop.List', decision: 'allowed', ...fields },
      Date.now(),
    );
  const rare = app.core.store.transaction(() =>
    RARE.map((fields, index) => {
      const receipt = add(fields, `call-${index}`);
      for (let each = 0; each < 1100; each++) add({}, `call-${index}-${each}`);
      return receipt;
    }),
  );
  const found = async (filter: ReceiptFilter, from = {}) =>
    (await app.core.receipts.page(filter, { limit: 10_000, ...from })).receipts.map(({ id }) => id);
  return { app, add, rare, found, file: `${filesIn(app.home).store}.search` };
}

test('a search finds what reading every receipt finds, in both directions', async () => {
  const { app, found, file } = await start();
  const { receipts } = await app.core.receipts.page({}, { limit: 10_000 });
  const texts = [
    ...RARE.flatMap(({ input = {} }) => Object.values(input).map(String)),
    '$1,200.50',
    '~/notes',
  ];
  const piece = fc
    .tuple(fc.constantFrom(...texts), fc.nat(30), fc.integer({ min: 3, max: 12 }), fc.boolean())
    .map(([text, from, length, isUpper]) => {
      const part = [...text]
        .slice(from % (text.length - 2))
        .slice(0, length)
        .join('');
      return { text: isUpper ? part.toUpperCase() : part };
    });
  const examples = [...texts.map((text) => ({ text })), { job: 'a1b2c3' }, { code: 'off_mandate' }];
  for (const filter of examples) expect(await found(filter), JSON.stringify(filter)).toHaveLength(1);
  await fc.assert(
    fc.asyncProperty(piece, async (filter) => {
      const expected = receipts.filter((receipt) => matchesFilter(receipt, filter)).map(({ id }) => id);
      expect(await found(filter)).toEqual(expected);
      expect(await found(filter, { after: 0 })).toEqual(expected.reverse());
    }),
    { seed: 15, numRuns: 60 },
  );
  expect(fs.statSync(file).size).toBeGreaterThan(0);
});

test('it skips the blocks that lack a word', async () => {
  const { app } = await start();
  const skip = await app.core.receipts.index.skipperFor(['zebra']);
  expect([skip!(5000, -1), skip!(1500, 1), skip!(7, 1)]).toEqual([1023, 5120, 7]);
});

test('a word that is added to an old receipt is found, also after a restart', async () => {
  const { app, rare, found } = await start();
  expect(await found({ text: 'giraffe' })).toEqual([]);
  app.core.receipts.amend(rare[1]!, { reason: 'A giraffe.' });
  expect(await found({ text: 'giraffe' })).toEqual([rare[1]!.id]);
  app.core.receipts.amend(rare[2]!, { reason: 'An okapi.' });
  await app.restart();
  expect(await found({ text: 'okapi' })).toEqual([rare[2]!.id]);
});

test.each([
  ['deleted', (file) => fs.rmSync(file)],
  ['cut short', (file) => fs.truncateSync(file, 200)],
  ['zeroed after its header', (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0, 128))],
  ['overwritten', (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0xff))],
])('an index that was %s loses no receipt', async (_, damage) => {
  const { app, rare, found, file } = await start();
  await found({ text: 'zebra' });
  await app.restart(() => damage(file));
  addOldReceipts(app.core, 1100);
  expect(await found({ text: 'zebra' })).toEqual([rare[0]!.id]);
});

test('after an erasure the index cannot confirm a guess at what was erased', async () => {
  const { app, rare, found } = await start();
  await found({ text: 'zebra' });
  await app.invoke('receipts.erase', { ids: [rare[0]!.id] });
  const skip = await app.core.receipts.index.skipperFor(['zebra']);
  expect(skip!(7, 1)).toBe(5120);
});
