// The Policy screen with no YAML, from the upgrade of the first starter policy onwards.
import fs from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/desktop.ts';
import { button, editorText, fillEditor, inspect, shows } from '../support/screens.ts';

const RELEASED = fs.readFileSync(join(import.meta.dirname, '../fixtures/first-starter.yaml'), 'utf8');
const POLICY = `${RELEASED}  intern: # may not ship\n    grants: [{ toolkit: '*', verbs: [look, draft] }]\n`;
const PUBLISHES = 'Publishes or acts elsewhere';

let app: App;
let page: Page;

beforeAll(async () => void (app = await startApp({ policy: POLICY, profiles: ['writer'] })));
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

const dialog = (name?: string) => page.getByRole('dialog', { name });
const noDialog = () => expect.poll(() => page.locator('dialog[open]').count()).toBe(0);
const changes = () => page.getByRole('list', { name: 'What changes' });
const inForce = async () => (await app.invoke('policy.show')).text;
const view = () => app.invoke('safeguards.show');
const sentences = (scope) => scope.rules.map(({ sentence }) => sentence);
const position = (label: string) => button(page.getByRole('toolbar', { name: PUBLISHES }), label);
const trayLabels = async () => (await app.trayMenu()).map(({ label }) => label);
/** The gate only decides these calls, and nothing runs them. */
const decide = async (command: string) =>
  (await app.call('writer', 'terminal', { command }, { cwd: app.env.HOME })).state;

async function confirm(label: string) {
  await button(page, label).click();
  await noDialog();
}

/** Changes the policy as a card or another device would. */
async function changeElsewhere(change: object) {
  const { text } = await app.invoke('safeguards.edit', { changes: [change] });
  await app.invoke('policy.save', { text });
}

test('Setup and the tray say what the first starter policy leaves open, and upgrade it after a preview', async () => {
  expect(await decide('cat .env')).toBe('allowed');
  page = await app.open('setup', 'policy');
  await shows(page.getByRole('region', { name: 'Policy' }), 'Runs downloaded code');
  await inspect(page, 'upgrade-setup');
  await button(page, 'Turn them on…').click();
  await shows(dialog(), 'It would have changed');
  await confirm('Cancel');
  expect(await inForce()).toBe(POLICY);

  await app.open('policy');
  await shows(page, '6 safeguards are off');
  await app.clickTray('6 safeguards are off', 'Turn them on…');
  await shows(dialog(), 'Each of these changes is stricter.');
  await inspect(page, 'upgrade-review');
  await confirm('Turn them on');

  expect(Object.values((await view()).everyone.own)).toEqual(Array(6).fill('card'));
  expect(await inForce()).toContain('# when "today" starts again for daily limits');
  expect(await decide('git commit -m "Explain git push"')).toBe('allowed');
  expect(await decide('cat .env')).toBe('waiting');
  await app.press('Deny');
});

test('arrow keys only move over a switch, and one that is set to Allow brings no reminder', async () => {
  await position('Ask me').focus();
  for (const key of ['ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  expect(await position('Allow').evaluate((each) => each.matches(':focus'))).toBe(true);
  expect(await position('Ask me').getAttribute('aria-pressed')).toBe('true');
  await noDialog();

  await page.keyboard.press('Space');
  await shows(changes(), PUBLISHES);
  await dialog().getByText('The change to policy.yaml').click();
  await shows(dialog().locator('.diff-added'), 'publishes: allow');
  await inspect(page, 'safeguard-review');
  await confirm('Save the change');
  await expect.poll(() => position('Allow').getAttribute('aria-pressed')).toBe('true');
  await expect.poll(trayLabels).not.toContainEqual(expect.stringContaining('safeguard'));
  expect(await page.getByText(/safeguards? (is|are) off/).count()).toBe(0);
});

test("a role follows everyone's setting until it has its own", async () => {
  const showFor = (label: string) => page.getByLabel('Show the safeguards and rules for').selectOption(label);
  await showFor('the role intern');
  await position('Never').click();
  await shows(changes(), 'for the role intern');
  await confirm('Save the change');
  await button(page, 'Follow everyone (Allow)').waitFor();
  await inspect(page, 'safeguards-role');
  await showFor('everyone');
  await shows(page, 'Differs for intern (Never)');

  await button(page, 'intern').click();
  await button(page, 'Follow everyone (Allow)').click();
  await confirm('Save the change');
  expect((await view()).roles.map(({ own }) => own)).toEqual([{}, {}]);
  await showFor('everyone');
});

test('the form says what is wrong beside the field, and keeps what was typed', async () => {
  const program = page.getByLabel('Program', { exact: true });
  const errorOf = (label: string) => page.getByLabel(label).and(page.locator('[aria-invalid]')).waitFor();
  await button(page, 'Add a rule…').click();
  await page.getByLabel('Action').selectOption('run a program');
  await page.getByLabel('Where', { exact: true }).selectOption('in the project at');
  await button(page, 'Review…').click();
  await Promise.all([errorOf('Program'), errorOf('Project folder')]);
  await page.getByLabel('Project folder').fill('~/code/shop');
  await program.fill('docker compose down --volumes');
  await program.press('Enter');
  await shows(dialog().locator('.field-error'), '--volumes');
  await inspect(page, 'rule-form-mistake');

  await program.fill('docker compose down');
  await page.getByLabel('For whom').selectOption('the role assistant');
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await button(page, 'Review…').click();
  await button(dialog('Add this rule?'), 'Cancel').click();
  await button(page, 'Review…').click();
  await confirm('Add the rule');
  expect(sentences((await view()).roles[0])).toEqual([
    'Never run docker compose down when working in ~/code/shop',
  ]);
});

test('a rule is added and removed by keyboard alone, and the focus keeps its place', async () => {
  const focused = () => page.locator(':focus').innerText();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function confirmByKeys(label: string) {
    await expect.poll(() => button(page, label).isEnabled()).toBe(true);
    await expect.poll(() => press('Tab').then(focused), { interval: 0 }).toBe(label);
    await press('Enter');
    await noDialog();
  }
  await button(page, 'Add a rule…').press('Enter');
  await press('ArrowDown', 'Tab', 'ArrowDown', 'ArrowDown', 'Tab', 'Tab');
  await page.keyboard.type('*.db\n');
  await confirmByKeys('Add the rule');
  expect(await focused()).toBe('Add a rule…');

  const remove = button(page, 'Remove: Ask before deleting *.db, for everyone');
  await remove.press('Enter');
  await confirmByKeys('Remove the rule');
  await remove.waitFor({ state: 'detached' });
  await press('Tab');
  expect(await focused()).toBe('Never read .env');
});

test('a rule is edited and removed although another has taken its place meanwhile', async () => {
  const rule = { setting: 'allow', topics: ['publishes'], only: 'git push origin/main', in: '~/code/shop' };
  await button(page, /^Edit: Never run docker/).click();
  await page.getByLabel('What happens').selectOption('Ask before');
  await button(page, 'Review…').click();
  await shows(changes(), 'Ask before running docker');
  await changeElsewhere({ kind: 'add-rule', role: 'assistant', rule });
  await dialog().getByText('The change to policy.yaml').click();
  await shows(dialog().locator('.diff'), 'git push origin/main');
  await confirm('Save the rule');
  expect((await view()).roles[0].rules.map(({ rule }) => rule.setting)).toEqual(['allow', 'card']);

  await button(page, /^Edit: Always allow/).click();
  await page.getByLabel('Where', { exact: true }).selectOption('anywhere');
  await button(page, 'Review…').click();
  await confirm('Save the rule');
  await inspect(page, 'safeguards-rules');
  await button(page, /^Remove: Ask before running docker/).click();
  await confirm('Remove the rule');
  expect(sentences((await view()).roles[0])).toEqual(['Always allow “git push origin/main”']);
});

test('a change neither overwrites an edit on disk nor touches a draft', async () => {
  const before = await inForce();
  await page.getByLabel('YAML', { exact: true }).click();
  await fillEditor(page.getByLabel('Policy file'), `${before}# My draft.\n`);
  await page.getByLabel('Safeguards', { exact: true }).click();
  await shows(page, 'holds a draft that is not saved');

  await button(page, 'Never read .env').click();
  fs.writeFileSync(join(app.home, 'policy.yaml'), before.replace('timezone: UTC', 'timezone: Asia/Tokyo'));
  await shows(dialog(), 'Settle it first');
  expect(await button(page, 'Add the rule').isDisabled()).toBe(true);
  await inspect(page, 'rule-review-disk-edit');
  await button(dialog(), 'Review the edit…').click();
  await button(page, 'Accept the edit').click();
  await confirm('Add the rule');
  expect(await inForce()).toMatch(/Asia\/Tokyo[^]*\.env/);

  await button(page, 'Open the draft').click();
  await shows(page, 'The policy has changed since you began this draft');
  expect(await editorText(page.getByLabel('Policy file'))).toBe(`${before}# My draft.\n`);
  await button(page, 'Revert').click();
  await button(dialog(), 'Revert').click();
  await page.getByLabel('Safeguards', { exact: true }).click();
});

test('the try-it box explains a command, runs nothing, and shows no answer to other text', async () => {
  const box = page.getByRole('region', { name: 'Try a command' });
  const command = box.getByLabel('Command');
  await command.fill('cat .env > copy.txt');
  await shows(box, 'It would be denied');
  await shows(box, 'Your rule “Never read .env”');
  await inspect(page, 'try-it');

  await command.fill('touch tried.txt');
  expect(await box.getByText('It would be denied').count()).toBe(0);
  await shows(box, 'It would run');
  expect(fs.existsSync(join(app.env.HOME, 'tried.txt'))).toBe(false);

  await command.fill('touch a b c d e f g h last');
  await button(box, 'Show all 9').click();
  await shows(box, '~/last');

  await command.fill('cat ~/.ssh/id_rsa');
  await shows(box, 'You would be asked');
  await box.getByLabel('As the role').selectOption('intern');
  await shows(box, 'It would be denied');
  await page.setViewportSize({ width: 900, height: 600 });
  await box.scrollIntoViewIfNeeded();
  await inspect(page, 'try-it-small');
});

test('Receipts finds calls by effect, path and host, and shows what one touched', async () => {
  const documents = join(app.env.HOME, 'My Documents');
  fs.mkdirSync(documents);
  for (const name of ['taxes.txt', 'will.txt']) fs.writeFileSync(join(documents, name), name);
  await decide('echo "My Documents are not on localhost:3000" > note.txt');
  await decide('cd My\\ Documents && cat taxes.txt && curl -s localhost:3000/rates');
  expect(await decide('cp note.txt old.txt; curl -d @note.txt 127.0.0.1:9/log; rm -r My*')).toBe('waiting');
  await app.press('Deny', 'rm -r');

  await app.open('receipts');
  const grid = page.getByRole('grid', { name: 'Receipts' });
  const listed = () => grid.locator('[role=row]:has(.receipt-tool)').allInnerTexts();
  const finds = (...texts: string[]) =>
    expect.poll(listed).toEqual(texts.map((text) => expect.stringContaining(text)));
  const search = page.getByLabel('Search receipts');
  const effect = page.getByLabel('Effect', { exact: true });
  await search.fill('path:"~/My Documents"');
  await finds('rm -r', 'cat taxes.txt');
  await effect.selectOption('Deletes a file');
  await finds('rm -r');
  await search.fill('host:localhost:3000');
  await shows(page, 'No receipt matches');
  await inspect(page, 'receipts-none');
  await effect.selectOption('Any effect');
  await finds('cat taxes.txt');
  await search.clear();
  await effect.selectOption('Creates or changes a file');
  await finds('rm -r', 'note.txt');
  await decide('touch live.txt');
  await finds('live.txt', 'rm -r', 'note.txt');
  await effect.selectOption('Destroys files or data');
  await finds('rm -r');

  await grid.getByText('rm -r').click();
  const detail = page.getByRole('region', { name: /^Receipt / });
  await shows(detail, 'Effects, if it had run');
  await shows(detail, 'Deletes 2 files in ~/My Documents');
  await shows(detail, 'POST 127.0.0.1:9/log');
  await inspect(page, 'receipt-effects-small');
  await page.setViewportSize({ width: 1200, height: 800 });
  await inspect(page, 'receipt-effects');
});
