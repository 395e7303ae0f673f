// The fuses shut Playwright out, so this drives the packaged app as a person would: endpoint, D-Bus and mouse.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/runtime.js';
import { startDesktopSession, stopProcess, until } from '../support/desktop-session.ts';
import { scratch } from '../support/scratch.ts';
import { expectDemoAndServe, installed, run, usersEnv } from './installed.ts';

const folder = mkdtempSync(join(tmpdir(), 'cs-packaged-'));
// Chromium's sandbox does not start as root, nor in most containers.
const program = [join(folder, 'app/countersign'), '--no-sandbox'];

beforeAll(async () => {
  const release = join(folder, 'release');
  const build = [
    'node',
    'scripts/package.js',
    '--linux',
    'dir',
    'tar.gz',
    `--config.directories.output=${release}`,
  ];
  await run(build, root, { ...usersEnv, ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' });
  const archive = readdirSync(release).find((name) => name.endsWith('.tar.gz'))!;
  mkdirSync(join(folder, 'app'));
  await run(['tar', 'xzf', join(release, archive), '--strip-components=1'], join(folder, 'app'));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('a ship is approved on its notification, and the tray halts', async () => {
  const desktop = await startDesktopSession();
  onTestFinished(desktop.close);
  const app = installed(program, desktop.env);
  await app.init();
  const running = await app.start('--disable-gpu');
  await until(() => desktop.run('xdotool', 'search', '--onlyvisible', '--name', '^Countersign$'));

  const { body } = await app.agent('writer').send('POST', '/v1/commands/arcade.status', {});
  expect(JSON.stringify(body)).toContain('"keychain":true');

  const input = { to: 'customer@example.com' };
  const ship = await app.call('writer', 'Gmail.SendEmail', input);
  await desktop.press('Approve', 'customer@example.com');
  expect(await ship.settled).toMatchObject({ state: 'approved' });

  const second = await app.call('writer', 'Gmail.SendEmail', { to: 'second@example.com' });
  await desktop.notification('second@example.com');
  await desktop.chooseInTray(0);
  expect(await second.settled).toMatchObject({ state: 'denied', code: 'halted' });

  await stopProcess(running);
  await expect(app.command('--remote-debugging-port=0')).rejects.toMatchObject({ code: 2 });
  await app.start('--disable-gpu', '--hidden');
  expect(await app.call('writer', 'Gmail.WriteDraftEmail')).toMatchObject({ code: 'halted' });
});

test('with no display, the binary takes the same commands', async () => {
  await expectDemoAndServe(program);
});

test('with no display and no command, it acts as serve', async () => {
  const app = installed(program);
  await app.init();
  await app.start();
  expect(await app.call('writer', 'Gmail.SendEmail')).toMatchObject({ code: 'needs_human' });
});

test('exit codes tell a failed check from a wrong call', async () => {
  const app = installed(program);
  const broken = join(scratch({ 'policy.yaml': 'rolse: {}\n' }), 'policy.yaml');
  await expect(app.command('policy', 'check', broken)).rejects.toMatchObject({ code: 1 });
  await expect(app.command('no-such-command')).rejects.toMatchObject({ code: 2 });
});

test('the plugin and the policies are whole, as real files that it can read', async () => {
  const filesIn = (...path: string[]) =>
    readdirSync(join(...path), { recursive: true, encoding: 'utf8' })
      .filter((name) => !/^tests|cache/.test(name))
      .sort();
  for (const name of ['plugin', 'policies']) {
    expect(filesIn(folder, 'app/resources/app.asar.unpacked', name)).toEqual(filesIn(root, name));
  }
  const [template] = filesIn(root, 'policies/companies');
  expect(await installed(program).command('templates')).toContain(basename(template!, '.yaml'));
});

test('the fuses keep it from being used as Node', async () => {
  const script = join(scratch(), 'script.cjs');
  writeFileSync(script, 'console.log("ran as Node")');
  const app = installed(program, { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--require ${script}` });
  const help = await app.command('--help');
  expect(help).toContain('Usage: countersign');
  expect(help).not.toContain('ran as Node');
});
