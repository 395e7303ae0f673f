import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../test/support/scratch.ts';
import { startService } from '../../test/support/service.ts';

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
  expect((await status()).governed).toBe(true);

  await app.invoke('claudeCode.uninstall', {});
  expect(read()).toBe(original);
  expect(app.core.badges.holderOf(badge)).toBeUndefined();
});

test('status notices a weakened hook, a revoked badge and disabled hooks', async () => {
  const { app, file, read, status } = await startWith('\ufeff{ "disableAllHooks": true }\r\n');
  await app.invoke('claudeCode.install', {});
  fs.writeFileSync(file, read().replace(' || exit 2', ''));
  await app.invoke('badges.revoke', { profile: 'claude-code' });
  expect((await status()).warnings).toHaveLength(3);
  await app.invoke('claudeCode.install', {});
  expect(await status()).toMatchObject({
    governed: false,
    warnings: [expect.stringContaining('disableAllHooks')],
  });
});

test.each(['{ "model": }', '[]', '{ "hooks": { "PreToolUse": {} } }'])('%s is left alone', async (text) => {
  const { app, read } = await startWith(text);
  await expect(app.invoke('claudeCode.install', {})).rejects.toThrow('left alone');
  expect(read()).toBe(text);
  expect(app.core.badges.list()).toHaveLength(1);
});
