// A founder who finds a password on a receipt.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { filesHolding } from '../support/files-holding.ts';
import { button, inspect, SHOP, shows } from '../support/screens.ts';

const RUN = 'cron_ecc497f6577e_20260310_020000';
const NIGHTLY = {
  origin: 'cron',
  work_order: RUN,
  job: { id: 'ecc497f6577e', name: 'nightly-refunds', run: RUN },
} as const;

let app: App;

beforeAll(async () => {
  app = await startApp(SHOP);
});
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

test('a large amount and a run are shown whole, and the amount is found as shown', async () => {
  await app.call('support', 'Stripe.CreateRefund', { amount: 123456750 }, NIGHTLY);
  await app.call('finance', 'Stripe.CreateRefund', { amount: 3810 }, NIGHTLY);
  await app.call('support', 'terminal', { command: 'mysql -uroot -phunter2 shop' }, NIGHTLY);
  const page = await app.open('receipts');
  await shows(page, 'nightly-refunds');
  await shows(page, 'mysql -uroot -p[redacted] shop');
  await app.call('finance', 'Stripe.CreateRefund', { amount: 123456750 });
  await page.getByLabel('Search receipts').fill('$1,234,567.50');
  await expect.poll(() => page.getByRole('gridcell', { name: '$38.10' }).count()).toBe(0);
  const cell = page.getByRole('gridcell', { name: '$1,234,567.50' }).first();
  expect(await cell.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await page.getByLabel('Search receipts').fill('');
  await shows(page, '$38.10');
  await inspect(page, 'receipts-amounts');
});

test('the window erases an input, offers the other receipts that hold it, and still verifies', async () => {
  for (let n = 0; n < 2; n++)
    await app.call('support', 'terminal', { command: 'unlock-door open-sesame' }, NIGHTLY);
  const [id] = (await app.cli('audit', '--ids')).split(' ');
  const page = await app.open('receipts', id);
  await button(page, 'Erase the input…').click();
  await inspect(page, 'erase-question');
  await button(page, 'Erase it').click();
  await shows(page, '1 other receipt holds the same text');
  await inspect(page, 'erase-done');
  await button(page, 'Erase 1 other receipt too').click();
  await page.getByText('1 other receipt holds').waitFor({ state: 'detached' });
  await button(page, 'Close').click();
  await shows(page, 'You erased it.');
  await button(page, 'Verify').click();
  await shows(page, 'You erased the input of 2 receipts.');
  await inspect(page, 'receipt-erased');
  expect(filesHolding(app.home, 'open-sesame')).toEqual([]);
});

test('the command line asks on a card', async () => {
  await app.call('support', 'terminal', { command: 'unlock-door abracadabra' });
  const [id = ''] = (await app.cli('audit', '--ids')).split(' ');
  const erasing = app.cli('erase', id);
  const card = async () =>
    (await app.invoke('cards.list')).find(({ kind }: { kind: string }) => kind === 'request');
  await expect.poll(card, { timeout: 20_000 }).toBeDefined();
  const page = await app.open('cards', (await card()).id);
  await shows(page, 'This cannot be undone.');
  await inspect(page, 'card-erase');
  await app.invoke('cards.answer', { id: (await card()).id, approve: true });
  expect(await erasing).toContain(`Erased the input of ${id}.`);
  expect(filesHolding(app.home, 'abracadabra')).toEqual([]);
  expect(await app.cli('audit', '--verify')).toMatch(/is whole[^]*You erased the input of 3 receipts/);
});
