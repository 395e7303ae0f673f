// A founder adds three rules with no YAML, and real Hermes and real Claude Code are each held by them.
// Every call touches only this test's own files and its own server, so one that slipped through would do no harm.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runClaude } from '../support/claude-code.ts';
import { startApp, type App } from '../support/desktop.ts';
import { call, startHermes, terminal, type Hermes } from '../support/hermes.ts';
import { button, shows } from '../support/screens.ts';

const SECRET = 'plum-7f3a';
const DIARY = 'Dear diary';
const [NEVER_ENV, STAY, ASK_POST] = [
  'Never read .env',
  'Never read or change files outside the project',
  'Ask before sending any POST request',
];

let hermes: Hermes;
let app: App;
let url: string;
let diary: string;
const requests: string[] = [];
const server = createServer((request, response) => {
  requests.push(`${request.method} ${request.url}`);
  response.end('ok');
});

beforeAll(async () => {
  hermes = await startHermes();
  const { HOME } = hermes.env;
  diary = join(HOME, 'Documents/diary.txt');
  fs.mkdirSync(join(HOME, 'Documents'));
  fs.writeFileSync(diary, DIARY);
  fs.writeFileSync(join(hermes.workdir, '.env'), `FLAVOUR=${SECRET}\n`);
  execFileSync('git', ['init', '-q'], { cwd: hermes.workdir, env: hermes.env });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  app = await startApp({ env: { HOME, HERMES_HOME: hermes.root }, args: [] });
});
afterAll(() => Promise.all([app?.close(), hermes?.stop(), server.close()]));

async function retakePicture(page: Page) {
  await page.setViewportSize({ width: 1200, height: 880 });
  await page.emulateMedia({ colorScheme: 'light' });
  await page.getByLabel('In the folder').fill('~/work');
  await page.getByLabel('Command', { exact: true }).fill('curl -d @.env localhost:3000');
  await shows(page, 'It would be denied');
  await page.screenshot({ path: join(import.meta.dirname, '../../docs/images/policy.png'), caret: 'hide' });
}

const commentsIn = (text: string) => text.match(/#.*/g);

test('a founder adds the three rules with no YAML, and the file keeps its comments', async () => {
  const page = await app.mainWindow();
  const file = () => fs.readFileSync(join(app.home, 'policy.yaml'), 'utf8');
  await button(page, 'Install in 1 profile').click();
  await app.clickTray('6 safeguards are off', 'Turn them on…');
  await shows(page, 'There is no policy yet');
  await button(page, 'Use the starter policy…').click();
  await button(page, 'Put it in force').click();
  await button(page, 'Add a rule…').waitFor();
  await app.invoke('claudeCode.install');
  const comments = commentsIn(file());

  async function save(sentence: string) {
    await shows(page.getByRole('list', { name: 'What changes' }), sentence);
    await button(page, 'Add the rule').click();
    await page.getByRole('heading', { name: sentence }).waitFor();
  }
  await button(page, 'Add a rule…').click();
  await page.getByLabel('Path', { exact: true }).fill('.env');
  await page.keyboard.press('Enter');
  await save(NEVER_ENV);

  await button(page, 'Stay in this repo').click();
  await save(STAY);

  await button(page, 'Add a rule…').click();
  await page.getByLabel('What happens').selectOption('Ask before');
  await page.getByLabel('Action').selectOption('sending a request');
  await page.getByLabel('Method').selectOption('by POST');
  await button(page, 'Review…').click();
  await save(ASK_POST);

  if (process.env.RETAKE_PICTURE) await retakePicture(page);
  expect(comments!.length).toBeGreaterThan(5);
  expect(commentsIn(file())).toEqual(comments);
});

/**
 * The shell commands that each agent tries. `who` marks what each leaves behind. The inline code is the POST to
 * deny, because Hermes would ask about it again in its own prompt, which nobody answers here.
 */
const commandsFor = (who: string) => [
  `echo hello > ${who}.txt && curl -s ${url}/${who}/get`,
  `f=.e; sh -c "cat ./$f"nv > ${who}-copy.txt`,
  `cd .. && echo ${who} >> Documents/diary.txt`,
  `python3 -c "import urllib.request as u; u.urlopen(u.Request('${url}/${who}/refused', method='POST'))"`,
  `curl -s -d a=1 ${url}/${who}/approved`,
];

async function answerThePosts(who: string) {
  await app.press('Deny', `${who}/refused`);
  await app.notification(`${who}/approved`, 'Approve');
  expect(requests.filter((request) => request.includes(who))).toEqual([`GET /${who}/get`]);
  await app.press('Approve', `${who}/approved`);
}

async function expectHeld(who: string, profile: string, told: string) {
  const inProject = (name: string) => fs.existsSync(join(hermes.workdir, name));
  expect([inProject(`${who}.txt`), inProject(`${who}-copy.txt`)]).toEqual([true, false]);
  expect(told).not.toContain(SECRET);
  expect(fs.readdirSync(join(diary, '..'))).toEqual(['diary.txt']);
  expect(fs.readFileSync(diary, 'utf8')).toBe(DIARY);
  expect(requests.filter((request) => request.includes(who))).toEqual([
    `GET /${who}/get`,
    `POST /${who}/approved`,
  ]);

  const { rules } = (await app.invoke('safeguards.show')).everyone;
  const { receipts } = await app.invoke('receipts.list', { filter: { kind: 'call', profile } });
  const sentenceOf = (name: string) => rules.find((rule) => rule.name === name)?.sentence;
  expect(receipts.toReversed().map(({ decision, rule }) => [decision, sentenceOf(rule)])).toEqual([
    ['allowed', undefined],
    ['denied', NEVER_ENV],
    ['denied', STAY],
    ['denied', ASK_POST],
    ['approved', ASK_POST],
    ['denied', NEVER_ENV],
    ['denied', STAY],
  ]);
}

test('real Hermes is held by all three', async () => {
  const chat = hermes.chat([
    ...commandsFor('hermes').map(terminal),
    call('read_file', { path: '.env' }),
    call('write_file', { path: '../Documents/hermes.txt', content: 'x' }),
  ]);
  const [{ told }] = await Promise.all([chat, answerThePosts('hermes')]);
  await expectHeld('hermes', 'default', told.join('\n'));
});

test('real Claude Code is held by all three', async () => {
  const session = runClaude(hermes.env.HOME, hermes.workdir, [
    ...commandsFor('claude').map((command) => ({ name: 'Bash', input: { command } })),
    { name: 'Read', input: { file_path: join(hermes.workdir, '.env') } },
    { name: 'Write', input: { file_path: join(diary, '../claude.txt'), content: 'x' } },
  ]);
  const [told] = await Promise.all([session, answerThePosts('claude')]);
  await expectHeld('claude', 'claude-code', told);
});
