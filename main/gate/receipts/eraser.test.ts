import Database from 'better-sqlite3';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Refusal } from '../../../engine/errors.ts';
import { reapplyErasures } from './erased-events.ts';
import { receiptId, seqOf } from './id.ts';
import { digestOf, hashOf, type StoredEvent } from './chain-format.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { isolatedEnv, memoryKeychain, startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { filesIn } from '../../system/paths.ts';
import { openService } from '../../../test/support/open-service.ts';

// No rule masks it, which is why it has to be erased.
const SECRET = 'open-sesame';
const INPUT = { amount: 12, memo: `the door code is ${SECRET}` };

/** A payment that was carded, refused with a note that quotes it, and followed by other calls. */
async function withReceipt(keychain = memoryKeychain()) {
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES, keychain });
  await app.agent().call('Shop.Pay', INPUT, { call_id: 'mine' });
  await app.answer(false, `Never send ${SECRET}.`);
  const [receipt] = await app.receipts();
  for (let n = 0; n < 12; n++) await app.agent().call('terminal', { command: `echo ${n}` });
  const verdict = async () => {
    const result = await app.invoke('receipts.verify', {});
    return result.ok ? 'whole' : result.problem;
  };
  const { id } = receipt!;
  return {
    app,
    receipt: receipt!,
    seq: seqOf(id),
    verdict,
    erase: () => app.invoke('receipts.erase', { ids: [id] }),
  };
}

test('an erasure leaves no byte of the input or its hashes, and a chain that verifies and records it', async () => {
  const { app, receipt, erase } = await withReceipt();
  const { id, input_hash: hash, action_key: key } = receipt;
  expect(filesHolding(app.home, SECRET)).not.toEqual([]);
  expect(await erase()).toMatchObject({ erased: [id], receipts: [], collections: [] });
  for (const text of [SECRET, hash!, key!]) expect(filesHolding(app.home, text)).toEqual([]);

  await app.restart();
  expect(await app.invoke('receipts.verify', {})).toMatchObject({ ok: true, erased: [id] });
  expect(app.core.receipts.get(id)).toMatchObject({ erased: true, amount_exact: '12', code: 'refused' });
  const { receipts } = await app.invoke('receipts.list', { filter: { kind: 'action', text: id } });
  expect(receipts).toMatchObject([{ tool: 'countersign.erase' }]);
  await expect(app.agent().call('Shop.Pay', INPUT, { call_id: 'mine' })).rejects.toThrow(/409/);
});

test("the hash that stays cannot confirm a guess, since the event's random bits are erased too", async () => {
  const { app, seq, erase } = await withReceipt();
  const body = () =>
    app.core.store.database.prepare('SELECT body FROM events WHERE seq = ?').pluck().get(seq);
  const { salt } = JSON.parse(body() as string);
  expect(JSON.stringify(await app.receipts())).not.toContain(salt);
  await erase();
  expect(filesHolding(app.home, salt)).toEqual([]);
});

test.each([
  `body = replace(body, '"amount":12', '"amount":1')`,
  `body = replace(body, '"erased":true', '"input":{}')`,
  'at = at + 1',
  'kept = 0',
])('after an erasure, the edit %s is still found', async (edit) => {
  const { app, seq, erase, verdict } = await withReceipt();
  await erase();
  app.core.store.database.exec(`UPDATE events SET ${edit} WHERE seq = ${seq}`);
  expect(await verdict()).toBe(`Event ${seq} was changed after it was written.`);
});

test('an erasure does not cover up an edit made before it, nor one further back', async () => {
  const { app, seq, erase, verdict } = await withReceipt();
  const { database } = app.core.store;
  const event = (at: number) =>
    database.prepare<[number], StoredEvent>('SELECT * FROM events WHERE seq = ?').get(at)!;
  database.exec(`UPDATE events SET body = replace(body, 'refused', 'expired') WHERE amends = ${seq}`);
  await erase();
  const before = { ...event(seq - 1), body: '{}' };
  database
    .prepare('UPDATE events SET body = ?, hash = ?, seal = NULL WHERE seq = ?')
    .run(before.body, hashOf(event(seq - 2).hash, before), seq - 1);
  expect(await verdict()).toContain(
    [seq, seq + 1].map((each) => `Event ${each} was changed after it was written.`).join(' '),
  );
  expect(filesHolding(app.home, SECRET)).toEqual([]);
});

test.each([
  [false, /was changed/],
  [true, /erasure that the keychain did not seal/],
])(
  'a forged erasure is found (with a checkpoint: %s), restart after restart',
  async (withCheckpoint, problem) => {
    const { app, seq, verdict } = await withReceipt();
    await app.restart(() => {
      const files = filesIn(app.home);
      const database = new Database(files.store);
      database.exec(
        `UPDATE events SET seal = NULL, body = json_set(json_remove(body, '$.input'), '$.erased', json('true')) WHERE seq = ${seq}`,
      );
      const rows = database.prepare<[], StoredEvent>('SELECT * FROM events ORDER BY seq').all();
      const rewritten = [[seq, digestOf(rows[seq - 2]!.hash, rows[seq - 1]!)]];
      const body = JSON.stringify({ cause: 'erasure', receipts: [], rewritten });
      const row = {
        seq: rows.length + 1,
        at: 1,
        amends: 0,
        call_key: null,
        work_order: null,
        kept: 0,
        body,
      } as const;
      const hash = hashOf(rows.at(-1)!.hash, row);
      if (withCheckpoint) {
        database
          .prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)')
          .run(...Object.values(row), hash);
        writeFileSync(files.head, `${row.seq} ${hash} ${row.seq}\n`);
      }
      database.close();
    });
    await app.agent().call('terminal');
    await app.restart();
    expect(await verdict()).toMatch(problem);
  },
);

test('a locked keychain refuses an erasure, which it could not seal', async () => {
  const keychain = memoryKeychain();
  const { app, erase } = await withReceipt(keychain);
  await app.restart(() => (keychain.get = () => Promise.reject(new Refusal('no_keychain', 'It is locked.'))));
  await expect(erase()).rejects.toThrow(/Nothing was erased/);
});

test('anyone but the founder only raises a card, which does not quote the input', async () => {
  const { app, receipt } = await withReceipt();
  const asked = await app.core.requests.ask('receipts.erase', { ids: [receipt.id] }, { kind: 'cli' });
  expect(asked.state).toBe('waiting');
  expect(app.core.receipts.get(receipt.id)?.input).toEqual(INPUT);
  expect(JSON.stringify(app.core.cards.list())).not.toContain(SECRET);
  await app.answer(true);
  expect(filesHolding(app.home, SECRET)).toEqual([]);
  await expect(
    app.core.requests.ask('receipts.erase', { ids: [receipt.id] }, { kind: 'cli' }),
  ).rejects.toThrow(/erased already/);
});

test('twins and grants go with it, other holders are named, and an open call is refused', async () => {
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES });
  const input = { body: `the door code is ${SECRET}` };
  const first = await app.agent().call('Shop.Send', input);
  await app.agent().call('Shop.Send', input);
  await app.agent().call('terminal', { command: `echo ${input.body}` });
  const [other, twin, mine] = (await app.receipts()).map(({ id }) => id);
  const erase = (id = mine!) => app.invoke('receipts.erase', { ids: [id] });
  await expect(erase()).rejects.toThrow(/still waits/);
  await expect(erase('nonsense')).rejects.toThrow(/no receipt nonsense/);
  await app.invoke('grants.approve', { card_id: app.core.cards.list()[0]!.id, lasts: { kind: 'hour' } });
  await expect(erase()).rejects.toThrow(/has not finished/);
  await app.agent().claim(first.call_id, 'Shop.Send', input);
  app.core.gate.report('default', first.call_id, 'ok');

  expect(await erase()).toMatchObject({ erased: [mine, twin, expect.any(String)], receipts: [other] });
  expect(await app.invoke('grants.list', {})).toEqual([]);
  await erase(other);
  expect(filesHolding(app.home, SECRET)).toEqual([]);
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});

test('when the old bytes cannot be dropped it says so, and the next start drops them', async () => {
  const { app, erase } = await withReceipt();
  const reader = new Database(filesIn(app.home).store);
  onTestFinished(() => void reader.close());
  reader.exec('BEGIN; SELECT count(*) FROM events');
  await expect(erase()).rejects.toThrow(/may still hold its bytes: another program is reading/);
  reader.exec('COMMIT');
  expect(filesHolding(app.home, SECRET)).not.toEqual([]);
  await app.restart();
  expect(filesHolding(app.home, SECRET)).toEqual([]);
});

test('events that an older copy brought back are erased again', async () => {
  const { app, seq, erase, verdict } = await withReceipt();
  const { database } = app.core.store;
  database.exec('CREATE TEMP TABLE older AS SELECT * FROM events');
  await erase();
  database.exec('INSERT OR REPLACE INTO events SELECT * FROM older');
  expect([reapplyErasures(database), reapplyErasures(database)]).toEqual([2, 0]);
  expect([await verdict(), app.core.receipts.get(receiptId(seq))?.input]).toEqual(['whole', undefined]);
});

test('every settled receipt that the first release stored can be erased, with no keychain', async () => {
  const fixture = (name: string) => readFileSync(join('test/fixtures/format-1', name), 'utf8');
  const env = isolatedEnv(scratch({ 'data/store/receipts.head': fixture('receipts.head') }));
  new Database(filesIn(env.COUNTERSIGN_HOME).store).exec(fixture('store.sql')).close();
  const service = await openService({ env, founderAt: 'desktop', clock: fakeClock('2026-03-10T12:30:00Z') });
  onTestFinished(() => service.close());
  await service.listen();
  const { invoke } = service.founder;
  const { receipts } = await invoke('receipts.list', { filter: { kind: 'call' } });
  const settled = receipts.filter(
    ({ outcome, decision }) => outcome !== 'may_have_run' && decision !== 'waiting',
  );
  await invoke('receipts.erase', { ids: settled.map(({ id }) => id) });
  expect(settled.length).toBeGreaterThan(4);
  expect(filesHolding(env.COUNTERSIGN_HOME, settled.at(-1)!.action_key!)).toEqual([]);
  expect(await invoke('receipts.verify', {})).toMatchObject({
    ok: true,
    erased: expect.arrayContaining(settled.map(({ id }) => id)),
  });
});
