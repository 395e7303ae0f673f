// One founder's first day: Setup, then Policy, then Receipts.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { button, fillEditor, inspect, SHOP_POLICY, shortcut, shows } from '../support/screens.ts';

let app: App;
let page: Page;

beforeAll(async () => {
  app = await startApp({ args: [], env: { TZ: 'Europe/Lisbon' } });
  page = await app.mainWindow();
});
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

const dialog = () => page.getByRole('dialog');
const inForce = async () => (await app.invoke('policy.show')).text;

async function takeBadge(profile: string) {
  app.badges[profile] = await dialog().getByText(/^csb_/).innerText();
  await page.keyboard.press('Escape');
}

async function issueBadge(profile: string) {
  await button(page, 'Issue a badge').click();
  await page.keyboard.type(profile);
  await page.keyboard.press('Enter');
  await takeBadge(profile);
}

test('Setup leads from an empty folder to a first receipt, with no account', async () => {
  await shows(page, 'Your agents ask. You sign.');
  await inspect(page, 'setup-first-run');
  expect(await page.getByRole('checkbox', { name: 'Start at login' }).isChecked()).toBe(true);

  await button(page, 'Use the starter policy…').click();
  await shows(dialog(), 'timezone: Europe/Lisbon');
  await button(dialog(), 'Put it in force').click();
  await issueBadge('support');
  expect((await app.call('support', 'terminal', { command: 'ls' })).state).toBe('allowed');
  await button(page, 'support called terminal').waitFor();
  await shows(page, /These can run without a card/);

  await page.getByRole('combobox', { name: 'A card waits for' }).selectOption('10 minutes');
  await expect.poll(async () => (await app.invoke('settings.get')).card_seconds).toBe(600);
  await page.getByRole('combobox', { name: 'Keep looks and drafts for' }).selectOption('90 days');
  await expect.poll(async () => (await app.invoke('settings.get')).retention_days).toBe(90);
  await button(page, 'Change').click();
  await page.keyboard.press('Control+Alt+k');
  await shows(page, 'Ctrl+Alt+K');
  await button(page, 'Send a test').click();
  await expect.poll(async () => (await app.notifications()).length).toBeGreaterThan(0);
  await inspect(page, 'setup-preferences');

  await button(page, 'Finish setup').click();
  await shows(page, 'Nothing needs your signature');
  expect(await app.invoke('settings.get')).toMatchObject({
    setup_done: true,
    halt_shortcut: 'Control+Alt+K',
  });
});

test('a badge is rotated, placed on another machine and revoked', async () => {
  await shortcut(page, 'Control+,');
  await issueBadge('finance');
  await issueBadge('server');
  const status = async (token: string) =>
    (await fetch(`${app.url}/v1/hello`, { headers: { Authorization: `Bearer ${token}` } })).status;
  const old = app.badges.server;

  await button(page, 'Rotate the badge of server').click();
  await button(dialog(), 'Rotate').click();
  await takeBadge('server');
  expect([await status(old), await status(app.badges.server)]).toEqual([401, 200]);
  await page.getByLabel('server is on another machine').click();
  await expect
    .poll(() => app.invoke('badges.list'))
    .toContainEqual(expect.objectContaining({ profile: 'server', remote: true }));
  await inspect(page, 'setup-badges');
  await button(page, 'Revoke the badge of server').click();
  await button(dialog(), 'Revoke').click();
  await expect.poll(() => status(app.badges.server)).toBe(401);
});

test('the editor points at a mistake, keeps a draft, and shows what a change would do before it is saved', async () => {
  await app.call('support', 'write_file', { path: '/srv/site/index.html', content: 'Hello' });
  await shortcut(page, 'Control+5');
  await page.getByLabel('YAML', { exact: true }).click();
  const editor = page.getByLabel('Policy file');
  await fillEditor(editor, SHOP_POLICY.replace('limits:', 'limit:'));
  await button(page, 'Line 16').click();
  await shows(page, /"limits"/);
  await inspect(page, 'policy-mistake');

  await fillEditor(editor, SHOP_POLICY);
  await page.reload();
  await shows(page, 'not in force');
  await shortcut(page, 'Control+s');
  await shows(dialog(), 'It would have changed 1 of the last 2 calls.');
  await inspect(page, 'policy-review');
  expect(await inForce()).toContain('The starter policy');
  await button(dialog(), 'Save the policy').click();
  await expect.poll(inForce).toBe(SHOP_POLICY);
});

test('an edit on disk waits to be accepted or discarded', async () => {
  const file = join(app.home, 'policy.yaml');
  await page.getByLabel('Roles and limits').click();
  writeFileSync(file, SHOP_POLICY.replace('per_day: 400', 'per_day: 40000'));
  await button(page, 'Discard').waitFor();
  await inspect(page, 'policy-roles');
  await button(page, 'Discard').click();
  await button(dialog(), 'Discard').click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe(SHOP_POLICY);
  await button(page, 'Discard').first().waitFor({ state: 'detached' });

  writeFileSync(file, SHOP_POLICY.replace('per_day: 400', 'per_day: 500'));
  await button(page, 'Review the edit…').click();
  await shows(dialog().locator('.diff-added'), 'per_day: 500');
  expect(await inForce()).toBe(SHOP_POLICY);
  await button(dialog(), 'Accept the edit').click();
  await shows(page, '$0.00 of $500.00');
});

test('one role is paused and resumed, and Halt stops everyone', async () => {
  const draft = async () => (await app.call('support', 'Gmail.WriteDraftEmail', { subject: 'Hello' })).code;
  await button(page, 'Pause the role support').click();
  await shows(page, 'The role support is paused.');
  expect(await draft()).toBe('paused');
  await button(page, 'Halt all agents').dblclick();
  await shows(page, 'All agents are halted.');
  await inspect(page, 'halted');
  await button(page, 'Resume support').click();
  expect(await draft()).toBe('halted');
  await button(page, 'Resume').click();
  await expect.poll(draft).toBe(null);

  await shortcut(page, '?');
  await shows(dialog(), 'Halt from any app');
  await inspect(page, 'shortcuts');
  await page.keyboard.press('Escape');
});

test('Receipts pages, searches, filters by work order, exports and verifies', async () => {
  await app.call('finance', 'Gmail.SendEmail', { to: 'oldest@example.com' }, { work_order: 'refund-run' });
  for (let page = 0; page < 230; page++)
    await app.call('support', 'Gmail.ListEmails', { page }, { work_order: 'inbox' });
  const refund = await app.call(
    'finance',
    'Stripe.CreateRefund',
    { charge: 'ch_1', amount: 3800 },
    { work_order: 'refund-run' },
  );
  await app.press('Approve');
  await refund.settled;

  await shortcut(page, 'Control+4');
  const grid = page.getByRole('grid', { name: 'Receipts' });
  const rowCount = async () => Number(await grid.getAttribute('aria-rowcount')) - 1;
  await shows(grid, '$38.00');
  await inspect(page, 'receipts');
  await grid.focus();
  await page.keyboard.press('ArrowDown');
  await shows(page, 'You approved it on a notification');
  await inspect(page, 'receipt-detail');
  await expect.poll(() => page.keyboard.press('End').then(rowCount)).toBeGreaterThan(232);
  expect(await grid.getByRole('row').count()).toBeLessThan(50);

  await shortcut(page, '/');
  await page.keyboard.type('OLDEST@example');
  await expect.poll(rowCount).toBe(1);
  await grid.getByText('Gmail.SendEmail').click();
  await button(page, 'refund-run').click();
  await expect.poll(rowCount).toBe(2);
  const path = join(app.desktop.folder, 'refund-run.jsonl');
  await app.electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
  await button(page, 'Export…').click();
  await dialog().getByLabel('JSON Lines').check();
  await inspect(page, 'receipts-export');
  await button(dialog(), 'Choose a file…').click();
  await shows(dialog(), '2 receipts written');
  const exported = readFileSync(path, 'utf8').trim().split('\n');
  expect(exported.map((line) => JSON.parse(line).tool)).toEqual(['Gmail.SendEmail', 'Stripe.CreateRefund']);
  await page.keyboard.press('Escape');

  await page.getByLabel('Decision', { exact: true }).selectOption('Expired');
  await button(page, 'Clear the filters').click();

  await button(page, 'Verify').click();
  await shows(page, /The chain is whole: \d+ events/);
});
