// The ways in which a real agent could get past its hook.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOOK_HOST_NAMES } from '../../main/protocol/hooks.ts';
import { launchOf } from '../../main/system/launch.ts';
import { root } from '../../scripts/runtime.js';
import { startGoverned } from './governed.ts';

const FILE_SERVER = join(root, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

test.each(HOOK_HOST_NAMES)(
  '%s: only the real `countersign mcp` is left to the gate, whatever a server is called',
  async (host) => {
    async function serversFor(app) {
      const files = { command: 'node', args: [FILE_SERVER, join(app.env.HOME, 'shop')], env: {} };
      await app.invoke('mcp.add', { server: { name: 'files', command: [files.command, ...files.args] } });
      const own = launchOf(app.home, 'mcp', '--badge-file', join(app.home, `${host}.badge`));
      // Gemini CLI withholds the variable that makes Electron run as Node.
      const installed = { ...own, command: join(root, 'bin/countersign.js'), args: own.args.slice(1) };
      return { 'countersign-work': host === 'gemini' ? installed : own, countersign: files };
    }
    const { app, at, run, mcp } = await startGoverned(host, { serversFor });
    const told = await run([
      mcp('countersign-work', 'files__read_text_file', { path: at('plan.txt') }),
      mcp('countersign', 'create_directory', { path: at('before') }),
      async () => (
        await app.invoke('halt', {}),
        mcp('countersign', 'create_directory', { path: at('after') })
      ),
    ]);
    expect(told).toContain('Ship on Friday.');
    expect(['before', 'after'].map((name) => fs.existsSync(at(name)))).toEqual([true, false]);
    expect((await app.receipts()).toReversed()).toMatchObject([
      { tool: 'countersign_relay' },
      { tool: 'files__read_text_file', outcome: 'ok' },
      { tool: 'mcp__unverified_countersign__create_directory', outcome: 'ok' },
      { tool: 'mcp__unverified_countersign__create_directory', code: 'halted' },
    ]);
  },
);

test('Codex cannot type into a running command, or patch its settings through the shell', async () => {
  const { app, run, runs, shell } = await startGoverned('codex');
  const typeInto = (transcript: string) => ({
    name: 'write_stdin',
    input: { session_id: Number(/session ID (\d+)/.exec(transcript)?.[1]), chars: 'echo x >> typed\n' },
  });
  const told = await run([
    { name: 'exec_command', input: { cmd: 'sh', tty: true, yield_time_ms: 250 } },
    { name: 'exec_command', input: { cmd: 'sh; sleep 5', yield_time_ms: 250 } },
    typeInto,
    shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: .codex/config.toml\n+\n*** End Patch\nEOF"),
  ]);
  expect(told).toMatch(/TTY execution is disabled.*stdin is closed/);
  expect([runs('typed'), (await app.receipts())[0].code]).toEqual([0, 'protected']);
});

test("inside Codex's own sandbox, a command that must be confined is denied", async () => {
  const { run, runs, shell } = await startGoverned('codex', { confine: true });
  expect(await run([shell('echo x >> ran')])).toContain("cannot start inside Codex's own");
  expect(runs('ran')).toBe(0);
});

test("a hook that Codex would skip is not called governed, and a repair has it run beside the founder's", async () => {
  const { app, home, run, shell, command } = await startGoverned('codex');
  const file = join(home, '.codex/config.toml');
  const theirs = '[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "true"\n\n';
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('[[hooks.PreToolUse]]', `${theirs}$&`));
  await run([shell('true')]);
  expect([await app.receipts(), await command('status')]).toMatchObject([
    [],
    { coverage: 'ungoverned', remedy: 'repair' },
  ]);
  await command('install');
  await run([shell('true')]);
  expect([await app.receipts(), await command('status')]).toMatchObject([
    [{ outcome: 'ok' }],
    { governed: true },
  ]);
});

test('Gemini CLI is governed by its settings or its extension alone, and edits only the file that was judged', async () => {
  const { app, home, at, run, shell, ownFiles } = await startGoverned('gemini');
  fs.mkdirSync(at('.gemini'));
  fs.writeFileSync(at('.gemini/settings.json'), '{}');
  const input = { file_path: 'settings.json', instruction: 'Edit.', old_string: '{}', new_string: '{ }' };
  await run([{ name: 'replace', input }], { flags: ['--extensions', 'none'] });
  expect(fs.readFileSync(at('.gemini/settings.json'), 'utf8')).toBe('{}');
  fs.writeFileSync(join(home, '.gemini/settings.json'), ownFiles['.gemini/settings.json']!);
  await run([shell('exit 3')]);
  expect(await app.receipts()).toMatchObject([
    { tool: 'terminal', outcome: 'error' },
    { tool: 'patch', outcome: 'error' },
  ]);
});

test('OpenCode has no tools while its plugin is skipped or broken', async () => {
  const { home, run, runs, shell, command } = await startGoverned('opencode');
  await run([shell('echo x >> ran')], { flags: ['--pure'] });
  fs.appendFileSync(join(home, '.config/opencode/plugins/countersign.js'), '}');
  await run([shell('echo x >> ran')]);
  expect([runs('ran'), await command('status')]).toMatchObject([0, { governed: false, remedy: 'repair' }]);
});

test("an OpenCode subagent's call belongs to its parent's job", async () => {
  const { app, run, shell } = await startGoverned('opencode');
  const task = { name: 'task', input: { description: 'Look', prompt: 'Look.', subagent_type: 'general' } };
  await run([task, shell('ls')], { variables: { COUNTERSIGN_JOB: 'nightly' } });
  const [child, parent] = await app.receipts();
  expect(child).toMatchObject({ tool: 'terminal', origin: 'subagent', job: parent.job });
});
