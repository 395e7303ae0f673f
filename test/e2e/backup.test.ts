// Backing up, restoring and meeting damage, from the command line and in the window.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn } from '../../main/system/paths.ts';
import { parseLines, runCli } from '../support/cli.ts';
import { addOldReceipts, pageHolding, query, zeroPages } from '../support/damage.ts';
import { startApp } from '../support/desktop.ts';
import { scratch } from '../support/scratch.ts';
import { button, inspect, SHOP, shows } from '../support/screens.ts';
import { isolatedEnv, startService } from '../support/service.ts';
import { smallDisk } from '../support/small-disk.ts';

async function usedFolder() {
  const app = await startService(SHOP);
  addOldReceipts(app.core, 300);
  await app.service.close();
  const { store } = filesIn(app.home);
  return { app, damage: () => zeroPages(store, pageHolding(store, '"old-120"')) };
}

test('with no app, export repairs a damaged store, prints all that is readable and says what is not', async () => {
  const { app, damage } = await usedFolder();
  const cli = (...args: string[]) => runCli(args, { env: app.env });
  damage();
  const { code, stdout, stderr } = await cli('export');
  const lost = Number(/Lost: (\d+) receipts/.exec(stderr)?.[1]);
  expect([code, parseLines(stdout).length]).toEqual([0, 300 - lost]);
  expect((await cli('status')).stdout).toContain(`Lost: ${lost} receipts`);
  const unread = await cli('audit', '--verify', '--json');
  expect([unread.code, JSON.parse(unread.stdout).ok]).toEqual([1, false]);
  await cli('notices', '--dismiss');
  expect((await cli('status')).stdout).not.toContain('Lost');
  expect(await cli('audit', '--verify')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Lost: ${lost} receipts`),
  });
});

test('with no app a backup is made at once, and a restore waits for the founder', async () => {
  const { app } = await usedFolder();
  const cwd = scratch();
  const cli = (...args: string[]) => runCli(args, { env: app.env, cwd });
  expect(await cli('backup')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Backed up to ${cwd}`),
  });
  const [name] = readdirSync(cwd) as [string];
  expect(await cli('restore', name, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not done yet'),
  });
  await app.restart();
  expect(app.core.cards.list()).toMatchObject([{ title: expect.stringContaining('Restore the backup of') }]);
  await app.answer(false);

  const restoring = cli('restore', name);
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  await app.answer(true);
  expect(await restoring).toMatchObject({ code: 0, stdout: expect.stringContaining('is restored') });
  expect((await cli('backup', '--list')).stdout).toContain('replaced by a restore');

  const env = isolatedEnv();
  writeFileSync(join(cwd, 'policy.yaml'), SHOP.policy);
  expect((await runCli(['backup'], { env, cwd })).stderr).toContain('nothing to back up');
  expect((await runCli(['restore', 'policy.yaml'], { env, cwd })).stderr).toContain('not a backup');
  expect(existsSync(env.COUNTERSIGN_HOME)).toBe(false);
});

test('with no data folder, a refused restore leaves nothing in the way of init, and a sound one is kept', async () => {
  const { app } = await usedFolder();
  const cwd = scratch({ 'policy.yaml': SHOP.policy });
  query(join(cwd, 'other.db'), 'PRAGMA journal_mode = WAL');
  const env = isolatedEnv();
  expect((await runCli(['restore', 'other.db'], { env, cwd })).stderr).toContain('not a backup');
  expect(readdirSync(env.COUNTERSIGN_HOME)).toEqual([]);
  expect((await runCli(['init', '--policy', 'policy.yaml', '--profile', 'default'], { env, cwd })).code).toBe(
    0,
  );

  await runCli(['backup', 'sound.backup'], { env: app.env, cwd });
  const asked = await runCli(['restore', 'sound.backup'], { env: isolatedEnv(), cwd });
  expect(asked.stderr).toContain('Not done yet');
});

test('with no app, a full disk is backed up to another', async () => {
  const disk = smallDisk();
  const app = await startService({ ...SHOP, env: { COUNTERSIGN_HOME: join(disk.folder, 'data') } });
  await app.service.close();
  disk.fill();
  const saved = await runCli(['backup', scratch()], { env: app.env });
  expect(saved).toMatchObject({ code: 0, stdout: expect.stringContaining('Backed up to') });
});

test('the window tells of a repair, and Setup backs up and restores', async () => {
  const used = await usedFolder();
  const earlier = join(scratch(), 'earlier.backup');
  await runCli(['backup', earlier], { env: used.app.env });
  used.damage();
  const app = await startApp({ env: { COUNTERSIGN_HOME: used.app.home } });
  onTestFinished(() => app.close());
  const page = await app.open('setup', 'backups');
  await shows(page, 'The store was damaged, and part of it is lost.');
  await inspect(page, 'backups-empty');
  await button(page, /^Read: The store/).click();
  await shows(page, /Lost: \d+ receipts/);
  await inspect(page, 'backups-notice');
  await button(page, 'Mark as read').click();
  await button(page, /^Read: The store/).waitFor({ state: 'detached' });

  const later = join(scratch(), 'later.backup');
  await app.electron.evaluate(
    ({ dialog }, [filePath, picked]) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
    },
    [later, earlier] as const,
  );
  await button(page, 'Back up…').click();
  await shows(page, `Backed up to ${later}`);
  await app.invoke('settings.set', { card_seconds: 60 });
  await app.invoke('badges.revoke', { profile: 'finance' });
  await button(page, 'Restore from a file…').click();
  await shows(page, 'These badges were revoked since, and stay so: finance.');
  await inspect(page, 'backups-review');
  await button(page, 'Restore').click();
  await shows(page, /The backup of .* is restored/);
  await shows(page, 'Replaced by a restore');
  await inspect(page, 'backups-restored');
  expect(await app.invoke('receipts.verify')).toMatchObject({ ok: true, lostToDamage: 0 });
  expect([(await app.invoke('settings.get')).card_seconds, app.pageErrors]).toEqual([300, []]);
});
