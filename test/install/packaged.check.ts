// The fuses shut Playwright out, so this drives the packaged app as a person would: endpoint, D-Bus and mouse.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scriptLine } from '../../main/hosts/common/hook-script.ts';
import { root } from '../../scripts/runtime.js';
import { jsonLines, parseLines } from '../support/cli.ts';
import { startDesktopSession, stopProcess, until } from '../support/desktop-session.ts';
import { MAIL_POLICY } from '../support/desktop.ts';
import { needs } from '../support/needs.ts';
import { openService } from '../support/open-service.ts';
import { scratch } from '../support/scratch.ts';
import { expectDemoAndServe, installed, run, usersEnv } from './installed.ts';

const folder = mkdtempSync(join(tmpdir(), 'cs-packaged-'));
const release = join(folder, 'release');
let program: string[];
let resources: string;

const build = (...targets: string[]) =>
  run(['node', 'scripts/package.js', ...targets, `--config.directories.output=${release}`], root, {
    ...usersEnv,
    ELECTRON_BUILDER_COMPRESSION_LEVEL: '1',
  });
const built = (name: RegExp) =>
  join(
    release,
    readdirSync(release).find((each) => name.test(each))!,
  );

const PACKAGERS = {
  async linux() {
    await build('--linux', 'dir', 'tar.gz');
    const app = join(folder, 'app');
    mkdirSync(app);
    await run(['tar', 'xzf', built(/\.tar\.gz$/), '--strip-components=1'], app);
    // Chromium's sandbox does not start as root, nor in most containers.
    return { program: [join(app, 'countersign'), '--no-sandbox'], resources: join(app, 'resources') };
  },
  async darwin() {
    await build('--mac', 'dir');
    const app = join(built(/^mac/), 'Countersign.app/Contents');
    return { program: [join(app, 'MacOS/Countersign')], resources: join(app, 'Resources') };
  },
  async win32() {
    await build('--win', 'dir');
    const app = built(/^win.*-unpacked$/);
    return { program: [join(app, 'Countersign.exe')], resources: join(app, 'resources') };
  },
};

beforeAll(async () => void ({ program, resources } = await PACKAGERS[process.platform]()));
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

test('a ship is approved on its notification, and the tray halts', async () => {
  const desktop = await startDesktopSession();
  onTestFinished(desktop.close);
  const app = installed(program, desktop.env);
  await app.init();
  // Windows starts it with this switch when a leftover notification is clicked.
  const running = await app.start('--disable-gpu', '-Embedding');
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

test('the binary takes the same commands', async () => {
  await expectDemoAndServe(program);
});

test('with no display and no command, it acts as serve', async () => {
  needs('linux');
  const app = installed(program);
  await app.init();
  await app.start();
  expect(await app.call('writer', 'Gmail.SendEmail')).toMatchObject({ code: 'needs_human' });
});

// On Windows, Electron replaces `process.stdin` with a stream that has already ended.
describe('standard input', () => {
  async function serving() {
    const app = installed(program);
    await app.init();
    await app.start('serve');
    return { ...app, env: { ...app.env, COUNTERSIGN_BADGE: app.badges.writer! } };
  }

  test('policy decide reads all of a pipe, and of a file', async () => {
    // More than a pipe holds at once.
    const calls = jsonLines(Array(2000).fill({ role: 'writer', tool: 'Gmail.ListEmails', input: {} }));
    const cwd = scratch({ 'policy.yaml': MAIL_POLICY, 'calls.jsonl': calls });
    const { env } = installed(program);
    const [binary, ...args] = [...program, 'policy', 'decide', 'policy.yaml'];
    const piped = await run([binary!, ...args], cwd, env, calls);
    expect(parseLines(piped.trim()).filter(({ allowed }) => allowed)).toHaveLength(2000);

    const file = openSync(join(cwd, 'calls.jsonl'), 'r');
    onTestFinished(() => closeSync(file));
    expect(spawnSync(binary!, args, { cwd, env, stdio: [file], encoding: 'utf8' }).stdout).toBe(piped);
  });

  test("Claude Code's hook reads its payload", async () => {
    const app = await serving();
    const payload = {
      hook_event_name: 'PreToolUse',
      session_id: 'session',
      cwd: app.folder,
      tool_name: 'Bash',
      tool_input: { command: 'echo through the pipe' },
      tool_use_id: 'toolu_1',
    };
    JSON.parse(await run([...program, 'hook', 'claude-code'], app.folder, app.env, JSON.stringify(payload)));
    expect(await app.command('audit', '--json')).toContain('echo through the pipe');
  });

  test('the hook that it keeps in the data folder asks it', async () => {
    needs('posix');
    const app = installed(program);
    await app.init();
    const installing = await openService({ env: app.env });
    await installing.founder.invoke('codex.install', {});
    await installing.close();
    rmSync(join(app.env.COUNTERSIGN_HOME, 'hooks/hook'));
    await app.start('serve');
    await app.command('halt');
    const hook = ['/bin/sh', '-c', scriptLine(app.env.COUNTERSIGN_HOME, 'codex', 'ask', [])];
    const payload = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'touch a' } });
    expect(await run(hook, app.folder, {}, payload)).toMatch(/"permissionDecision":"deny".*halted/);
  });

  test('mcp answers requests while its input stays open', async () => {
    const { env } = await serving();
    const [command, ...args] = [...program, 'mcp'];
    const client = new Client({ name: 'check', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ command: command!, args, env }));
    expect(client.getServerVersion()?.name).toMatch(/countersign/i);
    expect(await client.ping()).toEqual({});
  });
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
    expect(filesIn(resources, 'app.asar.unpacked', name)).toEqual(filesIn(root, name));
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
