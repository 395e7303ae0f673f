import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { Refusal } from '../../engine/errors.ts';
import { isolatedEnv, memoryKeychain, startService } from '../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../test/support/shop.ts';
import { filesIn } from '../system/paths.ts';
import { openService } from '../../test/support/open-service.ts';

const shop = { policy: SHOP, profiles: SHOP_PROFILES };

test('on a full disk every call is denied with the cause, and none that was allowed lacks its receipt', async () => {
  const app = await startService(shop);
  const agent = app.agent('auto');
  const { database } = app.core.store;
  const unclaimed = await agent.call('Shop.Pay', { amount: 60 });
  // SQLite then gives the same SQLITE_FULL as when the disk has no room.
  database.pragma(`max_page_count = ${Number(database.pragma('page_count', { simple: true })) + 3}`);
  const answers = [];
  for (let n = 0; n < 60; n++) answers.push(await agent.call('Shop.Send', { n }));
  expect(answers.at(-1)).toMatchObject({
    state: 'denied',
    code: 'gate_error',
    reason: expect.stringContaining('disk is full'),
  });
  await agent.slash('halt');
  expect((await agent.claim(unclaimed.call_id, 'Shop.Pay', { amount: 60 })).status).toBe(409);

  database.pragma('max_page_count = 1000000');
  const stored = (await app.receipts()).map(({ call_id }) => call_id);
  const allowed = answers.filter(({ state }) => state === 'allowed').map(({ call_id }) => call_id);
  expect(allowed.length).toBeGreaterThan(0);
  expect(stored).toEqual(expect.arrayContaining(allowed));
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});

test('while another program locks the database, nothing is allowed, approved or claimed', async () => {
  const app = await startService(shop);
  const [agent, auto] = [app.agent(), app.agent('auto')];
  const [waiting, allowed] = [await agent.call('Shop.Send'), await auto.call('Shop.Send')];
  const intruder = new Database(filesIn(app.home).store);
  intruder.exec('BEGIN EXCLUSIVE');
  expect(await agent.call('terminal')).toMatchObject({
    state: 'denied',
    reason: expect.stringContaining('locked'),
  });
  await expect(app.answer(true)).rejects.toThrow(/locked/);
  expect((await auto.claim(allowed.call_id, 'Shop.Send')).status).toBe(500);
  intruder.close();
  expect([(await agent.wait(waiting.call_id)).state, (await agent.call('terminal')).state]).toEqual([
    'denied',
    'allowed',
  ]);
});

test('a taken port, and a data folder in use, are each named', async () => {
  const app = await startService();
  const other = await openService({
    env: { ...isolatedEnv(), COUNTERSIGN_PORT: new URL(app.url).port },
    founderAt: 'nowhere',
  });
  await expect(other.listen()).rejects.toThrow(/another program is using it/);
  await other.close();
  await expect(openService({ env: app.env, founderAt: 'nowhere' })).rejects.toThrow(/already running/);
  expect((await app.agent().call('terminal')).state).toBe('allowed');
});

test('with the keychain locked the gate works, and a queued call waits, money and all, until it opens', async () => {
  const open = memoryKeychain();
  let isLocked = false;
  const get = (name: string) =>
    isLocked ? Promise.reject(new Refusal('no_keychain', 'It is locked.')) : open.get(name);
  const app = await startService({ ...shop, keychain: { ...open, get } });
  const pay = (amount: number) => app.agent('night').call('Shop.Pay', { amount }, { origin: 'cron' });
  expect((await pay(60)).code).toBe('queued');
  await app.restart(() => (isLocked = true));
  expect([app.core.cards.list(), (await pay(41)).code, (await app.agent().call('terminal')).state]).toEqual([
    [],
    'per_day',
    'allowed',
  ]);
  await app.restart(() => (isLocked = false));
  expect(app.core.cards.list()).toMatchObject([{ queued: true, input: { amount: 60 } }]);
});
