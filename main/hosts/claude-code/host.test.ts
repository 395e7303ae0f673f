import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentAt } from '../../../test/support/agent.ts';
import { editJson, releasedHooks } from '../../../test/support/claude-code.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';

const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
const original = `${JSON.stringify({ model: 'opus', hooks: { PreToolUse: [theirs] }, env: {} }, null, 4)}\n`;

async function startWith(settings) {
  const folder = scratch({ 'settings.json': settings });
  const app = await startService({ env: { CLAUDE_CONFIG_DIR: folder } });
  const file = join(folder, 'settings.json');
  return {
    app,
    file,
    read: () => fs.readFileSync(file, 'utf8'),
    status: () => app.invoke('claudeCode.status', {}),
    /** What the hook sends when a session starts. */
    greet(session: string, badge = fs.readFileSync(join(app.home, 'claude-code.badge'), 'utf8')) {
      return agentAt(app.url, badge).send('POST', '/v1/hooks/claude-code', {
        payload: { hook_event_name: 'SessionStart', session_id: session },
      });
    },
  };
}

test('installing keeps the rest, can be repeated, and uninstalling restores the file', async () => {
  const { app, read, status } = await startWith(original);
  expect(await app.invoke('status.gaps', {})).toContain('Claude Code is not governed.');
  const { backup } = await app.invoke('claudeCode.install', {});
  const badge = fs.readFileSync(join(app.home, 'claude-code.badge'), 'utf8');
  await app.invoke('claudeCode.install', {});
  expect(fs.readFileSync(backup, 'utf8')).toBe(original);
  expect(JSON.parse(read()).hooks.PreToolUse).toMatchObject([theirs, { hooks: [{ onFailure: 'block' }] }]);
  expect(read()).not.toContain(badge);
  expect(app.core.badges.holderOf(badge).profile).toBe('claude-code');
  expect(app.core.badges.holderOf(badge).host).toBe('claude-code');
  expect(await status()).toMatchObject({ hook: 'installed', current: true, governed: false });

  await app.invoke('claudeCode.uninstall', {});
  expect(read()).toBe(original);
  expect(app.core.badges.holderOf(badge)).toBeUndefined();
});

test('status notices a weakened hook, a revoked badge and disabled hooks', async () => {
  const { app, file, read, status } = await startWith('\ufeff{ "disableAllHooks": true }\r\n');
  await app.invoke('claudeCode.install', {});
  fs.writeFileSync(file, read().replace('"block"', '"continue"'));
  await app.invoke('badges.revoke', { profile: 'claude-code' });
  expect((await status()).warnings).toHaveLength(3);
  await app.invoke('claudeCode.install', {});
  expect(await status()).toMatchObject({
    governed: false,
    warnings: [expect.stringContaining('disableAllHooks')],
  });
});

const guard = (settings) => settings.hooks.PreToolUse[0].hooks[0];

test.each([
  ['is deleted', (settings) => delete settings.hooks],
  ['loses an event', (settings) => delete settings.hooks.PreSkillShellCommand],
  ['is narrowed to one tool', (settings) => (settings.hooks.PreToolUse[0].matcher = 'Read')],
  ['gets a condition', (settings) => (guard(settings).if = 'Bash(ls)')],
  ['runs in the background', (settings) => (guard(settings).async = true)],
  ['has its answer thrown away', (settings) => (guard(settings).command += ' > /dev/null')],
  ['is switched off', (settings) => (settings.disableAllHooks = true)],
])('a hook that %s is not governed, whatever was heard', async (_, change) => {
  const { app, file, status, greet } = await startWith('{}');
  await app.invoke('claudeCode.install', {});
  await greet('first');
  expect((await status()).governed).toBe(true);
  editJson(file, change);
  await greet('second');
  expect(await status()).toMatchObject({ governed: false, coverage: 'ungoverned' });
});

test("only the hook's badge is proof, and a project that switches hooks off is named", async () => {
  const { app, file, status, greet } = await startWith('{}');
  await app.invoke('claudeCode.install', {});
  await greet('first', app.badges.default);
  expect((await status()).coverage).toBe('unconfirmed');

  const cwd = scratch({ '.claude/settings.local.json': '{ "disableAllHooks": true }' });
  const session = { pid: process.pid, sessionId: 'first', cwd, startedAt: Date.now() };
  fs.mkdirSync(join(file, '../sessions'));
  fs.writeFileSync(join(file, '../sessions/1.json'), JSON.stringify(session));
  await greet('first');
  expect((await status()).warnings).toEqual([expect.stringContaining('settings.local.json')]);
});

test("an update keeps the founder's options, and other settings as written", async () => {
  const { app, file, read, status } = await startWith('{}');
  await app.invoke('claudeCode.install', {});
  const hooks = JSON.stringify(releasedHooks(app.home)).replace(' ||', " --job 'night shift' --wait=900 ||");
  fs.writeFileSync(file, `{ "id": 1234567890123456789, "hooks": ${hooks.replace(':600', ':1000')} }`);
  expect((await status()).remedy).toBe('update');
  await app.invoke('claudeCode.install', {});
  expect(read()).toContain('1234567890123456789');
  const { command, args = [command], timeout } = guard(JSON.parse(read()));
  expect([args.join(' '), timeout]).toEqual([
    expect.stringMatching(/--job '?night shift'? --wait=900/),
    1000,
  ]);
  expect((await status()).current).toBe(true);
});

test('installing ends no badge unasked, and a repair keeps the profile', async () => {
  const { app, read, status } = await startWith(original);
  const { token } = await app.invoke('badges.issue', { profile: 'claude-code' });
  expect((await status()).replacesBadge).toBe(true);
  await expect(app.invoke('claudeCode.install', {})).rejects.toThrow('already has a badge');
  expect(read()).toBe(original);

  await app.invoke('claudeCode.install', { profile: 'coder' });
  await app.invoke('badges.revoke', { profile: 'coder' });
  expect(await status()).toMatchObject({ coverage: 'blocked', remedy: 'repair' });
  await app.invoke('claudeCode.install', {});
  expect([(await status()).profile, app.core.badges.holderOf(token).profile]).toEqual([
    'coder',
    'claude-code',
  ]);

  await app.invoke('claudeCode.install', { profile: 'claude-code', replaceBadge: true });
  expect(app.core.badges.holderOf(token)).toBeUndefined();
});

test.each(['{ "model": }', '[]', '{ "hooks": { "PreToolUse": {} } }'])('%s is left alone', async (text) => {
  const { app, read } = await startWith(text);
  await expect(app.invoke('claudeCode.install', {})).rejects.toThrow('left alone');
  expect(read()).toBe(text);
  expect(app.core.badges.list()).toHaveLength(1);
});
