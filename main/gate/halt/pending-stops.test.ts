import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fakeClock } from '../../../test/support/clock.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { leaveStopFile } from './stop-files.ts';

async function start() {
  const clock = fakeClock();
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES, clock });
  const refuseWrites = (isOn: boolean) => app.core.store.database.pragma(`query_only = ${isOn}`);
  return { app, clock, refuseWrites };
}

test('a halt that the store missed still ends grants and queued ships, however soon it is resumed', async () => {
  const { app, refuseWrites } = await start();
  await app.agent().call('Shop.Send');
  await app.invoke('grants.approve', { card_id: app.core.cards.list()[0]!.id, lasts: { kind: 'hour' } });
  expect((await app.agent('night').call('Shop.Send', {}, { origin: 'cron' })).code).toBe('queued');
  refuseWrites(true);
  await app.invoke('halt', {});
  await expect(app.invoke('resume', {})).rejects.toThrow(/cannot be written/);
  refuseWrites(false);
  await app.invoke('resume', {});
  await app.restart();
  expect([app.core.halt.current, app.core.grants.list(), app.core.cards.list()]).toEqual([undefined, [], []]);
});

test('a revoked grant stays revoked, at once and after a restart', async () => {
  const { app, refuseWrites } = await start();
  await app.agent().call('Shop.Send');
  const card_id = app.core.cards.list()[0]!.id;
  const { id } = await app.invoke('grants.approve', { card_id, lasts: { kind: 'hour' } });
  refuseWrites(true);
  await app.invoke('grants.revoke', { id });
  expect(app.core.grants.list()).toEqual([]);
  await app.restart();
  expect((await app.agent().call('Shop.Send')).state).toBe('waiting');
});

test("a stop file for a grant that is used up stops that grant's last call", async () => {
  const { app } = await start();
  const agent = app.agent();
  await agent.call('Shop.Send');
  const card_id = app.core.cards.list()[0]!.id;
  const { id } = await app.invoke('grants.approve', { card_id, lasts: { kind: 'uses', uses: 1 } });
  const { call_id, state } = await agent.call('Shop.Send');
  expect([state, app.core.grants.list()]).toEqual(['allowed', []]);
  leaveStopFile(app.home, { kind: 'grant', name: id });
  expect((await agent.claim(call_id, 'Shop.Send', {})).body.error?.code).toBe('revoked');
});

test('the store takes a stop by itself once it can, and a new badge is not revoked in place of the old', async () => {
  const { app, clock, refuseWrites } = await start();
  refuseWrites(true);
  await app.invoke('badges.revoke', { profile: 'auto' });
  await app.invoke('role.pause', { role: 'ops' });
  refuseWrites(false);
  const { token } = await app.invoke('badges.issue', { profile: 'auto' });
  clock.advance(10_000);
  expect(readdirSync(app.home).filter((name) => /^(pause|badge|outage)/.test(name))).toEqual([]);
  await app.restart();
  expect([app.core.badges.holderOf(token)?.profile, app.core.halt.isPaused('ops')]).toEqual(['auto', true]);
});

function stopDuringClaim(app, target) {
  const unsubscribe = app.core.events.subscribe((event) => {
    if (event.type !== 'receipt' || !event.receipt.claimed_at) return;
    unsubscribe();
    leaveStopFile(app.home, target);
  });
}

test('a ship whose badge is revoked while its claim is being stored does not count as shipped', async () => {
  const { app } = await start();
  const agent = app.agent('auto');
  const { call_id } = await agent.call('Shop.Send');
  stopDuringClaim(app, { kind: 'badge', name: 'auto' });
  expect((await agent.claim(call_id, 'Shop.Send', {})).body.error.code).toBe('no_badge');
  expect(await app.receipts()).toMatchObject([{ outcome: 'not_run' }]);
  await app.agent().call('Shop.Send');
  expect(app.core.cards.list()).toMatchObject([{ warnings: [] }]);
});

test('a halt that arrives while a claim is being stored refuses that claim, and frees its money', async () => {
  const { app } = await start();
  const agent = app.agent('auto');
  const { call_id } = await agent.call('Shop.Pay', { amount: 60 });
  stopDuringClaim(app, { kind: 'halt' });
  expect((await agent.claim(call_id, 'Shop.Pay', { amount: 60 })).body.error.code).toBe('halted');
  expect(await app.receipts()).toMatchObject([{ outcome: 'not_run', released: true }]);
});

test('a halt that can be written nowhere is in force, and says that a restart would undo it', async () => {
  const { app, clock, refuseWrites } = await start();
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  refuseWrites(true);
  // A folder in the way stands in for a disk that takes nothing, since root may write anywhere.
  const obstacle = join(app.home, `draft.${process.pid}.tmp`);
  mkdirSync(obstacle);
  await expect(app.invoke('halt', {})).rejects.toThrow(/in force, but a restart would undo it/);
  expect(await app.invoke('status', {})).toMatchObject({ halted: true, unsavedStop: expect.any(String) });
  rmSync(obstacle, { recursive: true });
  clock.advance(2000);
  expect((await app.invoke('status', {})).unsavedStop).toBeUndefined();
  expect(existsSync(join(app.home, 'halt.json'))).toBe(true);
});

test('an outage is announced once, counts its denials, and ends by itself with a receipt', async () => {
  const { app, clock, refuseWrites } = await start();
  const notices: string[] = [];
  app.core.events.subscribe((event) => void (event.type === 'notice' && notices.push(event.title)));
  refuseWrites(true);
  for (const n of [1, 2]) await app.agent().call('terminal', { n });
  clock.advance(10_000);
  expect((await app.invoke('status', {})).outage).toMatchObject({ deniedCalls: 2 });
  refuseWrites(false);
  clock.advance(2000);
  expect((await app.invoke('status', {})).outage).toBeUndefined();
  expect(notices).toEqual(['Every call is being denied', 'Receipts can be stored again']);
  const { receipts } = await app.invoke('receipts.list', { filter: { decision: 'outage' } });
  expect(receipts).toMatchObject([{ input: { denied_calls: 2 } }]);
});

test('a stop file is obeyed at once in a data folder that had not changed for a long time', async () => {
  const { app } = await start();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  expect((await app.agent().call('Shop.Note')).state).toBe('allowed');
  leaveStopFile(app.home, { kind: 'halt' });
  expect((await app.agent().call('Shop.Note')).code).toBe('halted');
});
