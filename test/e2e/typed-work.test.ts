// Typed work is never lost unasked.
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { button, inspect, SHOP, shows } from '../support/screens.ts';

let app: App;
let page: Page;

beforeAll(async () => {
  app = await startApp(SHOP);
  page = await app.open('setup');
});
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

const question = () => page.getByRole('dialog', { name: 'Discard your changes?' });
const noDialog = () => expect.poll(() => page.locator('dialog[open]').count()).toBe(0);
const typedName = () => page.getByLabel('Profile', { exact: true }).inputValue();

async function typeInDialog() {
  page = await app.open('setup');
  await button(page, 'Issue a badge').click();
  await page.keyboard.type('night-shift');
}

test('Escape closes an untouched dialog, and asks about one that was typed in, however often it is pressed', async () => {
  await button(page, 'Issue a badge').click();
  await page.keyboard.press('Escape');
  await noDialog();

  await typeInDialog();
  for (const keep of ['Escape', 'Escape', 'Enter']) {
    await page.keyboard.press('Escape');
    await question().waitFor();
    await page.keyboard.press(keep);
    await question().waitFor({ state: 'detached' });
  }
  expect(await typedName()).toBe('night-shift');
  await button(page, 'Cancel').click();
  await inspect(page, 'discard-question');
  await button(question(), 'Discard changes').click();
  await noDialog();
});

test('a move to another screen, as from a notification, waits for an answer', async () => {
  const goToCards = () => page.evaluate(() => window.countersign.desktop('openWindow', { screen: 'cards' }));
  await typeInDialog();
  await goToCards();
  await button(question(), 'Keep editing').click();
  await page.waitForURL(/#setup/);
  expect(await typedName()).toBe('night-shift');
  await goToCards();
  await button(question(), 'Discard changes').click();
  await shows(page, 'Nothing needs your signature');
  await noDialog();
});

test('closing the window waits for an answer', async () => {
  const closeWindow = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await typeInDialog();
  // Electron shows no dialog of its own for `beforeunload`, so Playwright must not try to answer one.
  page.on('dialog', () => undefined);
  await closeWindow();
  await button(question(), 'Keep editing').click();
  expect(await typedName()).toBe('night-shift');
  await closeWindow();
  await question().waitFor();
  await Promise.all([
    page.waitForEvent('close'),
    button(question(), 'Discard changes').dispatchEvent('click'),
  ]);
});

test('a double click acts once', async () => {
  page = await app.open('policy');
  await button(page, 'Pause the role finance').dblclick({ delay: 150 });
  await button(page, 'Resume the role finance').first().waitFor();
  expect((await app.invoke('status')).roles).toContainEqual(
    expect.objectContaining({ name: 'finance', paused: true }),
  );
});
