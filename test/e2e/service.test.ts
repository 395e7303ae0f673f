// `countersign service`, against stand-ins for systemctl and loginctl.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchd } from '../../main/clients/cli/service/launchd.ts';
import { systemd } from '../../main/clients/cli/service/systemd.ts';
import { findProgram } from '../../main/system/program.ts';
import { BOT_TOKEN, startTelegram } from '../stand-ins/telegram.ts';
import { launcher, runCli, startServe } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { phoneOn } from '../support/phone.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv } from '../support/service.ts';
import { standInForSystemd } from '../support/systemd.ts';
import { inTerminal } from '../support/terminal.ts';

const ODD_NAME = 'a "b" 100%h $HOME \\ <&>';

function newUser(options = {}, more = {}) {
  needs('linux');
  const home = scratch();
  const manager = standInForSystemd(home, options);
  onTestFinished(manager.kill);
  const { ELECTRON_OVERRIDE_DIST_PATH, PATH } = process.env;
  const own = {
    PATH: manager.bin + delimiter + PATH,
    COUNTERSIGN_HOME: join(home, ODD_NAME),
    ELECTRON_OVERRIDE_DIST_PATH,
  };
  const env = { ...isolatedEnv(home), ...own, ...more };
  return { env, manager, cli: (...words: string[]) => runCli(words, { env }) };
}

test('with no terminal it installs, pairs nothing, and says what is left to do', async () => {
  const { env, manager, cli } = newUser({ mayLinger: false }, { ARCADE_API_KEY: 'arc_make_believe' });
  const { code, stdout } = await cli('service', 'install');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /starter policy[^]*running as a service[^]*enable-linger[^]*no keychain[^]*ARCADE_API_KEY is not passed[^]*No device is paired/,
    ),
  ]);
  expect(readFileSync(manager.unitFile, 'utf8')).not.toContain('arc_make_believe');
  expect(JSON.parse((await cli('devices', '--json')).stdout)).toEqual({ devices: [] });

  const first = manager.pid();
  expect((await cli('service', 'install')).stdout).not.toContain('starter policy');
  expect(manager.pid()).not.toBe(first);
  const elsewhere = await runCli(['service', 'install'], { env: { ...env, COUNTERSIGN_HOME: scratch() } });
  expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining('another data folder') });

  await cli('service', 'stop');
  expect(await cli('service', 'status')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is not running'),
  });
  expect((await cli('today')).stdout).toContain('The gate has been down');
  await startServe(env);
  expect((await cli('service', 'start')).stderr).toContain('Quit it first');
  await cli('service', 'uninstall');
  expect([existsSync(manager.unitFile), existsSync(join(env.COUNTERSIGN_HOME, 'policy.yaml'))]).toEqual([
    false,
    true,
  ]);
});

test('a phone can be the first device, and then resumes a gate that has no terminal', async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.stop());
  const { env, manager, cli } = newUser({}, { COUNTERSIGN_TELEGRAM_URL: telegram.url });
  const install = inTerminal(['node', launcher, 'service', 'install', '--telegram'], env);
  await install.answer('Paste its token here', BOT_TOKEN);
  await install.answer(/Send cards to Telegram[^]*\[y\/n\]/, 'y');
  const { code, screen } = await install.ended();
  expect([code, screen.includes(BOT_TOKEN), screen.includes('█')]).toEqual([0, false, true]);

  const phone = phoneOn(telegram);
  phone.open(/https:\/\/t\.me\S+/.exec(screen)![0]);
  await phone.message('Paired with Countersign');
  await cli('halt');
  const resuming = cli('resume');
  await phone.press(await phone.card('Resume all agents'), 'Approve');
  expect((await resuming).stdout).toBe('Agents may work.\n');
  expect((await cli('telegram', 'settings', '--daily', '7:30')).stdout).toContain('sent at 07:30');
  expect(manager.log()).not.toContain(BOT_TOKEN);
});

test('without a service manager it changes nothing, and says what to do instead', async () => {
  const { env, manager, cli } = newUser();
  writeFileSync(
    join(manager.bin, 'systemctl'),
    '#!/bin/sh\necho "Failed to connect to bus: No medium found" >&2; exit 1\n',
  );
  expect(await cli('service', 'install')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No medium found[^]*countersign serve/),
  });
  expect(await cli('pair')).toMatchObject({ code: 1, stdout: '' });
  expect([existsSync(manager.unitFile), existsSync(env.COUNTERSIGN_HOME)]).toEqual([false, false]);
});

const launch = { command: '/bin/sh', args: [ODD_NAME, 'serve'], env: { COUNTERSIGN_HOME: ODD_NAME } };

test("systemd's own parser takes the unit", ({ skip }) => {
  if (!findProgram('systemd-analyze', process.env)) skip('Needs systemd-analyze');
  const folder = scratch({ 'countersign.service': systemd({}).fileText(launch) });
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  const args = ['--user', '--generators=no', 'verify', join(folder, 'countersign.service')];
  expect(spawnSync('systemd-analyze', args, { env, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test("launchd's file is a property list that keeps every word", () => {
  needs('posix');
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const parsed = execFileSync('python3', ['-c', read], {
    input: launchd({ HOME: '/Users/you' }).fileText(launch),
  });
  expect(JSON.parse(String(parsed))).toMatchObject({
    ProgramArguments: [launch.command, ...launch.args],
    EnvironmentVariables: launch.env,
    KeepAlive: true,
  });
});
