import Database from 'better-sqlite3';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/desktop.ts';
import { inspect, SHOP, shows } from '../support/screens.ts';

test('the tray and the window say that calls are denied, and a halt from the tray holds', async () => {
  const app = await startApp(SHOP);
  onTestFinished(() => app.close());
  const page = await app.open('cards');
  const headline = async () => (await app.trayMenu())[0]?.label;
  const intruder = new Database(join(app.home, 'store/countersign.db')).exec('BEGIN EXCLUSIVE');
  expect((await app.call('support', 'Gmail.ListEmails')).code).toBe('gate_error');
  await app.notification('Every call is being denied');
  await expect.poll(headline).toBe('Countersign is denying every call: another program has locked the store');
  await shows(page, 'Every call is being denied.');

  await app.clickTray('Halt all agents');
  await shows(page, 'All agents are halted.');
  await inspect(page, 'outage');
  expect(JSON.stringify(await app.notifications())).not.toContain('not halted');
  await app.stop('SIGKILL');
  intruder.close();
  await app.restart();
  await expect.poll(headline).toBe('Countersign is halted');
});
