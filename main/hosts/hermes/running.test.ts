// Hermes's records of its gateway are written as its gateway/status.py writes them, for processes that the test starts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SHOP_VERBS } from '../../../test/support/company.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { mayHaveGateway } from './gateways.ts';
import { listProfiles, profileAt } from './home.ts';

/** A process that does nothing, under the name that Hermes's has. */
async function startProcess(openFile?: string) {
  needs('linux');
  const program = join(scratch(), 'hermes');
  fs.symlinkSync('/bin/sleep', program);
  const input = openFile ? fs.openSync(openFile, 'a+') : 'ignore';
  const child = spawn(program, ['600'], { argv0: 'sleep', stdio: [input, 'ignore', 'ignore'] });
  await once(child, 'spawn');
  if (input !== 'ignore') fs.closeSync(input);
  onTestFinished(() => void child.kill());
  const start_time = Number(fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ')[21]);
  return { record: { pid: child.pid!, start_time }, end: () => child.kill() && once(child, 'exit') };
}

async function startWithHermes(hermesScript = 'exit 1') {
  const root = scratch({
    'config.yaml': '',
    'profiles/cio/config.yaml': '',
    'bin/hermes': `#!/bin/sh\n${hermesScript}`,
  });
  fs.chmodSync(join(root, 'bin/hermes'), 0o755);
  const app = await startService({
    profiles: [],
    env: { HERMES_HOME: root, HERMES_BIN: join(root, 'bin/hermes') },
  });
  const pathIn = (profile: string, name: string) => join(profileAt(root, profile).home, name);
  function write(profile: string, name: string, value: object) {
    fs.mkdirSync(dirname(pathIn(profile, name)), { recursive: true });
    fs.writeFileSync(pathIn(profile, name), JSON.stringify(value));
  }
  const coverage = async () => (await app.invoke('hermes.status', {})).profiles;
  return {
    app,
    root,
    pathIn,
    write,
    coverage,
    states: async () => (await coverage()).map(({ state, processes }) => `${state} ${processes.length}`),
    install: () => app.invoke('hermes.install', {}),
    recordGateway(record: object, served_profiles: string[] = []) {
      write('default', 'gateway.pid', { ...record, kind: 'hermes-gateway' });
      write('default', 'gateway_state.json', { ...record, gateway_state: 'running', served_profiles });
    },
    reportLoaded(profile: string, record: { pid: number }, fields: object = {}) {
      const { mtimeNs } = fs.statSync(pathIn(profile, 'plugins/countersign/__init__.py'), { bigint: true });
      const report = {
        ...record,
        profile,
        plugin_written: String(mtimeNs),
        for_all_profiles: false,
        ...fields,
      };
      write(profile, `countersign/loaded/${record.pid}.json`, report);
    },
  };
}

test('one gateway for all profiles has to report for each, except on Hermes 0.19', async () => {
  const { install, states, coverage, recordGateway, reportLoaded } = await startWithHermes();
  const { record } = await startProcess();
  recordGateway(record, ['default', 'cio']);
  expect((await install()).message).toContain('The gateway that runs default, cio has yet to load');
  expect(await states()).toEqual(['needs_restart 1', 'needs_restart 1']);

  reportLoaded('default', record);
  // As `hermes profile create --clone-all` copies it.
  reportLoaded('cio', record, { profile: 'default' });
  expect(await states()).toEqual(['governed 1', 'needs_restart 1']);
  expect((await coverage())[1]!.cause).toContain(`the gateway of default (process ${record.pid})`);
  reportLoaded('default', record, { for_all_profiles: true });
  expect(await states()).toEqual(['governed 1', 'governed 1']);
});

test('the record of a process that has ended proves nothing, even if its id is in use again', async () => {
  const { app, install, states, pathIn, recordGateway, reportLoaded } = await startWithHermes();
  await install();
  const { record, end } = await startProcess();
  const earlier = { ...record, start_time: record.start_time - 1 };
  recordGateway(earlier);
  reportLoaded('default', earlier);
  expect(await states()).toEqual(['governed 0', 'governed 0']);
  recordGateway(record);
  expect([await states(), mayHaveGateway(listProfiles(app.env.HERMES_HOME))]).toEqual([
    ['needs_restart 1', 'governed 0'],
    true,
  ]);
  await end();
  expect([await states(), mayHaveGateway(listProfiles(app.env.HERMES_HOME))]).toEqual([
    ['governed 0', 'governed 0'],
    false,
  ]);
  expect(fs.readdirSync(pathIn('default', 'countersign/loaded'))).toEqual([]);
});

test('a plugin that cannot report is offered the update, and an update then needs a restart', async () => {
  const { app, install, coverage, pathIn, recordGateway, reportLoaded } = await startWithHermes();
  await install();
  const { record } = await startProcess();
  recordGateway(record);
  fs.rmSync(pathIn('default', 'plugins/countersign/load_report.py'));
  expect((await coverage())[0]).toMatchObject({ state: 'outdated', installHelps: true, restartHelps: false });

  expect(await app.invoke('hermes.restart', {})).toMatchObject({ ok: false, profiles: [] });

  reportLoaded('default', record);
  await install();
  expect((await coverage())[0]).toMatchObject({
    state: 'needs_restart',
    cause: expect.stringMatching(/earlier copy of the plugin$/),
    restartHelps: true,
  });
});

test('a revoked badge is not said to block a gateway that never loaded the plugin', async () => {
  const { app, install, states, coverage, recordGateway } = await startWithHermes();
  await install();
  recordGateway((await startProcess()).record);
  for (const profile of ['default', 'cio']) app.core.badges.revoke(profile);
  expect(await states()).toEqual(['needs_restart 1', 'blocked 0']);
  expect((await coverage())[0]).toMatchObject({ installHelps: true, restartHelps: false });
});

test('a chat that has been open since before the install is named, until it is closed', async () => {
  const { install, states, coverage, pathIn } = await startWithHermes();
  const { record, end } = await startProcess(pathIn('cio', 'state.db'));
  await install();
  // The system counts a process's age in hundredths of a second, which the install may not have taken.
  const later = new Date(Date.now() + 5000);
  fs.utimesSync(pathIn('cio', 'countersign/install.json'), later, later);
  expect((await install()).message).toContain(
    `Close and reopen the Hermes that is open (process ${record.pid})`,
  );
  expect((await coverage())[1]).toMatchObject({ state: 'needs_restart', restartHelps: false });
  await end();
  expect(await states()).toEqual(['governed 0', 'governed 0']);
});

test('a gateway with a control socket reloads on installing, with no restart', async () => {
  const { app, root, install, states, recordGateway, reportLoaded } = await startWithHermes();
  const { record } = await startProcess();
  recordGateway(record, ['default', 'cio']);
  const asked: string[] = [];
  const control = createServer((socket) =>
    socket.once('data', (line) => {
      const { verb, params } = JSON.parse(String(line));
      asked.push(`${verb} ${params.home}`);
      reportLoaded(params.home === root ? 'default' : 'cio', record);
      socket.end(`${JSON.stringify({ ok: true, protocol: 1, id: 1, result: { reloaded: true } })}\n`);
    }),
  );
  const path = join(scratch(), 'gw.sock');
  await once(control.listen(path), 'listening');
  onTestFinished(() => void control.close());
  fs.writeFileSync(join(root, 'gateway.sock.path'), path);

  expect((await install()).message).toBe('Installed in default, cio.');
  expect(await states()).toEqual(['governed 1', 'governed 1']);
  expect((await app.invoke('hermes.restart', {})).message).toContain('No gateway was restarted');
  expect(asked).toEqual([`reload-plugins ${root}`, `reload-plugins ${join(root, 'profiles/cio')}`]);
});

test("a restart that fails gives Hermes's reason and what to do, and an agent cannot ask for one", async () => {
  const { app, install, states, recordGateway } = await startWithHermes('echo "$* is refused" >&2; exit 1');
  recordGateway((await startProcess()).record);
  await install();
  await expect(app.invoke('hermes.restart', {})).rejects.toThrow(
    /did not restart.*`hermes gateway run`.*-p default gateway restart is refused/,
  );
  expect(await states()).toEqual(['needs_restart 1', 'governed 0']);
  const asAgent = app.service.request('hermes.restart', {}, { kind: 'badge', profile: 'cio' });
  await expect(asAgent).rejects.toThrow('not open to agents');
});

test('founding makes no job or task while a running gateway has not loaded the plugin', async () => {
  const { app, root, recordGateway } = await startWithHermes(`
    echo "$3 $4" >> "$HERMES_HOME/commands"
    [ "$3" = profile ] || exit 1
    for name; do :; done
    mkdir "$HERMES_HOME/profiles/$name"`);
  recordGateway((await startProcess()).record);
  await app.invoke('catalog.import', { text: JSON.stringify({ verbs: SHOP_VERBS }) });
  await expect(app.invoke('company.found', { source: 'shirt-shop' })).rejects.toThrow('did not restart');
  const commands = fs.readFileSync(join(root, 'commands'), 'utf8').trim().split('\n');
  expect([...new Set(commands)]).toEqual(['profile create', 'gateway restart']);
});

test('a gateway that Hermes 0.19 will not restart as a service is replaced instead', async () => {
  const { app, install, recordGateway } = await startWithHermes(`
    [ "$4" = restart ] && echo 'Cannot restart gateway as a service — linger is not enabled.' && exit 0
    echo "$* was tried"; exit 1`);
  recordGateway((await startProcess()).record);
  await install();
  await expect(app.invoke('hermes.restart', {})).rejects.toThrow('gateway run --replace was tried');
});
