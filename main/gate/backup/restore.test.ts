import Database from 'better-sqlite3';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeClock } from '../../../test/support/clock.ts';
import { addOldReceipts, pageHolding, query, zeroPages } from '../../../test/support/damage.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { smallDisk } from '../../../test/support/small-disk.ts';
import { EndpointClient } from '../../clients/cli/endpoint-client.ts';
import { outputOf } from '../../clients/cli/shell.ts';
import { offerBackup, saveBackup } from '../../clients/transfers.ts';
import { filesIn } from '../../system/paths.ts';
import { lossOf } from './collections.ts';
import { copiesFolder, dailyCopies, replacedStores, storeFolder } from './copy-files.ts';

const HOUR = 3_600_000;

async function startShop(options = {}) {
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES, ...options });
  return {
    app,
    status: () => app.invoke('status', {}),
    verify: () => app.invoke('receipts.verify', {}),
    backUp: async () => (await saveBackup(app.invoke, scratch())).path,
    restore: async (file: string) =>
      app.invoke('backup.restore', { path: await offerBackup(app.invoke, file) }),
    works: async (profile: string) => (await app.agent(profile).send('GET', '/v1/hello')).status === 200,
    async pay(amount: number) {
      const answer = await app.agent('auto').call('Shop.Pay', { amount });
      await app.agent('auto').claim(answer.call_id, 'Shop.Pay', { amount });
      await app.agent('auto').report(answer.call_id, 'ok');
      return answer;
    },
  };
}

test('a restore brings the setup back, and undoes no stop, revocation, spend or approval', async () => {
  const { app, status, verify, backUp, restore, works, pay } = await startShop();
  const approved = await app.agent().call('Shop.Send', { n: 1 });
  await app.answer(true);
  await app.agent('night').call('Shop.Send', { n: 2 }, { origin: 'cron' });
  await app.agent().call('Shop.Send', { n: 3 });
  const card = app.core.cards.list().at(-1)!;
  await app.invoke('grants.approve', { card_id: card.id, lasts: { kind: 'uses', uses: 2 } });
  const path = await backUp();
  expect(statSync(path).mode & 0o777).toBe(0o600);

  expect((await app.agent().claim(approved.call_id, 'Shop.Send', { n: 1 })).status).toBe(200);
  await app.answer(false);
  await pay(60);
  await app.invoke('badges.revoke', { profile: 'reader' });
  const { token } = await app.invoke('badges.issue', { profile: 'strict' });
  await app.invoke('role.pause', { role: 'flexible' });
  await app.invoke('settings.set', { card_seconds: 7 });
  app.core.policy.accept(JSON.stringify({ ...SHOP, timezone: 'Asia/Tokyo' }));
  await app.invoke('halt', { reason: 'stocktaking' });
  const before = await app.receipts();
  await restore(path);

  for (let restarts = 0; restarts < 2; restarts++) {
    expect(await status()).toMatchObject({
      halt: { reason: 'stocktaking' },
      paused: [{ role: 'flexible' }],
      notices: [],
    });
    expect([app.core.policy.text, app.core.policy.edit]).toEqual([JSON.stringify(SHOP), undefined]);
    expect(app.core.settings.values.card_seconds).toBe(300);
    expect([await works('default'), await works('reader'), await works('strict')]).toEqual([
      true,
      false,
      false,
    ]);
    expect(app.core.badges.holderOf(token)?.profile).toBe('strict');
    expect((await app.receipts()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
    expect([app.core.cards.list(), app.core.grants.list(), app.core.queue.receiptIds]).toEqual([[], [], []]);
    expect(await verify()).toMatchObject({ ok: true, repairs: [] });
    await app.restart();
  }
  await app.invoke('resume', {});
  expect((await pay(41)).code).toBe('per_day');
  expect((await app.agent().claim(approved.call_id, 'Shop.Send', { n: 1 })).status).not.toBe(200);

  await restore(replacedStores(app.home)[0]!.path);
  expect([(await status()).timezone, (await status()).halted]).toEqual(['Asia/Tokyo', false]);
});

test('from a script it is a card that shows what would loosen, and that agents at work do not spoil', async () => {
  const { app, backUp, pay } = await startShop();
  const path = await offerBackup(app.invoke, await backUp());
  const tighter = JSON.stringify({ ...SHOP, roles: { ops: SHOP.roles.ops, auto: SHOP.roles.auto } });
  app.core.policy.accept(tighter);
  await app.invoke('badges.revoke', { profile: 'night' });
  const asked = await app.service.request('backup.restore', { path }, { kind: 'cli' });
  expect([asked.state, app.core.policy.text]).toEqual(['waiting', tighter]);
  expect(app.core.cards.list()).toMatchObject([
    {
      diff: expect.stringMatching(/^\+.*"flexible"/m),
      warnings: [expect.stringContaining('may let agents do more')],
      lines: expect.arrayContaining([expect.stringContaining('stay so: night')]),
    },
  ]);
  const outcome = app.core.requests.outcomeOf(app.core.cards.list()[0]!.id);
  await pay(5);
  const agent = app.agent();
  const [, ...answers] = await Promise.all([
    app.answer(true),
    ...Array.from({ length: 20 }, () => agent.call('terminal')),
  ]);
  expect(await outcome).toMatchObject({ state: 'done', output: { halted: false } });
  expect(app.core.policy.text).toBe(JSON.stringify(SHOP));
  const stored = (await app.receipts()).map(({ call_id }) => call_id);
  expect(answers.filter(({ call_id, state }) => state !== 'allowed' || !stored.includes(call_id))).toEqual(
    [],
  );

  for (const name of ['restore', 'prepare', 'download', 'upload'])
    expect((await agent.send('POST', `/v1/commands/backup.${name}`, { path })).status).toBe(403);
});

test('a file that is changed while its card waits is not restored', async () => {
  const { app, backUp } = await startShop();
  const path = await offerBackup(app.invoke, await backUp());
  await app.service.request('backup.restore', { path }, { kind: 'cli' });
  query(
    path,
    "UPDATE documents SET value = replace(value, 'false', 'true') WHERE collection = 'badges' RETURNING key",
  );
  await expect(app.answer(true)).rejects.toThrow(/changed/);
  expect(replacedStores(app.home)).toEqual([]);
});

test.each<[string, (path: string) => unknown, RegExp]>([
  ['is missing', (path) => rmSync(path), /no such file/],
  ['is empty', (path) => truncateSync(path), /not a backup/],
  ['is text', (path) => writeFileSync(path, 'roles: {}\n'.repeat(100)), /not a backup/],
  [
    "is another program's database",
    (path) => [rmSync(path), query(path, 'PRAGMA journal_mode = WAL')],
    /not a backup/,
  ],
  ['is cut short', (path) => truncateSync(path, statSync(path).size - 5000), /damaged or cut short/],
  ['lacks its last bytes', (path) => truncateSync(path, statSync(path).size - 100), /damaged or cut short/],
  ['has a zeroed page', (path) => zeroPages(path, pageHolding(path, '"old-120"')), /damaged or cut short/],
  [
    'has an edited receipt',
    (path) => query(path, 'UPDATE events SET at = 1 WHERE seq = 9 RETURNING 1'),
    /Event 9 was changed/,
  ],
  [
    'has an edited document',
    (path) => query(path, "UPDATE documents SET key = 'x' WHERE key = 'night' RETURNING 1"),
    /documents differ/,
  ],
  [
    'is from a newer release',
    (path) => writeFileSync(path, readFileSync(path).fill(9, 63, 64)),
    /format 9, from a newer/,
  ],
])('a backup that %s is refused, and nothing changes', async (_, spoil, message) => {
  const { app, backUp, restore, verify } = await startShop();
  addOldReceipts(app.core, 200);
  const path = await backUp();
  const { core } = app;
  const [before, files] = [await verify(), readdirSync(storeFolder(app.home))];
  spoil(path);
  await expect(restore(path)).rejects.toThrow(message);
  expect([app.core === core, await verify(), readdirSync(storeFolder(app.home))]).toEqual([
    true,
    before,
    files,
  ]);
});

test('on another machine the receipts of both are kept, and agents are halted', async () => {
  const old = await startShop();
  await old.pay(30);
  const unclaimed = await old.app.agent('auto').call('Shop.Pay', { amount: 20 });
  const path = await old.backUp();
  const { app, status, verify, restore, pay } = await startShop({ profiles: ['auto', 'night'] });
  await pay(40);
  await app.invoke('badges.revoke', { profile: 'night' });
  const { warnings, lines } = await app.invoke('backup.review', {
    path: await offerBackup(app.invoke, path),
  });
  expect(warnings?.join(' ')).toMatch(/Make sure that it is yours.*will be halted.*Revoke any/);
  expect(lines?.join(' ')).toContain('get their badge back: default, flexible, reader, and strict.');
  await restore(path);

  const holder = (token?: string) => app.core.badges.holderOf(token!)?.profile;
  const tokens = [old.app.badges.default, old.app.badges.auto, app.badges.auto, old.app.badges.night];
  expect(tokens.map(holder)).toEqual(['default', undefined, 'auto', undefined]);
  expect(await status()).toMatchObject({
    halted: true,
    roles: expect.arrayContaining([expect.objectContaining({ name: 'auto', spentToday: '90' })]),
  });
  expect(app.core.receipts.ofCall('auto', unclaimed.call_id)?.outcome).toBe('may_have_run');
  await app.restart();
  expect(await verify()).toMatchObject({
    ok: true,
    repairs: [{ note: expect.stringContaining('those of the backup') }],
  });
  await restore(path);
  expect([(await app.receipts()).length, (await verify()).ok]).toEqual([3, true]);
});

test('after the store was lost, a backup gives back receipts whose seals still hold', async () => {
  const { app, verify, backUp, restore, pay, works } = await startShop();
  await pay(30);
  const [path, { sealed }] = [await backUp(), await verify()];
  await pay(20);
  await app.restart(() => rmSync(filesIn(app.home).store));
  expect(await restore(path)).toMatchObject({ halted: true });
  await app.restart();
  expect([(await app.receipts()).length, await works('auto')]).toEqual([1, true]);
  const verification = await verify();
  expect(verification.ok).toBe(true);
  expect(verification.sealed).toBeGreaterThanOrEqual(sealed!);
});

test('a restore fills the holes of a repair, but brings back no erased input', async () => {
  const { app, verify, backUp, restore } = await startShop();
  addOldReceipts(app.core, 100);
  const { call_id } = await app.agent().call('terminal', { command: 'echo hunter-two' }, { call_id: 'told' });
  await app.agent().report(call_id, 'ok');
  for (let count = 0; count < 30; count++) await app.agent().call('terminal');
  const path = await backUp();
  await app.invoke('receipts.erase', { ids: [app.core.receipts.ofCall('default', 'told')!.id] });
  const { store } = filesIn(app.home);
  await app.restart(() => zeroPages(store, pageHolding(store, '"told"')));
  expect((await verify()).lostToDamage).toBeGreaterThan(0);
  await restore(path);
  expect(await verify()).toMatchObject({ ok: true, lostToDamage: 0 });
  expect(app.core.receipts.ofCall('default', 'told')?.outcome).toBe('ok');
  expect(filesHolding(app.home, 'hunter-two')).toEqual([]);
});

test('a receipt that was erased just after a hole still verifies once the hole is filled', async () => {
  const { app, verify, backUp, restore } = await startShop();
  for (let count = 0; count < 60; count++) await app.agent().call('terminal', { command: `echo n${count}n` });
  const path = await backUp();
  const { store } = filesIn(app.home);
  await app.restart(() => zeroPages(store, pageHolding(store, 'echo n30n')));
  await app.invoke('receipts.erase', {
    ids: (await app.receipts()).filter((each) => each.call_id).map(({ id }) => id),
  });
  expect(await verify()).toMatchObject({
    problems: [],
    lostToDamage: expect.toSatisfy((count) => count > 0),
  });
  await restore(path);
  expect(await verify()).toMatchObject({ ok: true, lostToDamage: 0 });
});

test("the released format's fixture can be restored", async () => {
  const { app, restore, verify } = await startShop({ profiles: ['other'] });
  const path = join(scratch(), 'old.db');
  new Database(path).exec(readFileSync('test/fixtures/format-1/store.sql', 'utf8')).close();
  await restore(path);
  expect([(await app.receipts()).length > 0, (await verify()).ok]).toEqual([true, true]);
});

test('a backup larger than any request goes out and back in chunks, and its request outlives a restart', async () => {
  const { app } = await startShop();
  const text = 'lorem ipsum '.repeat(10_000);
  for (let count = 0; count < 80; count++)
    app.core.receipts.adopt({ tool: 'x', decision: 'x', reason: text }, 1);
  const token = readFileSync(filesIn(app.home).cliToken, 'utf8');
  const invoke = async (name, input) =>
    outputOf(await new EndpointClient(app.url, token).send('POST', `/v1/commands/${name}`, input));
  const saved = await saveBackup(invoke, scratch());
  expect([saved.bytes > 8 * 2 ** 20, statSync(saved.path).size]).toEqual([true, saved.bytes]);

  for (let asked = 0; asked < 2; asked++) {
    const path = await offerBackup(invoke, saved.path);
    await expect(invoke('backup.restore', { path })).rejects.toThrow('Not done yet');
  }
  rmSync(saved.path);
  await app.restart();
  expect(app.core.cards.list()).toMatchObject([
    { lines: expect.arrayContaining([expect.stringContaining(saved.path)]) },
  ]);
  await app.answer(true);
  expect([replacedStores(app.home).length, readdirSync(copiesFolder(app.home))]).toEqual([1, []]);
});

test("a store's own file is restored with what its log holds", async () => {
  const old = await startShop();
  await old.pay(30);
  const folder = scratch();
  cpSync(storeFolder(old.app.home), folder, { recursive: true });
  const { app, restore } = await startShop();
  await restore(join(folder, 'countersign.db'));
  expect(await app.receipts()).toMatchObject([{ amount: 30 }]);
});

test('the gate opens no file that a client merely names, and takes chunks only in order', async () => {
  const { app, backUp } = await startShop();
  const path = await backUp();
  await expect(app.invoke('backup.review', { path })).rejects.toThrow(/does not hold that backup/);
  await expect(app.invoke('import.receipts', { path })).rejects.toThrow(/hold no such file/);
  await offerBackup(app.invoke, path);
  await expect(app.invoke('backup.upload', { name: path, offset: 1, base64: 'AA==' })).rejects.toThrow(
    /did not arrive/,
  );
});

test("only the gate's own copies and whole uploads can be reviewed or restored", async () => {
  const { app, backUp } = await startShop();
  const file = await backUp();
  const upload = await offerBackup(app.invoke, file);
  const base64 = readFileSync(file).toString('base64');
  const unfinished = await app.invoke('backup.upload', { name: file, offset: 0, base64 });
  await app.invoke('backup.prepare', {});
  const download = readdirSync(copiesFolder(app.home)).find((name) => name.startsWith('download-'))!;
  for (const path of [
    file,
    filesIn(app.home).store,
    unfinished.path,
    join(copiesFolder(app.home), download, 'backup.db'),
    `${dirname(upload)}/../../store/countersign.db`,
  ]) {
    expect(existsSync(path)).toBe(true);
    for (const name of ['backup.review', 'backup.restore']) {
      await expect(app.invoke(name, { path })).rejects.toThrow(/does not hold/);
      await expect(app.service.request(name, { path }, { kind: 'cli' })).rejects.toThrow(/does not hold/);
    }
  }
});

test('no later chunk or upload changes the one that a card names', async () => {
  const { app, backUp, verify } = await startShop();
  const name = await backUp();
  const path = await offerBackup(app.invoke, name);
  const reviewed = readFileSync(path);
  await app.service.request('backup.restore', { path }, { kind: 'cli' });
  for (const chunk of [{ offset: reviewed.length }, { offset: 0, isLog: true }])
    await expect(app.invoke('backup.upload', { name, base64: 'AA==', ...chunk })).rejects.toThrow(
      /not arrive/,
    );
  // The card's text does not cover an older event.
  query(name, 'UPDATE events SET at = 1 WHERE seq = 1 RETURNING 1');
  expect(await offerBackup(app.invoke, name)).not.toBe(path);
  expect(readFileSync(path).equals(reviewed)).toBe(true);
  await app.answer(true);
  expect([replacedStores(app.home).length, (await verify()).ok]).toEqual([1, true]);
});

test('an upload goes after an hour or with an erasure, unless a card waits for it', async () => {
  const clock = fakeClock(new Date().toISOString());
  const { app, backUp } = await startShop({ clock });
  const { call_id } = await app.agent().call('terminal', { command: 'echo hunter-two' });
  await app.agent().report(call_id, 'ok');
  const offer = async () => offerBackup(app.invoke, await backUp());
  const uploads = [await offer(), await offer(), await offer()];
  const [asked, abandoned] = uploads as [string, string];
  await app.service.request('backup.restore', { path: asked }, { kind: 'cli' });
  for (const path of [asked, abandoned]) utimesSync(dirname(path), 0, 0);
  clock.advance(60_000);
  await expect.poll(() => uploads.map(existsSync)).toEqual([true, false, true]);

  await app.invoke('backup.prepare', {});
  const { id } = app.core.receipts.ofCall('default', call_id)!;
  expect((await app.invoke('receipts.erase', { ids: [id] })).files).toEqual([asked]);
  expect(filesHolding(app.home, 'hunter-two')).toEqual([expect.stringContaining(basename(dirname(asked)))]);
});

test('a backup replaces no file unasked, and stays out of the data folder', async () => {
  const { app } = await startShop();
  const path = join(scratch({ 'notes.txt': 'mine' }), 'notes.txt');
  await expect(saveBackup(app.invoke, path)).rejects.toThrow(/exists already/);
  await expect(saveBackup(app.invoke, filesIn(app.home).store, { replace: true })).rejects.toThrow(/outside/);
  await expect(saveBackup(app.invoke, join(path, '../no/such'))).rejects.toThrow(/no folder/);
  await expect(saveBackup(app.invoke, join(path, '../new/'))).rejects.toThrow(/no folder/);
  expect(readFileSync(path, 'utf8')).toBe('mine');
});

test('a repair names the lost list of unconfirmed runs in words', () => {
  expect(lossOf('doubts').name).toBe('the list of calls that may have run');
});

test('a copy is made once a day, seven are kept, and an erasure reaches them all', async () => {
  const clock = fakeClock(new Date().toISOString());
  const { app, restore, verify } = await startShop({ clock });
  const { call_id } = await app.agent().call('terminal', { command: 'echo hunter-two' });
  await app.agent().report(call_id, 'ok');
  const copies = () => dailyCopies(app.home);
  for (let day = 0; day < 9; day++) {
    await app.invoke('settings.set', { card_seconds: 100 + day });
    clock.jump(day === 0 ? 0 : 23 * HOUR + 1000);
    clock.advance(HOUR);
    await expect.poll(() => clock.now() - (copies()[0]?.at ?? 0)).toBeLessThanOrEqual(HOUR);
  }
  await saveBackup(app.invoke, scratch());
  expect(copies().map(({ path }) => statSync(path).mode & 0o777)).toEqual(Array(7).fill(0o600));
  const oldest = copies().at(-1)!;
  expect((await app.service.request('backup.restore', { path: oldest.path }, { kind: 'cli' })).state).toBe(
    'waiting',
  );
  await app.answer(true);

  await app.invoke('receipts.erase', { ids: [app.core.receipts.ofCall('default', call_id)!.id] });
  expect([copies().length, filesHolding(app.home, 'hunter-two')]).toEqual([7, []]);
  await restore(copies()[1]!.path);
  expect([app.core.settings.values.card_seconds, (await verify()).ok]).toEqual([107, true]);
});

test('on a disk with little room no daily copy is made and a restore changes nothing, and both say so', async () => {
  const [disk, clock] = [smallDisk(), fakeClock(new Date().toISOString())];
  const { app, backUp, restore } = await startShop({
    clock,
    env: { COUNTERSIGN_HOME: join(disk.folder, 'data') },
  });
  clock.advance(60_000);
  await expect
    .poll(() => app.invoke('status.gaps', {}))
    .toContainEqual(expect.stringContaining('too little room'));
  expect(await app.invoke('notices.list', {})).toMatchObject([{ title: 'The store is not being copied' }]);
  const path = await backUp();
  const other = await startShop();
  disk.fill();
  await expect(restore(path)).rejects.toThrow(/no room for the restore/);
  await expect(saveBackup(other.app.invoke, join(disk.folder, 'b'))).rejects.toThrow(/disk is full/);
  expect(existsSync(join(disk.folder, 'b.part'))).toBe(false);
  disk.free();
  expect((await app.agent().call('terminal')).state).toBe('allowed');
});

test('a full disk is backed up to another, and an erasure drops a backup that waits in memory', async () => {
  const disk = smallDisk();
  const { app, backUp } = await startShop({ env: { COUNTERSIGN_HOME: join(disk.folder, 'data') } });
  for (let count = 0; count < 10; count++)
    app.core.receipts.adopt({ tool: 'x', decision: 'x', reason: 'lorem ipsum '.repeat(10_000) }, 1);
  const { call_id } = await app.agent().call('terminal', { command: 'echo hunter-two' });
  await app.agent().report(call_id, 'ok');
  disk.fill({ inodes: true });
  const other = await startShop();
  await other.restore(await backUp());
  expect(other.app.core.receipts.ofCall('default', call_id)).toMatchObject({ outcome: 'ok' });
  expect((await other.verify()).ok).toBe(true);

  const { id } = await app.invoke('backup.prepare', {});
  disk.free();
  await app.invoke('receipts.erase', { ids: [app.core.receipts.ofCall('default', call_id)!.id] });
  await expect(app.invoke('backup.download', { id, offset: 0 })).rejects.toThrow(/was dropped/);
});

test.each(['its file', 'its whole folder'])(
  'a store that is put back by copying %s halts agents once, and says why',
  async (what) => {
    const { app, status, verify, backUp, pay } = await startShop();
    await pay(10);
    const [path, folder] = [await backUp(), scratch()];
    await app.restart(() => cpSync(storeFolder(app.home), folder, { recursive: true }));
    await pay(60);
    await app.restart(() =>
      what === 'its file'
        ? cpSync(path, filesIn(app.home).store)
        : cpSync(folder, storeFolder(app.home), { recursive: true }),
    );
    await expect.poll(async () => (await status()).halted).toBe(true);
    expect(JSON.stringify((await status()).notices)).toContain('a badge that you revoked may work again');
    expect((await verify()).ok).toBe(false);
    await app.invoke('resume', {});
    await app.restart();
    expect((await pay(1)).state).toBe('allowed');
  },
);
