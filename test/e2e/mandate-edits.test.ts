// Reviewing a mandate in the smallest window: nothing is lost, replaced or switched off unasked.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type App } from '../support/desktop.ts';
import { button, inspect, shows } from '../support/screens.ts';

const job = 'weekly digest of every open issue and pull request';
let app: App;
let page: Page;
const hermesHome = () => app.env.HERMES_HOME;
const status = () => app.invoke('mandate.status', { job });
const dialog = () => page.getByRole('dialog').last();

function writeJobs(...names: string[]) {
  mkdirSync(join(hermesHome(), 'cron'), { recursive: true });
  const jobs = names.map((name) => ({ id: name.slice(0, 4), name, prompt: 'Go.' }));
  writeFileSync(join(hermesHome(), 'cron/jobs.json'), JSON.stringify({ jobs }));
}

beforeAll(async () => {
  app = await startApp({ policy: 'roles: {}\n', profiles: ['default'] });
  writeJobs(job);
  for (const day of [1, 2, 3]) {
    const run = `cron_week_2026030${day}_020000`;
    const place = { origin: 'cron', job: { id: 'week', name: job, run }, cwd: '/srv/digest' } as const;
    await app.call('default', 'read_file', { path: 'issues/1.md' }, place);
    await app.call('default', 'write_file', { path: 'reports/digest.md', content: '' }, place);
    await app
      .agent('default')
      .send('POST', '/v1/activity', { items: [{ kind: 'usage', work_order: run, cost_usd: day }] });
  }
  await app.invoke('mandate.propose', { job });
  page = await app.open('mandates');
  await page.setViewportSize({ width: 900, height: 600 });
});
afterAll(() => app?.close());

test('a double click drops one rule, which can be put back, and the legend fits', async () => {
  await button(page, 'Drop: Use read_file').dblclick();
  await button(page, 'Keep: Use read_file').waitFor();
  expect((await status()).shown!.dropped).toHaveLength(1);
  await inspect(page, 'mandates-dropped');
  await button(page, 'Keep: Use read_file').click();
  await page.getByRole('row', { name: /read_file seen 3x Edit/ }).waitFor();
  const legend = page.locator('figcaption');
  expect(await legend.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});

test('a newly seen job leaves the one in view, and its open dialog, alone', async () => {
  await button(page, 'Add a rule').click();
  await page.getByRole('textbox', { name: 'Rule' }).fill('/srv/digest/docs/');
  writeJobs(job, 'another');
  await app.invoke('mandate.list', {});
  await shows(page, 'another');
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await button(page, 'Save').click();
  await button(page, 'Drop: Read docs/**').waitFor();
});

test('nothing replaces an edited version unasked', async () => {
  const { pending } = await status();
  for (const name of ['Learn from history', 'Discard']) {
    await button(page, name).click();
    await shows(dialog(), 'would be lost');
    await button(page, 'Keep editing').click();
  }
  const file = join(hermesHome(), 'digest.yaml');
  writeFileSync(file, `mandate: 1\njob: ${job}\ntools: [read_file]\n`);
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, file);
  await app.open('setup', 'import');
  await button(page, 'Choose a mandate…').click();
  await shows(dialog(), 'the import would replace');
  expect((await status()).pending).toEqual(pending);
  await button(page, 'Discard changes').click();
  await shows(page, 'Version 1, pending');
  expect((await status()).shown!.source).toBe('imported');
});

test('only observing asks before it stops enforcement, and Undo brings that back', async () => {
  await app.invoke('mandate.approve', { job });
  await app.invoke('mandate.propose', { job });
  await shows(page, 'Version 2, pending');
  await button(page, 'Approve, only observe').click();
  await shows(dialog(), 'It is enforced now');
  await inspect(page, 'mandates-stop-enforcing');
  await button(dialog(), 'Approve, only observe').click();
  await expect.poll(status).toMatchObject({ mode: 'observe' });
  await button(page, 'Undo').click();
  await shows(dialog(), 'and be enforced');
  await button(dialog(), 'Undo').click();
  await expect.poll(status).toMatchObject({ mode: 'enforce', approved: { version: 1 } });
  writeJobs('another');
  await app.invoke('mandate.list', {});
  await shows(page, 'kept until you forget it');
  await inspect(page, 'mandates-removed');
});

test('the Floor names a run by its job and time, and a kanban task by its title', async () => {
  new Database(join(hermesHome(), 'kanban.db'))
    .exec("CREATE TABLE tasks (id, title); INSERT INTO tasks VALUES ('t_e270d12f', 'Design a shirt')")
    .close();
  await app.call('default', 'todo', {}, { origin: 'kanban', work_order: 't_e270d12f' });
  await app.open('floor', 'cron_week_20260301_020000');
  await expect
    .poll(() => page.getByLabel('Work order to replay').getByRole('option').allTextContents())
    .toEqual([
      'Design a shirt',
      ...[3, 2, 1].map((day) => `weekly digest of every op…, 2026-03-0${day} 02:00`),
    ]);
  await inspect(page, 'floor-run-names');
  await page.getByText('Work order', { exact: true }).click();
  await page.getByText(`${job}, 2026-03-03 02:00`).scrollIntoViewIfNeeded();
  await inspect(page, 'floor-run-costs');
  expect(app.pageErrors).toEqual([]);
});
