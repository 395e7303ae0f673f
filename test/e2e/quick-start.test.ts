// Follows docs/quick-start.md as a new user would.
import { execFileSync } from 'node:child_process';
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
  app = await startApp({ env: { HERMES_HOME: hermes.root }, args: [] });
  const script =
    'git init -q -b main && git commit -q --allow-empty -m first && git init -q --bare ../remote && git remote add origin ../remote';
  const identity = { GIT_AUTHOR_NAME: 'test', GIT_COMMITTER_NAME: 'test', EMAIL: 'test@example.com' };
  execFileSync('sh', ['-c', `${script} && git config push.default current`], {
    cwd: hermes.workdir,
    env: { ...hermes.env, ...identity },
  });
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

  const chat = hermes.chat([terminal('git status'), terminal('git push --dry-run')]);
  await app.press('Approve', 'git push --dry-run');
  const [status, push] = (await chat).told;
  expect(status).toContain('On branch main');
  expect(push).toContain('new branch');
  expect(push).toMatch(/founder approved/i);
  await (await app.open('receipts')).getByText('git push --dry-run').waitFor();
});
