// The YAML editor, and how the window keeps its data.
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { button, editorText, fillEditor, inspect, SHOP, SHOP_POLICY, shows } from '../support/screens.ts';

let app: App;
let page: Page;
const editor = () => page.getByLabel('Policy file');

beforeAll(async () => {
  app = await startApp(SHOP);
  page = await app.open('policy', 'file');
});
afterAll(() => app?.close());
// A style that the content security policy refused would be among these.
afterEach(() => expect(app.pageErrors).toEqual([]));

test('it takes the keys that are shortcuts elsewhere, undoes them, and lets Tab leave', async () => {
  await editor().press('Control+End');
  await page.keyboard.type('# ?/');
  expect(await editorText(editor())).toBe(`${SHOP_POLICY}# ?/`);
  await shows(page, 'not in force');
  await page.keyboard.press('Tab');
  expect(await button(page, 'Revert').evaluate((each) => each === document.activeElement)).toBe(true);
  // On a busy machine each of the four keys can be a step of its own.
  for (let step = 0; step < 4; step++) await editor().press('Control+z');
  await page.getByText('in force', { exact: true }).waitFor();
});

test('it marks a mistake on its line, spells out hidden characters, and searches', async () => {
  const text = SHOP_POLICY.replace('limits:', 'limit:').replace('small', 'sm\u202eall\u{e0041}');
  await fillEditor(editor(), text);
  await expect
    .poll(async () => (await page.locator('.cm-lintRange-error').allInnerTexts()).join(''))
    .toBe('limit: { per_call: 150, per_day: 400 }');
  await shows(editor(), '# A sm\\u{202e}all\\u{e0041} shop.');
  expect(await editorText(editor())).toBe(text);
  await page.keyboard.press('Control+f');
  await page.keyboard.type('Stripe.');
  await page.locator('.cm-searchMatch').waitFor();
  await page.locator('.cm-lintRange-error').first().hover();
  await shows(page.locator('.cm-tooltip'), /"limits"/);
  await inspect(page, 'editor-search');
  await page.keyboard.press('Escape');
  await button(page, 'Revert').click();
  await button(page.getByRole('dialog'), 'Revert').click();
});

test('when it is empty, a click anywhere in it is enough to start typing', async () => {
  await editor().press('Control+a');
  await page.keyboard.press('Backspace');
  await shows(page, 'not in force');
  await button(page, 'Revert').focus();
  await inspect(page, 'editor-empty');
  await page.locator('.yaml-editor').click();
  await page.keyboard.type('# Hello');
  expect(await editorText(editor())).toBe('# Hello');
  await button(page, 'Revert').click();
  await button(page.getByRole('dialog'), 'Revert').click();
});

test('a policy with CRLF line ends is not changed by being shown', async () => {
  const text = SHOP_POLICY.replace('A small', 'A tiny').replaceAll('\n', '\r\n');
  await app.invoke('policy.save', { text });
  await shows(editor(), 'A tiny shop.');
  await page.getByText('in force', { exact: true }).waitFor();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test('in a dialog it has the focus, and Escape closes its search before the dialog', async () => {
  page = await app.open('tools');
  await button(page, 'Add a definition').click();
  const definition = page.getByLabel('Definition', { exact: true });
  await expect.poll(() => definition.evaluate((each) => each.matches(':focus'))).toBe(true);
  await page.keyboard.press('Control+f');
  await page.keyboard.press('Escape');
  await page.getByLabel('Find').waitFor({ state: 'detached' });
  await fillEditor(definition, (await editorText(definition)).replace('verb: look', 'verb: lok'));
  await button(page, 'Review').click();
  await expect
    .poll(async () => (await page.locator('.cm-lintRange-error').allInnerTexts()).join(''))
    .toBe('verb: lok');
  await inspect(page, 'editor-definition');
  await button(page, 'Cancel').click();
  await button(page, 'Discard changes').click();
});

test('the window acts and follows the gate while the machine is offline', async () => {
  await page.evaluate(() => window.dispatchEvent(new Event('offline')));
  await button(page, 'Halt all agents').click();
  await shows(page, 'All agents are halted.');
  await button(page, 'Resume').click();
});

test('a refusal keeps its code in the page', async () => {
  const code = await page.evaluate(() =>
    window.countersign.invoke('policy.save', { text: 'roles: [' }).catch((error) => error.code),
  );
  expect(code).toBe('invalid_policy');
});

test('a note is edited in its middle, and is still there after a visit to another screen', async () => {
  await app.call('support', 'Gmail.SendEmail', { recipient: 'ada@example.com' });
  page = await app.open('cards');
  const note = page.getByLabel('Note for the agent');
  await note.pressSequentially('Not day');
  for (let step = 0; step < 3; step++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('to');
  await app.open('grants');
  await shows(page, 'No standing grants');
  await app.open('cards');
  await expect.poll(() => note.inputValue()).toBe('Not today');
});
