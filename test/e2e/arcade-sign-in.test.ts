import { expect, test } from 'vitest';
import { GRACE_MS } from '../../verifier/verifier.ts';
import { PROVIDER_TOKEN } from '../stand-ins/arcade-accounts.ts';
import { startWithArcade } from '../support/arcade.ts';
import { startBrowser } from '../support/browser.ts';
import { runCli } from '../support/cli.ts';
import { fakeClock } from '../support/clock.ts';
import { axeViolations } from '../support/desktop.ts';
import { filesHolding } from '../support/files-holding.ts';

test('in a real browser, two roles connect one app, and each then calls under its own user_id', async () => {
  const clock = fakeClock();
  const { app, arcade, execute } = await startWithArcade({ clock, arcade: { missingSignIn: 'forbidden' } });
  // Another site than the verifier's, as the real one is, so that the cookie has to survive a cross-site return.
  arcade.url = arcade.url.replace('127.0.0.1', 'localhost');
  expect((await execute('default', 'Gmail.ListEmails')).outcome).toBe('authorization_required');
  const linkOf = async (role: string) =>
    /http\S+/.exec((await runCli(['connect', 'gmail', '--role', role], { env: app.env })).stdout)![0];
  const links = { support: await linkOf('support'), sales: await linkOf('sales') };
  const browser = await startBrowser();
  const [page, elsewhere] = [await browser.newPage(), await browser.newPage()];

  async function consentAs(role: keyof typeof links) {
    await page.goto(links[role]);
    await page.getByRole('button', { name: 'Allow' }).click();
    await page.getByRole('heading', { name: 'Finish signing in' }).waitFor();
    return page.url();
  }
  async function finishAs(role: string) {
    await page.getByRole('button', { name: new RegExp(`Connect Gmail.* as ${role}`) }).click();
    await page.getByRole('heading', { name: /^Connected Gmail/ }).waitFor();
  }

  const returnUrl = await consentAs('support');
  await elsewhere.goto(returnUrl);
  expect(await elsewhere.textContent('h1')).toBe('This sign-in did not start here');
  expect(await axeViolations(page)).toEqual([]);
  expect(arcade.confirmations).toEqual([]);
  await finishAs('support');
  await page.goto(returnUrl);
  expect(await page.textContent('h1')).toBe('This sign-in is already finished');
  expect((await execute('sales', 'Gmail.ListEmails')).outcome).toBe('authorization_required');

  await consentAs('sales');
  await finishAs('sales');
  expect(arcade.confirmations.map(({ user_id }) => user_id)).toEqual(['acme/support', 'acme/sales']);
  clock.advance(GRACE_MS);
  await expect.poll(() => fetch(returnUrl).catch(() => 'closed')).toBe('closed');

  arcade.executions.length = 0;
  for (const profile of ['default', 'sales'])
    expect((await execute(profile, 'Gmail.ListEmails')).outcome).toBe('ok');
  expect(arcade.executions.map(({ user_id }) => user_id)).toEqual(['acme/support', 'acme/sales']);
  expect(filesHolding(app.home, PROVIDER_TOKEN)).toEqual([]);
});
