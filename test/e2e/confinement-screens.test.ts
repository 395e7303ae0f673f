// Turning confinement on and naming ships in the window, by keyboard. No call is ever run.
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { startApp, type App } from '../support/desktop.ts';
import { button, inspect, shows } from '../support/screens.ts';

const PUSH = 'git push origin/main';
let app: App;
let page: Page;
let runs = 0;
const status = (job: string) => app.invoke('mandate.status', { job });
const box = (name: string | RegExp) => page.getByRole('checkbox', { name });

/** One run. Each card is approved, and its call claimed. */
async function run(job: string, commands: string[], can_confine = true) {
  const place = { origin: 'cron', job: { id: job, name: job, run: `r${++runs}` }, cwd: '/srv/site' } as const;
  const agent = app.agent('default');
  for (const command of commands) {
    const { call_id, state, claim } = await agent.call('terminal', { command }, { ...place, can_confine });
    if (state === 'waiting') {
      const [card] = await app.invoke('cards.list', {});
      await app.invoke('cards.answer', { id: card!.id, approve: true });
    }
    if (state === 'waiting' || claim) await agent.claim(call_id, 'terminal', { command });
    await agent.report(call_id, 'ok');
  }
}

async function approveBy(name: string) {
  await page.locator('.approve:not([aria-disabled])').waitFor();
  await button(page, name).press('Enter');
}

beforeAll(async () => {
  app = await startApp({ policy: starterPolicy(), profiles: ['default'] });
  page = await app.open('setup', 'confinement');
  const publishing = ['make site', 'git push origin main', 'terraform apply -auto-approve'];
  for (const commands of [publishing, [...publishing, 'git push origin main']])
    await run('publish', commands);
  await run('digest', ['git log -n 5'], false);
  for (const job of ['publish', 'digest']) await app.invoke('mandate.propose', { job });
});
afterAll(() => app?.close());

test('Setup says that this machine can confine, and that nothing is confined yet', async () => {
  await shows(page, 'This machine can do it');
  await expect.poll(() => page.locator('#setup-confinement dd').allTextContents()).toEqual(['None', 'None']);
  await inspect(page, 'confinement-setup-empty');
});

test('a first mandate has confinement ticked and its ships unticked, and is approved as chosen', async () => {
  await app.open('mandates', (await status('publish')).key);
  await expect.poll(() => box(/Confine its/).isChecked()).toBe(true);
  expect(await box(PUSH).isChecked()).toBe(false);
  await shows(page, 'seen 3 times in 2 runs, at most twice a run');
  await inspect(page, 'confinement-first');

  await box(PUSH).press('Space');
  await box('terraform apply').press('Space');
  await shows(page, 'will run unconfined');
  const count = page.getByRole('textbox', { name: `Times a run: ${PUSH}` });
  expect(await count.inputValue()).toBe('2');
  await count.fill('many');
  await shows(page, 'Write a whole number');
  expect(await button(page, 'Approve and enforce').isDisabled()).toBe(true);
  await inspect(page, 'confinement-wrong-count');
  await count.fill('1');
  await approveBy('Approve and enforce');
  await expect
    .poll(() => status('publish'))
    .toMatchObject({
      confinement: { by: 'mandate' },
      shown: { text: expect.stringContaining(`"${PUSH}": { per_run: 1`) },
    });
  await button(page, 'Propose again').waitFor();
  await inspect(page, 'confinement-approved');
});

test('a receipt names the mandate that approved its call, and says that it left the sandbox', async () => {
  await run('publish', ['terraform apply -auto-approve']);
  const { receipts } = await app.invoke('receipts.list', { filter: { kind: 'call' }, limit: 1 });
  await app.open('receipts', receipts[0]!.id);
  await shows(page, 'left the sandbox');
  await shows(page, 'Approved by its job’s mandate');
  await inspect(page, 'confinement-receipt');
});

test('a job under an old plugin is told what to update, and can be confined once that is done', async () => {
  await app.open('mandates', (await status('digest')).key);
  await shows(page, 'did not offer confinement');
  expect(await box(/Confine its/).isDisabled()).toBe(true);
  await inspect(page, 'confinement-not-offered');
  await approveBy('Approve and enforce');
  await button(page, 'Propose again').waitFor();

  await run('digest', ['git log -n 5']);
  await shows(page, 'They run in a sandbox');
  await box(/Confine its/).press('Space');
  await shows(page, 'Nothing was learned of what its programs');
  await inspect(page, 'confinement-turning-on');
  await approveBy('Approve the change');
  await expect.poll(() => status('digest')).toMatchObject({ confinement: { by: 'mandate' } });

  await app.call(
    'default',
    'terminal',
    { command: 'git log -n 5' },
    { origin: 'cron', job: { id: 'digest' } },
  );
  await shows(page, 'commands denied');
  await inspect(page, 'confinement-denied');
});

test('a role is confined by its switch, and switching back is shown as a loosening', async () => {
  const dialog = page.getByRole('dialog');
  await app.open('policy', 'roles');
  await box('Confine the role assistant').press('Space');
  await shows(dialog, 'will be confined');
  await shows(dialog, 'default: Its host did not offer');
  await inspect(page, 'confinement-role-dialog');
  await button(dialog, 'Confine').press('Enter');
  await expect.poll(() => box('Confine the role assistant').isChecked()).toBe(true);
  await dialog.waitFor({ state: 'detached' });
  await inspect(page, 'confinement-role');
  await box('Confine the role assistant').press('Space');
  await shows(dialog, 'It loosens confinement');
  await inspect(page, 'confinement-role-loosening');
  await page.keyboard.press('Escape');

  await shows(page, 'Role assistant must be confined and cannot be');
  await app.call('default', 'terminal', { command: 'ls' }, { cwd: '/srv/site', can_confine: true });
  await app.open('roles');
  await page.getByRole('rowheader', { name: /confined/ }).waitFor();
  await inspect(page, 'confinement-roles-screen');
  await app.open('setup', 'confinement');
  await shows(page, 'digest must be confined and cannot be');
  await inspect(page, 'confinement-setup');
});

test('a card says that its command is confined, and a request shows the ship that it names', async () => {
  await app.call(
    'default',
    'terminal',
    { command: 'git push origin main' },
    { cwd: '/srv/site', can_confine: true },
  );
  await app.agent('default').slash(`mandate ships publish "${PUSH}=3"`);
  const [call, request] = await app.invoke('cards.list', {});
  await app.open('cards', call!.id);
  await shows(page, 'Confined to its project');
  await inspect(page, 'confinement-card');
  await app.open('cards', request!.id);
  await shows(page, `Without a card, 3 times a run: ${PUSH}`);
  await inspect(page, 'confinement-request');
});
