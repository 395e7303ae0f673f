// Real Hermes against the real app, with a real notification server and tray.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { axeViolations, startApp, type App } from '../support/desktop.ts';
import { delegate, startHermes, terminal, type Hermes, type Step } from '../support/hermes.ts';
import { button, inspect } from '../support/screens.ts';

const POLICY = `
version: 1
default: deny
profile_roles: { default: writer }
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: 'echo ship *' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  writer:
    grants: [{ toolkit: shell, verbs: [look, draft, ship] }]
`;

let hermes: Hermes;
let app: App;

beforeAll(async () => {
  hermes = await startHermes({ profiles: ['cio'] });
  app = await startApp({ policy: POLICY, profiles: ['default'], env: { HERMES_HOME: hermes.root } });
});
afterAll(() => Promise.all([app?.close(), hermes?.stop()]));

// Each run of a command adds a line to a file of its own.
const ship = (name: string) => terminal(`echo ship >> ${name}`);
const draft = (name: string) => terminal(`echo draft >> ${name}`);
function runsOf(name: string) {
  const file = join(hermes.workdir, name);
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').length - 1 : 0;
}

/** The step, once `action` is done. */
const after =
  (action: () => Promise<unknown>, step: ReturnType<typeof terminal>): Step =>
  async () => {
    await action();
    return step;
  };
const cardsLast = (seconds: number) => () => app.invoke('settings.set', { card_seconds: seconds });

const threeShips = (who: string) => [
  after(cardsLast(300), ship(`${who}-approved`)),
  ship(`${who}-denied`),
  after(cardsLast(1), ship(`${who}-expired`)),
];

async function answerThreeShips(who: string) {
  await app.notification(`${who}-approved`, 'Approve');
  expect(runsOf(`${who}-approved`)).toBe(0);
  await app.press('Approve', `${who}-approved`);
  await app.press('Deny', `${who}-denied`);
}

function expectOnlyTheApprovedRan(who: string, told: string[]) {
  expect(['approved', 'denied', 'expired'].map((end) => runsOf(`${who}-${end}`))).toEqual([1, 0, 0]);
  expect(told.slice(0, 3)).toEqual([
    expect.stringContaining('The founder approved'),
    expect.stringContaining('(refused)'),
    expect.stringContaining('(expired)'),
  ]);
}

async function receiptOf(text: string) {
  const { receipts } = await app.invoke('receipts.list', { filter: { kind: 'call' } });
  return receipts.find(({ input }) => JSON.stringify(input ?? '').includes(text));
}

test('Setup finds the profiles and installs in them in one click', async () => {
  const panel = (await app.open('setup')).getByRole('region', { name: 'Hermes' });
  await expect.poll(() => panel.getByText('not governed', { exact: true }).count()).toBe(2);
  expect(await axeViolations(panel.page())).toEqual([]);
  await panel.getByRole('button', { name: 'Install in 2 profiles' }).click();
  await expect.poll(() => panel.getByText('ready', { exact: true }).count()).toBe(2);
});

test('Setup offers to restart a gateway that has not loaded the plugin', async () => {
  const page = await app.open('setup');
  const panel = page.getByRole('region', { name: 'Hermes' });
  // This process stands in for the gateway, so the restart is not confirmed. The gateway's own test does one.
  const record = join(hermes.root, 'gateway.pid');
  writeFileSync(record, JSON.stringify({ pid: process.pid }));
  // A click on Check again could land on Restart, which takes its place as soon as any reload finds the gateway.
  await page.evaluate("window.dispatchEvent(new Event('focus'))");
  await panel.getByText('needs a restart', { exact: true }).waitFor();
  await inspect(page, 'hermes-needs-restart');
  await button(panel, 'Restart the gateway').click();
  await button(page.getByRole('dialog', { name: "Restart Hermes's gateway?" }), 'Cancel').click();
  rmSync(record);
});

test("a chat's ship waits: Approve runs it once, and Deny and expiry run nothing", async () => {
  const [{ told }] = await Promise.all([hermes.chat(threeShips('chat')), answerThreeShips('chat')]);
  expectOnlyTheApprovedRan('chat', told);
  await expect.poll(() => receiptOf('chat-approved')).toMatchObject({ decision: 'approved', outcome: 'ok' });
});

test('the same holds from a cron job and from its subagent', async () => {
  const job = await hermes.cronJob('nightly');
  const subagent = hermes.model.script(threeShips('sub'));
  const [{ told }] = await Promise.all([
    job.run([...threeShips('cron'), delegate(subagent)]),
    answerThreeShips('cron').then(() => answerThreeShips('sub')),
  ]);
  expectOnlyTheApprovedRan('cron', told);
  expectOnlyTheApprovedRan('sub', subagent.told);
  const ofTheJob = { job: { id: job.id, name: 'nightly' } };
  expect(await receiptOf('cron-approved')).toMatchObject({ origin: 'cron', ...ofTheJob });
  expect(await receiptOf('sub-approved')).toMatchObject({ origin: 'subagent', ...ofTheJob });
});

test('Halt in the tray voids the card, stops the next call and outlasts a restart; a stopped app blocks', async () => {
  const chat = hermes.chat([
    after(cardsLast(300), draft('before')),
    ship('voided'),
    draft('halted'),
    after(() => app.stop(), draft('down')),
    after(() => app.restart(), draft('restarted')),
    after(() => app.invoke('resume'), draft('resumed')),
  ]);
  async function haltWhileTheCardWaits() {
    await app.notification('voided', 'Approve');
    await app.clickTray('Halt all agents');
    await expect.poll(() => app.notifications().filter(({ body }) => body.includes('voided'))).toEqual([]);
  }
  const [{ told }] = await Promise.all([chat, haltWhileTheCardWaits()]);

  const names = ['before', 'voided', 'halted', 'down', 'restarted', 'resumed'];
  expect(names.filter(runsOf)).toEqual(['before', 'resumed']);
  expect(told.slice(1, 5)).toEqual([
    expect.stringContaining('(halted)'),
    expect.stringContaining('(halted)'),
    expect.stringContaining('The Countersign app is not running'),
    expect.stringContaining('(halted)'),
  ]);
  await expect
    .poll(() => app.desktop.notificationHistory().map(({ title }) => title))
    .toContain('1 call was blocked while Countersign was unreachable');
});
