// The Tools screen, and Setup's section on Claude Code.
import fs from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { editJson, releasedHooks, runClaude } from '../support/claude-code.ts';
import { startApp, type App } from '../support/desktop.ts';
import { startWikiServer, wikiTool } from '../support/mcp.ts';
import { scratch } from '../support/scratch.ts';
import { button, fillEditor, inspect, shows } from '../support/screens.ts';

const policy = (more = '') => `
${more}
roles:
  reader: { grants: [{ toolkit: '*', verbs: [look] }] }
  writer: { grants: [{ toolkit: '*', verbs: [look, draft, ship] }] }
`;
let app: App;
let page: Page;

beforeAll(async () => {
  app = await startApp({ policy: policy(), profiles: ['reader', 'writer', 'claude-code'] });
  page = await app.open('tools');
});
afterAll(() => app?.close());
afterEach(() => expect(app.pageErrors).toEqual([]));

const dialog = () => page.locator('dialog[open]');
const row = (name: string) => page.getByRole('row').filter({ hasText: name }).last();

test('each tool shows the verb in force and who may use it', async () => {
  await inspect(page, 'tools-empty');
  const wiki = await startWikiServer('token');
  onTestFinished(wiki.close);
  wiki.tools.push(wikiTool('list-pages'), wikiTool('send-page'));
  await app.invoke('mcp.add', {
    server: { name: 'wiki', url: wiki.url },
    values: { Authorization: 'Bearer token' },
  });
  await button(page, 'wiki 2 looks, 2 ships').click();
  await shows(page, 'Open to reader (2 of 4 tools) and writer.');
  await shows(row('wiki__delete_page'), 'with a card');

  await app.invoke('policy.save', {
    text: policy('rules: [{ name: tidy, tool: wiki__delete_page, verb: draft }]'),
  });
  await shows(row('wiki__delete_page'), 'rule “tidy” makes it a draft');
  expect(await row('wiki__delete_page').innerText()).toMatch(/writer\s+with no card/);
  expect(await row('wiki__delete_page').getByRole('combobox').count()).toBe(0);

  wiki.tools[2] = wikiTool('list-pages', 'Changed.');
  await button(page, 'Check').click();
  await button(page, 'wiki 1 look, 1 draft, 1 ship, 1 held').waitFor();
  await inspect(page, 'tools-server');
});

test('Cancel stops a server that is starting, and keeps what was typed', async () => {
  await button(page, 'Add a server').click();
  await page.getByLabel('Name', { exact: true }).fill('slow');
  await page.getByLabel('Command or address').fill('sleep 100');
  await page.keyboard.press('Enter');
  await page.getByRole('progressbar').waitFor();
  await button(page, 'Cancel').click();
  await shows(dialog(), 'cancelled, and nothing was changed');
  await inspect(page, 'tools-cancelled');
  expect(await page.getByLabel('Command or address').inputValue()).toBe('sleep 100');
  await button(page, 'Cancel').click();
  await button(page, 'Discard changes').click();
  expect((await app.invoke('mcp.list')).servers.map(({ name }) => name)).toEqual(['wiki']);
});

test('a definition survives Escape, and Review finds a program that has been installed since', async () => {
  const program = join(scratch(), 'notes');
  const text = `toolkit: notes\nprogram: ${program}\ntools:\n  notes_add: { description: Adds a note., verb: draft, run: add }\n`;
  await button(page, 'Add a definition').click();
  await fillEditor(page.getByLabel('Definition', { exact: true }), text);
  await button(page, 'Review').click();
  await shows(dialog(), 'was not found');
  fs.writeFileSync(program, '#!/bin/sh\n', { mode: 0o755 });
  await button(page, 'Review').click();
  await shows(row('notes_add'), 'writer');
  await inspect(page, 'tools-review');

  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await button(page, 'Accept').click();
  await button(page, 'notes 1 draft').click();
});

test("a broken file's notice can be discarded", async () => {
  fs.writeFileSync(join(app.home, 'tools/broken.yaml'), 'toolkit: [');
  await shows(page, 'A definition cannot be used');
  await inspect(page, 'tools-full');
  await button(page, 'Discard').click();
  await button(dialog(), 'Discard').click();
  await page.getByText('A definition cannot be used').waitFor({ state: 'detached' });
});

test.for(['', 'toolkits: { wiki: [] }'])(
  'Roles shows a server that is granted by name, with %j',
  async (declared) => {
    const granted = '  editor: { grants: [{ toolkit: wiki, verbs: [look, draft, ship] }] }';
    await app.invoke('policy.save', { text: policy(declared) + granted });
    page = await app.open('roles');
    await expect.poll(() => row('editor').innerText()).toContain('wiki look · ship');
    expect(await row('reader').innerText()).toMatch(/wiki look$/m);
    expect(await page.getByText('Not in Arcade').count()).toBe(0);
    await inspect(page, 'tools-roles');
  },
);

test('Setup follows the hook from installing to being deleted, and ends no badge unasked', async () => {
  const home = app.env.HOME!;
  fs.mkdirSync(join(home, '.claude'), { recursive: true });
  page = await app.open('setup', 'claude-code');
  const section = page.locator('#setup-claude-code');
  const says = (words: string) => section.getByText(words, { exact: true }).waitFor();
  await button(section, 'Install the hook').click();
  await shows(dialog(), 'claude-code already has a badge');
  await inspect(page, 'claude-taken');
  await page.keyboard.press('Enter');
  await says('not known to be governed');
  await inspect(page, 'claude-unconfirmed');
  expect((await app.agent('claude-code').send('GET', '/v1/hello')).status).toBe(200);

  await runClaude(home, scratch(), []);
  await says('governed');
  await inspect(page, 'claude-governed');

  const file = join(home, '.claude/settings.json');
  editJson(file, (settings) => (settings.hooks = releasedHooks(app.home)));
  await button(page, 'Update the hook').waitFor();
  editJson(file, (settings) => delete settings.hooks);
  await says('not governed');
  await shows(page, 'Claude Code is not governed.');
});

test('Setup finds each of the other agents, installs with one key, and removes what it added', async () => {
  const home = app.env.HOME!;
  const folders = { codex: '.codex', gemini: '.gemini', opencode: '.config/opencode' };
  page = await app.open('setup', 'codex');
  const section = (host: string) => page.locator(`#setup-${host}`);
  const says = (host: string, words: string) => section(host).getByText(words, { exact: true }).waitFor();
  for (const host in folders) await says(host, 'not found on this machine');
  await inspect(page, 'hosts-absent');

  for (const folder of Object.values(folders)) fs.mkdirSync(join(home, folder), { recursive: true });
  for (const host in folders) await says(host, 'not governed');
  await shows(section('codex'), 'switches off interactive terminals');
  await inspect(page, 'hosts-found');
  for (const host in folders) {
    await button(section(host), /^Install the/).press('Enter');
    await says(host, 'not known to be governed');
  }
  await inspect(page, 'hosts-installed');

  for (const [host, folder] of Object.entries(folders)) {
    await button(section(host), /^Remove the/).click();
    await button(dialog(), /^Remove the/).click();
    await says(host, 'not governed');
    expect(fs.readdirSync(join(home, folder))).toEqual([]);
  }
});
