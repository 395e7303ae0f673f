import Database from 'better-sqlite3';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pruneReceipts } from '../receipts/retention.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import {
  addDocuments,
  addOldReceipts,
  pageHolding,
  pagesOf,
  query,
  zeroPages,
} from '../../../test/support/damage.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { smallDisk } from '../../../test/support/small-disk.ts';
import { filesIn } from '../../system/paths.ts';
import { openService } from '../../../test/support/open-service.ts';
import { dailyCopies, storeFolder, untouchedCopies } from './copy-files.ts';

async function startShop(env = {}) {
  const clock = fakeClock(new Date().toISOString());
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES, clock, env });
  const { store, head } = filesIn(app.home);
  return {
    app,
    clock,
    store,
    head,
    told: async () =>
      (await app.invoke('notices.list', {})).flatMap(({ title, lines }) => [title, ...lines]).join('\n'),
    status: () => app.invoke('status', {}),
    verify: () => app.invoke('receipts.verify', {}),
    zero: (text: string) => app.restart(() => zeroPages(store, pageHolding(store, text))),
    async makeDailyCopy() {
      clock.advance(60_000);
      await expect.poll(() => dailyCopies(app.home)).toHaveLength(1);
    },
    /** `between` runs after the decision, so that the claim can land on another page. */
    async pay(amount: number, between = () => {}) {
      const { call_id } = await app.agent('auto').call('Shop.Pay', { amount }, { call_id: `pay-${amount}` });
      between();
      await app.agent('auto').claim(call_id, 'Shop.Pay', { amount });
      await app.agent('auto').report(call_id, 'ok', 'https://shop.example/paid');
    },
    fillPages: () => void app.core.receipts.record('note', { reason: 'n '.repeat(1900) }),
  };
}

test('lost receipts are named by id and date, in a notice that lasts and in every later verification', async () => {
  const { app, store, told, status, verify, zero } = await startShop();
  addOldReceipts(app.core, 300);
  const { id, ts } = app.core.receipts.ofCall('default', 'old-120')!;
  await zero('"old-120"');
  await app.restart();
  expect(await told()).toMatch(/part of it is lost\nLost: \d+ receipts from between 20\d\d-\d\d-\d\d /);
  const [, from, until] = /between (.{16}) UTC and (.{16})/.exec(await told())!;
  expect([from! < ts.replace('T', ' '), ts.replace('T', ' ') < until!]).toEqual([true, true]);
  expect(readFileSync(join(untouchedCopies(app.home)[0]!, 'lost.txt'), 'utf8')).toContain(
    `receipt ${id}, call "old-120" of default`,
  );
  expect(await status()).toMatchObject({
    halted: false,
    notices: [{ title: expect.stringContaining('damaged') }],
  });
  const { lostToDamage, ...verification } = await verify();
  expect(lostToDamage).toBeGreaterThan(0);
  expect(verification).toMatchObject({
    ok: false,
    isLossUnread: true,
    problems: [],
    repairs: [{ note: expect.stringContaining('Lost: ') }],
  });

  // The hash before it is gone, yet the event after the hole cannot be edited unseen.
  const [{ seq }] = query(
    store,
    'SELECT seq FROM events WHERE seq > 1 AND seq - 1 NOT IN (SELECT seq FROM events)',
  );
  query(
    store,
    "UPDATE events SET body = replace(body, 'allowed', 'denied') WHERE seq = ? RETURNING seq",
    seq,
  );
  expect(await verify()).toMatchObject({
    ok: false,
    problem: `Event ${seq} was changed after it was written.`,
  });
});

test('a repair does not explain away receipts that were deleted or edited before it', async () => {
  const { app, store, verify, zero } = await startShop();
  addOldReceipts(app.core, 300);
  app.core.store.database.exec('DELETE FROM events WHERE seq = 20; UPDATE events SET at = 5 WHERE seq = 40');
  await zero('"old-220"');
  expect(query(store, "SELECT 1 FROM events WHERE body LIKE '%old-220%' AND call_key IS NOT NULL")).toEqual(
    [],
  );
  expect(await verify()).toMatchObject({
    problem: 'Event 20 is missing. Event 40 was changed after it was written.',
  });
});

test('what retention removed is not reported as lost, and stays removed', async () => {
  const { app, clock, told, verify, store, makeDailyCopy } = await startShop();
  addOldReceipts(app.core, 1000);
  await makeDailyCopy();
  await pruneReceipts(app.core.store.database, app.core.receipts.chain, clock.now() - 100 * 86_400_000, []);
  await app.restart(() => zeroPages(store, pagesOf(store).find(({ kind }) => kind === 'events root')!.page));
  expect(await told()).toContain('Nothing was lost.');
  expect(app.core.receipts.ofCall('default', 'old-1')).toBeUndefined();
  expect(await verify()).toMatchObject({ ok: true, lostToDamage: 0 });
});

test("the loss of today's spend halts all agents, and says why", async () => {
  const { told, status, zero, pay, fillPages } = await startShop();
  fillPages();
  await pay(60);
  await zero('"pay-60"');
  expect((await status()).halt?.reason).toContain("today's spend");
  expect(await told()).toContain('ships, money or carded calls: 1');
});

test('a payment whose claim was lost stays spent, and may have run', async () => {
  const { app, zero, pay, fillPages } = await startShop();
  await pay(60, () => [fillPages(), fillPages()]);
  await zero('shop.example/paid');
  await app.invoke('resume', {});
  expect(app.core.receipts.ofCall('auto', 'pay-60')).toMatchObject({
    decision: 'allowed',
    outcome: 'may_have_run',
  });
  expect((await app.agent('auto').call('Shop.Pay', { amount: 41 })).code).toBe('per_day');
  expect((await app.invoke('receipts.inDoubt', {})).map(({ call_id }) => call_id)).toEqual(['pay-60']);
});

test('holes are filled from the daily copy, seals and all', async () => {
  const { app, told, status, verify, zero, pay, fillPages, makeDailyCopy } = await startShop();
  await pay(60);
  fillPages();
  fillPages();
  await makeDailyCopy();
  await app.agent().call('terminal');
  const { sealed } = await verify();
  await zero('"pay-60"');
  expect(await told()).toMatch(/Nothing was lost\.\nTaken from the copy of .*: \d+ events/);
  expect(await verify()).toMatchObject({ ok: true, lostToDamage: 0, sealed, repairs: [] });
  expect((await status()).halted).toBe(false);
  expect((await app.agent('auto').call('Shop.Pay', { amount: 41 })).code).toBe('per_day');
});

test('a daily copy that was altered fills nothing', async () => {
  const { app, verify, zero, makeDailyCopy } = await startShop();
  addOldReceipts(app.core, 300);
  await makeDailyCopy();
  query(
    dailyCopies(app.home)[0]!.path,
    "UPDATE events SET body = replace(body, 'allowed', 'denied') WHERE call_key LIKE '%old-120' RETURNING seq",
  );
  await zero('"old-120"');
  expect(app.core.receipts.ofCall('default', 'old-120')).toBeUndefined();
  expect((await verify()).problems).toEqual([]);
});

test('lost badges and policy come from the copy only if no receipt shows a change since; a halt stands', async () => {
  const { app, told, status, makeDailyCopy } = await startShop();
  await makeDailyCopy();
  const { token } = await app.invoke('badges.issue', { profile: 'auto' });
  await app.invoke('badges.revoke', { profile: 'night' });
  app.core.policy.accept(JSON.stringify({ ...SHOP, roles: { ops: SHOP.roles.ops } }));
  await app.invoke('halt', { reason: 'stocktaking' });
  await app.restart(() => writeFileSync(filesIn(app.home).policy, JSON.stringify(SHOP)));
  const { store } = filesIn(app.home);
  await app.restart(() =>
    zeroPages(
      store,
      ...pagesOf(store)
        .filter(({ kind }) => kind.startsWith('documents '))
        .map(({ page }) => page),
    ),
  );
  expect(app.core.badges.list().map(({ profile }) => profile)).toEqual([
    'default',
    'flexible',
    'reader',
    'strict',
  ]);
  expect([app.core.badges.holderOf(token), app.core.badges.holderOf(app.badges.auto!)]).toEqual([
    undefined,
    undefined,
  ]);
  expect(await status()).toMatchObject({ halted: true, hasPolicy: false });
  expect(await told()).toMatch(/Lost: the badge of auto\.[^]*Lost: the policy\.[^]*countersign restore "/);
});

test('a lost job is named, and halts all agents, since its mandate holds it no more', async () => {
  const { app, told, status, zero } = await startShop();
  await app
    .agent()
    .call(
      'terminal',
      { command: 'ls' },
      { origin: 'cron', job: { id: 'j1', name: 'Nightly digest', run: 'r1' } },
    );
  await zero('"highestApproved"');
  expect(await told()).toContain('Lost: 1 watched job (Nightly digest).');
  expect((await status()).halt?.reason).toContain('watched jobs');
});

test.each<[string, (store: string) => void, { halted: boolean; badges: number }]>([
  [
    'a ruined header',
    (store) => writeFileSync(store, readFileSync(store).fill(7, 0, 100)),
    { halted: false, badges: 6 },
  ],
  ['its first four pages zeroed', (store) => zeroPages(store, 1, 2, 3, 4), { halted: true, badges: 6 }],
  [
    'its second half cut off',
    (store) => truncateSync(store, statSync(store).size >> 1),
    { halted: true, badges: 6 },
  ],
  ['an emptied file', (store) => truncateSync(store), { halted: true, badges: 0 }],
  ['no file', (store) => rmSync(store), { halted: true, badges: 0 }],
])('a store with %s is repaired as far as it goes', async (_, ruin, { halted, badges }) => {
  const { app, store, status, verify } = await startShop();
  addDocuments(app.core);
  addOldReceipts(app.core, 600);
  await app.restart(() => ruin(store));
  expect([(await status()).halted, app.core.badges.list().length]).toEqual([halted, badges]);
  expect(app.core.store.collection('grants').entries()).toEqual([]);
  expect((await verify()).problems).toEqual([]);
});

test('with the whole store folder gone, the receipts come from the copy, and nothing is trusted to be current', async () => {
  const { app, clock, told, status, verify, pay, makeDailyCopy } = await startShop();
  await pay(60);
  await makeDailyCopy();
  await app.invoke('badges.revoke', { profile: 'night' });
  clock.advance(1000);
  await app.restart(() => rmSync(storeFolder(app.home), { recursive: true }));
  expect(await app.receipts()).toMatchObject([{ call_id: 'pay-60', outcome: 'ok' }]);
  expect([(await status()).halted, app.core.badges.list()]).toEqual([true, []]);
  await expect.poll(told).toContain('do not continue the earlier ones');
  expect(await told()).toContain('Nothing shows how many there were');
  expect(await verify()).toMatchObject({
    problems: [],
    repairs: [{ note: expect.stringContaining('Nothing shows') }],
  });
});

test('what a killed app left in the log is kept, even with the first page zeroed', async () => {
  const { app, store, pay, verify } = await startShop();
  await app.restart();
  await app.invoke('badges.revoke', { profile: 'night' });
  await pay(1);
  const killed = join(scratch(), 'store');
  cpSync(storeFolder(app.home), killed, { recursive: true });
  await app.restart(() => {
    cpSync(killed, storeFolder(app.home), { recursive: true });
    zeroPages(store, 1, 7);
  });
  expect(untouchedCopies(app.home)).toHaveLength(1);
  expect([(await app.receipts()).length, app.core.badges.list().length, (await verify()).ok]).toEqual([
    1,
    5,
    true,
  ]);
});

test('damage that the running app meets is repaired at once, and the command then answers', async () => {
  const { app, store, told } = await startShop();
  addOldReceipts(app.core, 300);
  let page = 0;
  await app.restart(() => (page = pageHolding(store, '"old-120"')));
  const agent = app.agent();
  const notices: string[] = [];
  app.service.founder.subscribe((event) => event.type === 'notice' && notices.push(event.title));
  zeroPages(store, page);
  const receipts = await app.receipts();
  expect([receipts.length > 280, receipts.length < 300]).toEqual([true, true]);
  expect([notices, await told()]).toEqual([
    ['The store was damaged, and part of it is lost'],
    expect.stringContaining('Lost: '),
  ]);
  expect((await agent.call('terminal')).state).toBe('allowed');
});

test('damage that keeps a receipt from being stored is repaired without a restart', async () => {
  const { app, store } = await startShop();
  await app.restart();
  const { rootpage } = app.core.store.database
    .prepare<[], { rootpage: number }>("SELECT rootpage FROM sqlite_schema WHERE name = 'events_work_order'")
    .get()!;
  zeroPages(store, rootpage);
  const call = async () => (await app.agent().call('terminal', {}, { work_order: 'w1' })).state;
  expect(await call()).toBe('denied');
  await expect.poll(call).toBe('allowed');
});

test.each([0, 1, 2, 3])('a crash after %i steps of replacing the store loses nothing', async (steps) => {
  const { app, store, head, verify } = await startShop();
  await app.restart(() => zeroPages(store, 1));
  await app.restart(() => {
    const [kept] = untouchedCopies(app.home) as [string];
    const moves = [
      [store, join(kept, 'countersign.db')],
      [join(kept, 'next.db'), store],
      [head, join(kept, 'receipts.head')],
      [join(kept, 'next.head'), head],
    ] as const;
    for (const [from, to] of moves.slice(steps).reverse()) renameSync(to, from);
    renameSync(kept, `${kept}.replacing`);
    mkdirSync(join(storeFolder(app.home), 'draft-left'));
  });
  expect(readdirSync(storeFolder(app.home)).filter((name) => /damaged|draft/.test(name))).toEqual([
    expect.stringMatching(/Z$/),
  ]);
  expect([app.core.badges.list().length, (await verify()).ok]).toEqual([6, true]);
});

test('a full disk stops a repair with its cause, and the next start with room repairs', async () => {
  const disk = smallDisk();
  const { app, store } = await startShop({ COUNTERSIGN_HOME: join(disk.folder, 'data') });
  addOldReceipts(app.core, 2000);
  await app.restart(async () => {
    zeroPages(store, 4);
    const damaged = readFileSync(store);
    disk.fill();
    await expect(openService({ env: app.env, founderAt: 'nowhere' })).rejects.toThrow(
      /is damaged.*the disk that holds .* is full/,
    );
    expect(readFileSync(store).equals(damaged)).toBe(true);
    disk.free();
  });
  expect((await app.invoke('receipts.verify', {})).events).toBeGreaterThan(2000);
});

test('a newer store is refused, not repaired', async () => {
  const { app, store } = await startShop();
  await app.service.close();
  const database = new Database(store);
  database.pragma('user_version = 99');
  database.close();
  zeroPages(store, 4);
  await expect(openService({ env: app.env, founderAt: 'nowhere' })).rejects.toThrow(/newer Countersign/);
  expect([existsSync(store), untouchedCopies(app.home)]).toEqual([true, []]);
});

test.each(['sqlite_schema root', 'events root'])(
  'a store that was loaded from a dump survives a zeroed %s',
  async (kind) => {
    const { app, store, told, verify } = await startShop();
    addDocuments(app.core);
    addOldReceipts(app.core, 300);
    await app.restart(() => {
      renameSync(store, `${store}.old`);
      const loaded = new Database(store).exec(`ATTACH '${store}.old' AS old; PRAGMA user_version = 1`);
      for (const { type, name, sql } of query(
        `${store}.old`,
        'SELECT * FROM sqlite_schema WHERE sql IS NOT NULL',
      ))
        loaded.exec(type === 'table' ? `${sql}; INSERT INTO main.${name} SELECT * FROM old.${name}` : sql);
      loaded.close();
      zeroPages(store, pagesOf(store).find((page) => page.kind === kind)!.page);
    });
    expect([await told(), (await verify()).events > 300]).toEqual([
      expect.stringContaining('Nothing was lost.'),
      true,
    ]);
  },
);

test('a large store opens at once, and is checked and repaired soon after', async () => {
  const { app, clock, told, zero } = await startShop();
  addOldReceipts(app.core, 300);
  app.core.store.database.exec('CREATE TABLE ballast AS SELECT zeroblob(70e6); DROP TABLE ballast');
  await zero('"old-120"');
  expect(await told()).toBe('');
  clock.advance(10_000);
  await expect.poll(told, { timeout: 20_000 }).toContain('part of it is lost');
  expect((await app.agent().call('Shop.List')).state).toBe('allowed');
});
