import { expect, test } from 'vitest';
import { ARCADE_KEY } from '../../../test/stand-ins/arcade.ts';
import { startWithArcade } from '../../../test/support/arcade.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { memoryKeychain } from '../../../test/support/service.ts';
import { openService } from '../../../test/support/open-service.ts';

const noKey = { env: { ARCADE_API_KEY: undefined }, synced: false };

test('a key is checked, kept only in the keychain, and can be removed', async () => {
  const secrets = new Map<string, string>();
  const { app, execute, notices } = await startWithArcade({ ...noKey, keychain: memoryKeychain(secrets) });
  await expect(app.invoke('arcade.setKey', { key: 'arc_wrong' })).rejects.toThrow(
    'does not accept the API key',
  );
  await expect(app.invoke('arcade.setKey', { key: 'two words' })).rejects.toThrow('holds a space');
  expect(secrets.has('arcade-api-key')).toBe(false);
  await expect(app.service.request('arcade.setKey', { key: ARCADE_KEY }, { kind: 'cli' })).rejects.toThrow(
    'not open',
  );

  await app.invoke('arcade.setKey', { key: ` ${ARCADE_KEY}\n` });
  await app.invoke('catalog.sync', {});
  expect((await execute('sales', 'Gmail.ListEmails')).outcome).toBe('ok');
  expect(secrets.get('arcade-api-key')).toBe(ARCADE_KEY);
  expect(filesHolding(app.home, ARCADE_KEY)).toEqual([]);

  await app.invoke('arcade.removeKey', {});
  expect(await execute('sales', 'Gmail.ListEmails')).toMatchObject({
    outcome: 'not_run',
    error: 'Countersign has no Arcade key.',
  });
  expect(notices).toMatchObject([{ route: { screen: 'setup' } }]);
  expect(await app.invoke('status.gaps', {})).toContain(
    'Roles are granted Arcade apps, but there is no Arcade key.',
  );
});

test('with no keychain, it says to use the environment', async () => {
  const keychain = { ...memoryKeychain(), store: async () => undefined };
  const { app } = await startWithArcade({ ...noKey, keychain });
  await expect(app.invoke('arcade.setKey', { key: ARCADE_KEY })).rejects.toThrow(
    'ARCADE_API_KEY in its environment',
  );
});

test("a command with no app cannot steer the keychain's key to another address", async () => {
  const keychain = memoryKeychain();
  const { app, arcade } = await startWithArcade({ ...noKey, keychain });
  await app.invoke('arcade.setKey', { key: ARCADE_KEY, base_url: arcade.url });
  await app.restart(async () => {
    const env = { ...app.env, ARCADE_BASE_URL: `${arcade.url}/elsewhere` };
    const alone = await openService({ env, keychain, founderAt: 'nowhere' });
    await alone.request('catalog.sync', {}, { kind: 'cli' });
    await expect(alone.request('arcade.connect', {}, { kind: 'cli' })).rejects.toThrow(
      'Start Countersign first',
    );
    await alone.close();
  });
  expect(arcade.requests.join()).not.toContain('elsewhere');
});

test("a key left in a Hermes profile's .env is warned about", async () => {
  const HERMES_HOME = scratch({ 'config.yaml': '{}', '.env': `ARCADE_API_KEY=${ARCADE_KEY}\n` });
  const { app } = await startWithArcade({ env: { HERMES_HOME } });
  const gaps = (await app.invoke('status.gaps', {})).join('\n');
  expect(gaps).toContain('ARCADE_API_KEY');
  expect(gaps).not.toContain(ARCADE_KEY);
});
