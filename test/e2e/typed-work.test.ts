// Typed work is never lost unasked.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { button, editorText, fillEditor, inspect, SHOP, SHOP_POLICY, shows } from '../support/screens.ts';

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
  // The page may be gone before the click is acknowledged.
  await button(question(), 'Discard changes')
    .click()
    .catch(() => undefined);
  await expect.poll(() => page.isClosed()).toBe(true);
});

test('a window that is asked for while the last one is closing opens', async () => {
  const closing = await app.open('cards');
  await app.electron.evaluate(({ app, BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    window.prependListener('closed', () => app.emit('activate'));
    setImmediate(() => window.close());
  });
  await expect.poll(() => closing.isClosed()).toBe(true);
  await shows(await app.mainWindow(), 'Nothing needs your signature');
});

test('a double click acts once', async () => {
  page = await app.open('policy', 'roles');
  await button(page, 'Pause the role finance').dblclick({ delay: 150 });
  await button(page, 'Resume the role finance').first().waitFor();
  expect((await app.invoke('status')).roles).toContainEqual(
    expect.objectContaining({ name: 'finance', paused: true }),
  );
});

const editOnDisk = (text: string) => writeFileSync(join(app.home, 'policy.yaml'), text);

test('"Mend it here" asks before it replaces a draft of the policy', async () => {
  page = await app.open('policy', 'file');
  const editor = page.getByLabel('Policy file');
  const draft = SHOP_POLICY.replace('per_call: 150', 'per_call: 90');
  await fillEditor(editor, draft);
  editOnDisk('roles: [');
  await button(page, 'Mend it here').click();
  await button(question(), 'Keep editing').click();
  expect(await editorText(editor)).toBe(draft);
});

test('a draft cannot undo, unasked, an edit that was accepted after it was begun', async () => {
  editOnDisk(SHOP_POLICY.replace('timezone: UTC', 'timezone: Asia/Tokyo'));
  await button(page, 'Review the edit…').click();
  await button(page, 'Accept the edit').click();
  await shows(page, 'The policy has changed since you began this draft');
  await noDialog();
  expect(await button(page, 'Review and save…').isDisabled()).toBe(true);
  await inspect(page, 'policy-outdated');
  await button(page, 'See what changed…').click();
  await inspect(page, 'policy-catch-up');
  await button(page, 'Add it to my draft').click();
  await button(page, 'Review and save…').click();
  await button(page, 'Save the policy').click();
  await noDialog();
  expect((await app.invoke('policy.show')).text).toMatch(/Asia\/Tokyo[^]*per_call: 90/);
});

test("a company's edited spec outlives its screen and the app", async () => {
  page = await app.open('company', 'plan/coo');
  await button(page, 'Edit the spec').click();
  const spec = () => page.getByLabel('Company spec');
  const original = await editorText(spec());
  await fillEditor(spec(), original.replace(/^name: .*/m, 'name: My Office'));
  await button(page, 'Back').click();
  await app.restart();
  page = await app.open('company', 'plan/coo');
  await page.getByRole('heading', { name: 'My Office' }).waitFor();
  await inspect(page, 'company-spec-draft');
  await button(page, 'Revert').click();
  await button(page.getByRole('dialog'), 'Revert').click();
  await expect.poll(() => editorText(spec())).toBe(original);
});
