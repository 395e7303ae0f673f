import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { smallDisk } from '../../../test/support/small-disk.ts';
import { openService } from '../../../test/support/open-service.ts';

async function startOnSmallDisk() {
  const disk = smallDisk();
  const env = { COUNTERSIGN_HOME: join(disk.folder, 'data') };
  return { disk, app: await startService({ policy: SHOP, profiles: SHOP_PROFILES, env }) };
}

test('on a full disk the gate starts, denies calls with the cause, and recovers before it allows one', async () => {
  const { disk, app } = await startOnSmallDisk();
  await app.agent('night').call('Shop.Send', { n: 1 }, { origin: 'cron' });
  const { call_id } = await app.agent('auto').call('Shop.Send', { n: 2 });
  await app.agent('auto').claim(call_id, 'Shop.Send', { n: 2 });
  for (let start = 0; start < 3; start++) {
    await app.restart(() => disk.fill());
    expect(await app.agent().call('terminal')).toMatchObject({
      state: 'denied',
      reason: expect.stringContaining('disk is full'),
    });
  }
  expect(readdirSync(join(app.home, 'store/spare')).length).toBeGreaterThanOrEqual(15);
  disk.free();
  await expect.poll(async () => (await app.agent().call('terminal')).state).toBe('allowed');
  expect(app.core.cards.list()).toMatchObject([{ queued: true }]);
  expect(await app.invoke('receipts.inDoubt', {})).toMatchObject([{ call_id }]);
});

test('with no room at all, the start names the cause and the folder', async () => {
  const { disk, app } = await startOnSmallDisk();
  await app.service.close();
  rmSync(join(app.home, 'store/spare'), { recursive: true });
  disk.fill();
  await expect(openService({ env: app.env, founderAt: 'nowhere' })).rejects.toThrow(
    `The disk that holds ${app.home} is full.`,
  );
});
