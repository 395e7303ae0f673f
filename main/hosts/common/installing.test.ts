// Installing and uninstalling, on each host's settings as people keep them.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { agentAt } from '../../../test/support/agent.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';

const FILES = {
  codex: '.codex/config.toml',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/opencode.jsonc',
};

async function startWith(host: string, settings?: string) {
  needs('posix');
  const HOME = scratch(settings === undefined ? {} : { [FILES[host]]: settings });
  const app = await startService({ env: { HOME } });
  const file = join(HOME, FILES[host]);
  const read = () => fs.readFileSync(file, 'utf8');
  return {
    app,
    HOME,
    read,
    command: (name: string) => app.invoke(`${host}.${name}`, {}),
    edit: (change: (text: string) => string) => fs.writeFileSync(file, change(read())),
    everything: () => fs.readdirSync(HOME, { recursive: true }).sort(),
    greet() {
      const badge = fs.readFileSync(join(app.home, `${host}.badge`), 'utf8');
      const payload = { hook_event_name: 'SessionStart', session_id: 'one' };
      return agentAt(app.url, badge).send('POST', `/v1/hooks/${host}`, { payload });
    },
  };
}

const THEIR_HOOK = '[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "lint"\n';
const SETTINGS = [
  ['codex', `# Mine\nmodel = "m" # the best\n\n[features] # on trial\napps = false\n\n${THEIR_HOOK}`],
  ['codex', '\ufeffmodel = "m"\r\nfeatures.apps = false'],
  ['codex', 'notes = """\n[features]\n[[hooks.Stop]]\n"""\n[features.code_mode]\nenabled = true\n'],
  ['codex', ''],
  [
    'gemini',
    '// Mine\n{\n\t"id": 1234567890123456789, /* kept */\n\t"hooks": { "BeforeTool": [{ "hooks": [{ "command": "lint" }] }] }\n}',
  ],
  ['gemini', '\ufeff{\r\n  "theme": "dark"\r\n}\r\n'],
  ['gemini', '{"hooks":{"enabled":true}}'],
  ['opencode', '{\n  // Mine\n  "permission": { "bash": "ask", },\n}\n'],
  ['opencode', '{ "permission": "allow" }'],
];

test.each(SETTINGS)(
  '%s: %j is governed once heard from, and comes back byte for byte',
  async (host, original) => {
    const { command, read, everything, greet } = await startWith(host, original);
    const before = everything();
    await command('install');
    const installed = read();
    await command('install');
    expect([read(), await command('status')]).toMatchObject([
      installed,
      { current: true, coverage: 'unconfirmed' },
    ]);
    await greet();
    expect(await command('status')).toMatchObject({ governed: true, warnings: [] });
    await command('uninstall');
    expect([read(), everything(), await command('status')]).toMatchObject([
      original,
      before,
      { hook: 'absent' },
    ]);
  },
);

test.each(Object.keys(FILES))('%s: where there was nothing, nothing is left', async (host) => {
  const { command, everything } = await startWith(host);
  expect((await command('status')).found).toBe(false);
  await command('install');
  await command('uninstall');
  expect(everything()).toEqual([]);
});

test.each([
  ['codex', SETTINGS[0]![1]!, (text) => `${text}\n[projects."/shop"]\ntrust_level = "trusted"\n`],
  ['codex', 'model = "m"\n', (text) => text.replace('"m"', '"n"')],
  ['gemini', '// Mine\n{\n  "theme": "dark"\n}\n', (text) => text.replace('dark', 'light')],
  ['opencode', '{\n  // Mine\n  "model": "a"\n}\n', (text) => text.replace('"a"', '"b"')],
])('%s: what has changed since installing is kept', async (host, original, change) => {
  const { command, edit, read } = await startWith(host, original);
  await command('install');
  edit(change);
  await command('uninstall');
  expect(read()).toBe(change(original));
});

test.each([
  ['codex', 'a = 1\nmodel = gpt\n', 'not valid TOML, at line 2'],
  ['codex', 'hooks = { Stop = [] }\n', 'written inline'],
  ['codex', 'features = { apps = false }\n', 'written inline'],
  ['gemini', '{\n"a": 1,\n}', 'not valid JSON, at line 3'],
  ['gemini', '{ "hooks": { "BeforeTool": {} } }', 'documented shape'],
  ['opencode', '[]', 'JSON object'],
  ['opencode', '{ "permission": { "**": "ask" } }', 'Rename its permission'],
])('%s: %j is left alone', async (host, original, cause) => {
  const { app, command, read, everything } = await startWith(host, original);
  const before = everything();
  await expect(command('install')).rejects.toThrow(cause);
  expect([read(), everything(), app.core.badges.has(host)]).toEqual([original, before, false]);
});

test.each([
  ['codex', 'onFailure = "block"', '', 'ungoverned'],
  ['codex', 'timeout = 600', 'timeout = 900', 'ungoverned'],
  ['codex', /trusted_hash = .*/, '$&\nenabled = false', 'ungoverned'],
  ['codex', /^features.*/, '', 'governed'],
  ['gemini', /"timeout": \d+/, '"timeout": 60000', 'ungoverned'],
  ['gemini', '"hooks": [', '"matcher": "read_file", "hooks": [', 'ungoverned'],
  ['opencode', '"**": "deny"', '"**": "deny", "bash": "allow"', 'governed'],
])(
  '%s: with %s made %j it is %s with a warning, until it is installed again',
  async (host, old, edited, coverage) => {
    const { command, edit, greet } = await startWith(host, '');
    await command('install');
    edit((text) => text.replace(old, edited));
    await greet();
    expect(await command('status')).toMatchObject({
      coverage,
      current: false,
      warnings: [expect.any(String)],
    });
    await command('install');
    await greet();
    expect(await command('status')).toMatchObject({ governed: true, current: true, warnings: [] });
  },
);

test.each([
  ['codex', '[features]\nhooks = false\n', 'ungoverned', 'feature "hooks" is off'],
  ['codex', '[features]\nunified_exec_tty = true\n', 'governed', 'type into a running command'],
  ['gemini', '{ "hooksConfig": { "enabled": false } }', 'ungoverned', 'hooksConfig.enabled is off'],
  [
    'gemini',
    '{ "hooksConfig": { "disabled": ["countersign"] } }',
    'ungoverned',
    'hooksConfig.disabled names it',
  ],
])(
  "%s: the founder's own %j stays, and is named under Not covered",
  async (host, original, coverage, gap) => {
    const { app, command, greet } = await startWith(host, original);
    await command('install');
    await greet();
    expect((await command('status')).coverage).toBe(coverage);
    expect(await app.invoke('status.gaps', {})).toContainEqual(expect.stringContaining(gap));
  },
);

test('a host that was running before its hook was installed is named until it ends', async () => {
  needs('linux');
  const { HOME, command, greet } = await startWith('codex', '');
  const running = spawn('/bin/sleep', ['60'], { argv0: 'codex', env: { HOME } });
  onTestFinished(() => void running.kill());
  // Linux gives a process's start in hundredths of a second.
  await sleep(100);
  await command('install');
  await greet();
  const warnings = [expect.stringContaining(`process ${running.pid}`)];
  expect(await command('status')).toMatchObject({ coverage: 'unconfirmed', warnings });
  running.kill();
  await expect.poll(async () => (await command('status')).governed).toBe(true);
});
