// A founder who comes from Arcade for Hermes, and keeps books.
import Database from 'better-sqlite3';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { filesIn } from '../../main/system/paths.ts';
import { type App, startApp } from '../support/desktop.ts';
import { button, inspect, SHOP_POLICY, shows } from '../support/screens.ts';

const REFUND = {
  v: 1,
  id: 'a1',
  ts: '2026-03-10T08:00:00Z',
  role: 'finance',
  tool: 'Stripe.CreateRefund',
  verb: 'ship',
};
const LEFTOVERS = {
  'arcade/policy.yaml': SHOP_POLICY,
  'plugin-data/arcade-for-hermes/receipts.jsonl': `${JSON.stringify({ ...REFUND, amount: 38, decision: 'approved', outcome: 'ok' })}\n{"cut`,
  'plugin-data/arcade-for-hermes/halt.json': '{"reason": "stocktaking"}',
};

let app: App;

beforeAll(async () => {
  app = await startApp({ policy: 'version: 1\n', profiles: ['finance'] });
  for (const [name, text] of Object.entries(LEFTOVERS)) {
    const path = join(app.env.HERMES_HOME, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
});
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

test("Setup imports the plugin's policy, receipts and halt", async () => {
  const page = await app.open('setup', 'import');
  await button(page, 'Review policy').click();
  await button(page, 'Put it in force').click();
  await button(page, 'Import receipts').click();
  await shows(page, '1 receipt imported');
  await shows(page, 'Not receipts, and skipped: 1 line (2).');
  await button(page, 'Halt here too').click();
  await shows(page, 'Halted here too');
  await inspect(page, 'setup-import');
  expect(await app.invoke('status')).toMatchObject({
    halt: { reason: 'stocktaking' },
    roles: [{ name: 'support' }, { name: 'finance' }],
  });
  await app.invoke('resume');
});

test('a card for money becomes a grant for its work order, with a cap', async () => {
  const refund = (amount: number) =>
    app.call('finance', 'Stripe.CreateRefund', { amount }, { work_order: 'recall' });
  const first = await refund(1000);
  const page = await app.open('cards');
  await button(page, 'Ask less…').click();
  await page.getByLabel('This work order').check();
  await page.getByLabel('Cap, in USD').fill('15');
  await inspect(page, 'grant-with-cap');
  await button(page, 'Approve and grant').click();
  expect((await first.settled).state).toBe('approved');
  await expect.poll(() => app.invoke('grants.list')).toHaveLength(1);
  const [covered, overCap] = [await refund(1000), await refund(1000)];
  expect([covered.state, overCap.state]).toEqual(['allowed', 'waiting']);
  await app.agent('finance').withdraw(overCap.call_id);
});

test('the card for an edit on disk says what it would have changed', async () => {
  appendFileSync(filesIn(app.home).policy, '    approval: mandate\n');
  await expect.poll(() => app.invoke('cards.list')).toMatchObject([{ kind: 'request' }]);
  const page = await app.open('cards', (await app.invoke('cards.list'))[0].id);
  await shows(page, /It loosens 3 of them/);
  await inspect(page, 'card-policy-edit');
});

test('a month goes to CSV, and Verify finds an edit, with the real keychain', async () => {
  const path = join(app.desktop.folder, 'march.csv');
  await app.electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
  const page = await app.open('receipts');
  await button(page, 'Export…').click();
  await page.getByLabel('First day').fill('2026-03-01');
  await page.getByLabel('Last day').fill('2026-03-31');
  await button(page, 'Choose a file…').click();
  await shows(page, '1 receipt written');
  expect(readFileSync(path, 'utf8')).toMatch(/,total,+38,USD/);
  await page.keyboard.press('Escape');

  expect(await app.cli('audit', '--verify')).toMatch(/[1-9]\d* events are sealed by the keychain/);
  const database = new Database(filesIn(app.home).store);
  database.exec(`UPDATE events SET body = replace(body, '"amount":38', '"amount":3')`);
  database.close();
  await button(page, 'Verify').click();
  await shows(page, /was changed after it was written/);
  await inspect(page, 'receipts-broken');
});
