// The gate and real Hermes in one network namespace, and the real app in another. The tests tell one story, in order.
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ARCADE_KEY } from '../stand-ins/arcade.ts';
import { BOT_TOKEN } from '../stand-ins/telegram.ts';
import { freePort } from '../support/arcade.ts';
import { startBrowser } from '../support/browser.ts';
import { MAIL_POLICY, startApp, type App } from '../support/desktop.ts';
import { filesHolding } from '../support/files-holding.ts';
import { call, terminal, type Step } from '../support/hermes.ts';
import { FOUNDER, phoneOn, STRANGER } from '../support/phone.ts';
import { button, fillEditor, inspect, saveDesktop, shows } from '../support/screens.ts';
import { startServer, type Server } from '../support/server.ts';

const PUSH = 'git push origin main && echo pushed >> pushes.log';

let server: Server;
let laptop: App;
let tunnel: Awaited<ReturnType<Server['network']['tunnelTo']>>;
let phone: ReturnType<typeof phoneOn>;
let job: Awaited<ReturnType<Server['hermes']['cronJob']>>;
let link: string;

beforeAll(async () => {
  server = await startServer();
  phone = phoneOn(server.telegram);
  [laptop, tunnel, job] = await Promise.all([
    startApp({ policy: MAIL_POLICY, profiles: ['writer'] }),
    server.network.tunnelTo(8767),
    server.hermes.cronJob('nightly-report'),
  ]);
});
afterAll(() => Promise.all([laptop?.close(), tunnel?.close(), server?.close()]));

const night = (...more: Step[]) =>
  job.run([
    call('read_file', { path: 'src/app.py' }),
    call('write_file', { path: 'report.md', content: 'Done.' }),
    ...more,
    terminal(PUSH),
  ]);
function pushes() {
  const log = join(server.hermes.workdir, 'pushes.log');
  return existsSync(log) ? readFileSync(log, 'utf8').split('pushed').length - 1 : 0;
}
const gateButton = (page: Page, name: string) =>
  page.getByRole('group', { name: 'Gates' }).getByRole('button', { name });
const trayLabels = async () => (await laptop.trayMenu()).map(({ label }) => label);
const isHalted = async () => JSON.parse((await server.cli(['status', '--json'])).stdout).halted;

/** Moves the window to the server, and to one of its screens. */
async function onServer(screen: string) {
  const page = await laptop.mainWindow();
  if (!page.url().includes('?gate=')) await gateButton(page, 'server').click();
  await page.waitForURL(/\?gate=/);
  await page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: screen }).click();
  return page;
}

async function pairWith(page: Page, pasted: string) {
  await button(page, 'Pair with a gate').click();
  const dialog = page.getByRole('dialog', { name: 'Pair with a gate' });
  await dialog.getByLabel('Link', { exact: true }).fill(pasted);
  await dialog.getByLabel('Name (optional)').fill('server');
  await dialog.getByLabel('Address (optional)').fill(`:${tunnel.port}`);
  await inspect(page, 'gates-pair');
  await button(dialog, 'Pair').click();
  return dialog;
}

test('one command sets up a bare server, on Node alone, and its link pairs the laptop once', async () => {
  const install = server.inTerminal('service', 'install');
  await install.answer(/Install the Hermes plugin in default[^]*\[y\/n\]/, 'y');
  await install.answer(/Pair another computer[^]*\[y\/n\]/, 'y');
  const { code, screen } = await install.ended();
  expect([code, screen]).toEqual([0, expect.stringMatching(/running as a service[^]*no keychain[^]*ssh -N/)]);
  expect(readlinkSync(`/proc/${server.systemd.pid()}/exe`)).toBe(server.node);
  await expect.poll(server.network.ports).toContain('127.0.0.1:8767');
  link = /countersign:\S+/.exec(screen)![0];

  const page = await laptop.open('setup', 'gates');
  await inspect(page, 'gates-empty');
  await pairWith(page, `${link}\n`);
  await shows(page.getByRole('table', { name: 'Other gates' }), 'Connected');
  const again = await pairWith(page, link);
  await shows(again, 'That link has been used');
  await button(again, 'Cancel').click();
  await button(page, 'Discard changes').click();
  await inspect(page, 'gates-paired');
  expect(filesHolding(laptop.home, 'PRIVATE KEY')).toEqual([]);

  await shows(await onServer('Today'), /calls since/);
});

test("a cron job's ship is approved on the laptop's notification and runs once, and its mandate is approved from there", async () => {
  const run = night();
  await laptop.notification('[server] Pushes to origin/main');
  await laptop.call('writer', 'Gmail.SendEmail', { subject: 'From the laptop' });
  await laptop.notification('[This computer] Sends mail');
  const page = await onServer('Cards');
  await shows(page.getByRole('article'), 'server');
  await inspect(page, 'server-card');
  await saveDesktop(laptop, 'server-notifications');
  await laptop.press('Approve', '[server]');
  await laptop.press('Deny', '[This computer]');
  await run;
  expect(pushes()).toBe(1);
  expect((await server.receipts())[0]).toMatchObject({
    outcome: 'ok',
    approver: { surface: 'notification', device_name: hostname() },
  });

  await onServer('Mandates');
  await button(page, 'Propose a mandate').click();
  await page.getByRole('row', { name: /src\// }).waitFor();
  await inspect(page, 'server-mandate');
  await button(page, 'Approve and enforce').click();
  await expect
    .poll(() => laptop.invoke('mandate.list'))
    .toMatchObject([{ name: 'nightly-report', mode: 'enforce' }]);
});

test("the phone is connected from the server's command line, on a card at the laptop", async () => {
  const connecting = server.cli(['telegram', 'connect'], `${BOT_TOKEN}\n`);
  await laptop.press('Review', 'Send cards to Telegram');
  const page = await laptop.mainWindow();
  await shows(page, 'Telegram can read every card');
  await page.getByRole('button', { name: /^Approve/ }).click();
  const { code, stdout } = await connecting;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^https:\/\/t\.me\/agent_bot\?start=[\w-]+\n$/)]);
  phone.open(stdout);
  await phone.message('Paired with Countersign');
});

test('with the link cut, the job runs under its mandate and its ship is approved on the phone', async () => {
  tunnel.cut();
  const run = night(call('read_file', { path: 'plans.md' }));
  const card = await phone.card('Pushes to origin/main');
  await phone.press(card, 'Approve', STRANGER);
  expect(pushes()).toBe(1);
  expect(await phone.press(card, 'Approve')).toBe('Approved.');
  expect(await phone.press(card, 'Approve')).toContain('no longer waiting');
  expect((await run).told[2]).toContain('off_mandate');
  expect(pushes()).toBe(2);
  expect((await server.receipts())[0]).toMatchObject({
    confined: 'mandate',
    approver: { device_name: `Telegram User ${FOUNDER}` },
  });
});

test('Halt says at once that the server was not reached, and halts it when it is', async () => {
  await laptop.clickTray('Halt all agents');
  await laptop.notification('server was NOT halted');
  expect(await isHalted()).toBe(false);
  const page = await laptop.mainWindow();
  await shows(page, 'server is not reached');
  await inspect(page, 'server-not-reached');
  await expect.poll(trayLabels).toContain('server: NOT halted: not reached');

  await laptop.restart();
  tunnel.mend();
  await expect.poll(isHalted).toBe(true);
  await expect.poll(trayLabels).toContainEqual(expect.stringContaining('server: halted'));
  await laptop.open('cards');
  await inspect(await onServer('Cards'), 'server-halted');
  await laptop.clickTray('Resume');
  await expect.poll(isHalted).toBe(false);
  expect((await laptop.call('writer', 'Gmail.ListEmails')).state).toBe('allowed');
});

test('two devices that answer at once settle a card once, and a press after expiry does nothing', async () => {
  const run = night();
  const card = await phone.card('Pushes to origin/main');
  const [{ id }] = await laptop.invoke('cards.list');
  const answers = await Promise.all([
    phone.press(card, 'Approve'),
    laptop.invoke('cards.answer', { id, approve: true }).then(() => 'Approved.', String),
  ]);
  await run;
  expect([answers.filter((answer) => answer === 'Approved.').length, pushes()]).toEqual([1, 3]);

  await laptop.invoke('settings.set', { card_seconds: 6 });
  const unanswered = night();
  const late = await phone.message('Pushes to origin/main', ({ message_id }) => message_id > card.message_id);
  expect((await unanswered).told.at(-1)).toContain('expired');
  expect(await phone.press(late, 'Approve')).toContain('no longer waiting');
  await phone.message('Expired unanswered');
  expect(pushes()).toBe(3);
});

test("Today matches the night's receipts, and the tray keeps its mark until that is seen", async () => {
  await server.cli(['service', 'stop']);
  await server.hermes.chat([terminal('ls')]);
  expect(await server.cli(['service', 'start'])).toMatchObject({ code: 0 });
  await expect.poll(trayLabels).toContain('Something was missed on server');

  const receipts = await server.receipts();
  const { sections, calls } = JSON.parse((await server.cli(['today', '--json'])).stdout);
  const idsIn = (name: string) => sections[name].lines.flatMap((line) => line.receipts.filter.ids).sort();
  const idsWhere = (test) =>
    receipts
      .filter(test)
      .map(({ id }) => id)
      .sort();
  expect([calls, idsIn('jobs'), idsIn('shipped'), idsIn('stopped')]).toEqual([
    receipts.length,
    idsWhere(({ job: ofJob }) => ofJob),
    idsWhere(({ decision }) => decision === 'approved'),
    idsWhere(({ decision }) => decision === 'denied'),
  ]);
  const { stdout } = await server.cli(['today']);
  for (const words of [
    'nightly-report · Ran 4 times',
    'Shipped: 3 shipped',
    '2 blocked, 1 expired',
    '~/work/report.md',
    '1 call was blocked',
  ])
    expect(stdout).toContain(words);
  await phone.say('/today', 'Shipped: 3 shipped');

  await laptop.clickTray('Something was missed on server');
  const page = await laptop.mainWindow();
  await shows(page, 'You approved it on Telegram User 42');
  await inspect(page, 'today-full');
  if (process.env.RETAKE_PICTURE) await page.screenshot({ path: 'docs/images/today.png' });
  await page.getByRole('link', { name: /nightly-report Ran 4 times/ }).click();
  await expect.poll(() => page.getByRole('row').count()).toBe(idsIn('jobs').length + 1);
  await inspect(page, 'today-receipts');
  await button(await onServer('Today'), 'Mark as seen').click();
  await expect.poll(trayLabels).not.toContain('Something was missed on server');
});

test("Connect works from the laptop's browser, with the key and the sign-in on the server", async () => {
  const port = await freePort();
  server.arcade.options.verifierUrl = `http://127.0.0.1:${port}`;
  await laptop.invoke('arcade.setKey', { key: ARCADE_KEY });
  await laptop.invoke('arcade.configure', { verifier_port: port });
  await laptop.invoke('catalog.sync');
  await laptop.invoke('arcade.showApp', { toolkit: 'gmail' });
  await laptop.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.openedLink = url);
  });
  const page = await onServer('Roles');
  await button(page, 'Connect Gmail as assistant').click();
  const opened = () => laptop.electron.evaluate(() => globalThis.openedLink);
  await expect.poll(opened).toContain(`127.0.0.1:${port}`);

  const tab = await (await startBrowser()).newPage();
  await tab.goto(await opened());
  await button(tab, 'Allow').click();
  await tab.getByRole('button', { name: /Connect Gmail/ }).click();
  await shows(page, 'Connected');
  expect(server.arcade.confirmations.map(({ user_id }) => user_id)).toEqual(['agent/assistant']);
  await expect.poll(() => fetch(`http://127.0.0.1:${port}`).catch(() => 'closed')).toBe('closed');
  expect(await server.cli(['audit', '--verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('sealed by a key in a file'),
  });
});

test("every screen works on the server, and one gate's typed work never shows under another", async () => {
  const page = await onServer('Policy');
  for (const name of await page
    .getByRole('navigation', { name: 'Screens' })
    .getByRole('link')
    .allInnerTexts()) {
    const title = name.split('\n')[0]!;
    await (await onServer(title)).getByRole('heading', { name: title, level: 1 }).waitFor();
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    expect([title, await page.getByRole('alert').allInnerTexts()]).toEqual([title, []]);
  }
  await page.getByRole('link', { name: 'Phone' }).click();
  await shows(page, 'Only when away');
  await inspect(page, 'server-setup');

  await button(page, 'Issue a badge').click();
  await page.getByLabel('Profile', { exact: true }).fill('half-typed');
  await laptop.call('writer', 'Gmail.SendEmail', { subject: 'Look here' });
  await laptop.press('Open', '[This computer]');
  await button(page, 'Keep editing').click();
  expect(await page.getByLabel('Profile', { exact: true }).inputValue()).toBe('half-typed');
  await expect.poll(trayLabels).toContainEqual(expect.stringContaining('[This computer]'));
  await laptop.clickTray('[This computer]');
  await button(page, 'Discard changes').click();
  await shows(page, 'Look here');

  await (await onServer('Policy')).getByText('YAML', { exact: true }).click();
  await fillEditor(page.getByRole('textbox'), '# only for the server');
  await gateButton(page, 'This computer').click();
  await page.waitForURL((address) => address.search === '');
  await page.getByRole('link', { name: 'Policy' }).click();
  await page.getByText('YAML', { exact: true }).click();
  await shows(page, 'Gmail.SendEmail');
  expect(await page.getByText('only for the server').count()).toBe(0);
  expect(laptop.pageErrors).toEqual([]);
});

test("an agent's commands cannot pair a device, and revoking the laptop cuts it off", async () => {
  const { told } = await server.hermes.chat([terminal('countersign pair')]);
  expect(told[0]).toContain('(protected)');

  // A script that gets past that, even with a terminal to type y into, only raises a card for the founder.
  const script = server.inTerminal('pair');
  await script.answer('Waiting for the founder', 'y');
  expect((await phone.card('Pair another computer')).text).toContain('only on a desktop');
  await laptop.press('Deny', 'Pair another computer');
  expect(await script.ended()).toEqual({ code: 1, screen: expect.not.stringContaining('countersign://') });

  expect((await server.cli(['devices'])).stdout).toMatch(/computer-\w+ .* connected\nphone-\w+ +Telegram/);
  await server.cli(['devices', 'revoke', hostname()]);
  await expect.poll(trayLabels).toContain('server: not reached');
  expect(server.network.ports()).not.toContain('127.0.0.1:8767');
  expect((await server.cli(['pair'])).stderr).toContain('Nobody is there to approve this');
});
