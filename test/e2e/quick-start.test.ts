// Follows docs/quick-start.md as a new user would.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Screen } from '../../main/protocol/events.ts';
import { axeViolations, screenshots, startApp, type App } from '../support/desktop.ts';
import { startHermes, terminal, type Hermes } from '../support/hermes.ts';

const SCREENS = 'cards floor drift mandates roles catalog company tools grants receipts policy setup'.split(
  ' ',
) as Screen[];

let hermes: Hermes;
let app: App;

beforeAll(async () => {
  hermes = await startHermes();
  app = await startApp({ env: { HOME: hermes.env.HOME, HERMES_HOME: hermes.root }, args: [] });
});
afterAll(() => Promise.all([app?.close(), hermes?.stop()]));

test('on a fresh data folder, every screen opens with no error and no serious axe violation', async () => {
  for (const screen of SCREENS) {
    const page = await app.open(screen);
    await page.getByRole('heading', { level: 1, name: new RegExp(screen, 'i') }).waitFor();
    expect([screen, await axeViolations(page)]).toEqual([screen, []]);
    if (process.env.SCREENSHOTS) await screenshots(page, `${process.env.SCREENSHOTS}/fresh-${screen}`);
  }
  expect(app.pageErrors).toEqual([]);
});

test('from Setup to a first approved ship', async () => {
  const page = await app.open('setup');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await press('Install in 1 profile');
  await press('Use the starter policy…');
  await press('Put it in force');
  await page.getByText('A policy with 1 role is in force.').waitFor();
  await press('Finish setup');

  const file = join(hermes.env.HOME, 'countersign-test.txt');
  const chat = hermes.chat([terminal('touch ~/countersign-test.txt'), terminal('rm ~/countersign-test.txt')]);
  const { title } = await app.notification('$ rm ~/countersign-test.txt');
  expect(title).toBe('Deletes ~/countersign-test.txt · assistant');
  expect(existsSync(file)).toBe(true);
  await app.press('Approve', 'rm ~/countersign-test.txt');
  expect((await chat).told.at(-1)).toMatch(/founder approved/i);
  expect(existsSync(file)).toBe(false);
  await (await app.open('receipts')).getByText('touch ~/countersign-test.txt').waitFor();
});
