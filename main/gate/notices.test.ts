import { expect, test } from 'vitest';
import { memoryKeychain, startService } from '../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../test/support/shop.ts';

test('an emptied keychain raises notices that name what went with it, and last until they are read', async () => {
  const keychain = memoryKeychain();
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES, keychain });
  const notices = () => app.invoke('notices.list', {});
  const queued = await app.agent('night').call('Shop.Pay', { amount: 60 }, { origin: 'cron' });
  await app.restart();
  expect([queued.code, await notices()]).toEqual(['queued', []]);

  await app.restart(() => Promise.all(['receipts', 'queue-key'].map((name) => keychain.delete(name))));
  await expect.poll(notices).toHaveLength(2);
  await app.restart();
  const text = (await notices()).flatMap(({ title, lines }) => [title, ...lines]).join('\n');
  expect(text).toMatch(/1 queued call cannot be read.*\nShop\.Pay, from night/);
  expect(text).toContain('the key that sealed 1 event');
  expect((await app.agent().send('POST', '/v1/commands/notices.list', {})).status).toBe(403);

  for (const { id } of await notices()) await app.invoke('notices.dismiss', { id });
  await app.restart();
  expect(await app.invoke('receipts.verify', {})).toMatchObject({ ok: true });
  expect(await notices()).toEqual([]);
});

test('the store asks macOS to flush the drive as well', async () => {
  const app = await startService();
  expect(app.core.store.database.pragma('fullfsync', { simple: true })).toBe(1);
});
