// One tray, its own gate and two others, which run in this process.
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { MAIL_POLICY, startApp } from '../support/desktop.ts';
import { button, inspect, shows } from '../support/screens.ts';
import { startService } from '../support/service.ts';

test('a tray keeps several gates apart, halts them all, and lets one go', async () => {
  const app = await startApp({ policy: MAIL_POLICY, profiles: ['writer'] });
  onTestFinished(() => app.close());
  const page = await app.open('setup', 'gates');
  const trayLabels = async () => (await app.trayMenu()).map(({ label }) => label);
  async function pairWith(name: string) {
    const gate = await startService({ policy: MAIL_POLICY, profiles: ['writer'], founderAt: 'nowhere' });
    const { link } = await gate.invoke('devices.pair', {});
    await page.evaluate((wanted) => window.countersign.desktop('pairGate', wanted), { link, name });
    await expect.poll(() => gate.core.devices.canAnswer()).toBe(true);
    return gate;
  }
  const [shop, other] = [await pairWith('shop'), await pairWith('this computer')];
  await expect
    .poll(trayLabels)
    .toEqual(expect.arrayContaining(['shop: running', 'this computer 2: running']));

  await button(page, 'Change this computer 2').click();
  await page.getByLabel('Name', { exact: true }).fill('lab');
  await page.getByLabel('Address', { exact: true }).fill('two words');
  await button(page, 'Save').click();
  await shows(page, 'is not an address');
  await page.getByLabel('Address', { exact: true }).fill('localhost');
  await button(page, 'Save').click();
  await shows(page.getByRole('row', { name: /lab localhost:\d+/ }), 'Connected');

  // With no notifications, each gate has a card window of its own.
  await app.desktop.stopNotifications();
  const { call_id } = await other.agent().call('Gmail.SendEmail', { subject: 'From the lab' });
  const cardWindow = await app.cardWindow();
  await shows(cardWindow.getByRole('article'), /^lab$/);
  await inspect(cardWindow, 'gates-card-window');
  await shows(await app.open('cards'), '1 card waits on lab');
  await inspect(page, 'gates-elsewhere');
  await cardWindow.getByRole('button', { name: /^Deny/ }).click();
  expect((await other.agent().wait(call_id)).code).toBe('refused');
  await app.desktop.startNotifications();

  const halts = async () => [
    (await app.invoke('status')).halted,
    ...[shop, other].map(({ core }) => Boolean(core.halt.current)),
  ];
  await page.keyboard.press('Control+.');
  await expect.poll(halts).toEqual([true, true, true]);
  // The menu changes as each gate reports, and a click goes by an item's position.
  await expect.poll(trayLabels).toContain('Resume');
  await app.clickTray('shop: halted', 'Resume only this gate');
  await expect.poll(halts).toEqual([true, false, true]);
  await expect
    .poll(async () => (await trayLabels()).slice(0, 2))
    .toEqual(['Countersign is halted here, shop is running, lab is halted', 'Halt all agents']);
  await inspect(page, 'gates-some-halted');
  await button(page, 'Resume every gate').click();
  await expect.poll(halts).toEqual([false, false, false]);
  expect((await runCli(['halt'], { env: app.env })).stderr).toContain('To halt shop and lab too');

  await app.open('setup', 'gates');
  await button(page, 'Remove shop').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await expect.poll(() => shop.core.pairedDevices.list()).toEqual([]);
  expect(app.pageErrors).toEqual([]);
  await app.restart();
  await expect.poll(async () => (await trayLabels())[0]).toBe('Countersign is halted here, lab is running');
});
