import type { Database } from 'better-sqlite3';
import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesIn } from '../../system/paths.ts';
import { gateRig } from '../../../test/support/gate.ts';
import { hashOf, type EventRow } from './chain-format.ts';
import { pruneReceipts } from './retention.ts';

const DAY = 86_400_000;

function filled() {
  const rig = gateRig();
  for (let n = 0; n < 3; n++) {
    rig.call('Shop.Send', { n }, { as: 'auto' }).take();
    rig.call('terminal', { n }).report('ok');
  }
  const verify = async () => {
    const result = await rig.core.receipts.chain.verify();
    return result.ok ? 'whole' : result.problem;
  };
  return { rig, verify, head: filesIn(rig.home).head };
}

test.each([
  [
    `UPDATE events SET body = replace(body, 'auto', 'ops') WHERE seq = 6`,
    'Event 6 was changed after it was written.',
  ],
  ['UPDATE events SET kept = 0 WHERE seq = 2', 'Event 2 was changed after it was written.'],
  ['DELETE FROM events WHERE seq IN (4, 5)', 'Events 4 to 5 are missing.'],
  ['DELETE FROM events WHERE seq = 1', 'Event 1 is missing.'],
  ['DELETE FROM events WHERE seq > 11', 'Events 12 to 13 are missing from the end.'],
])('%s is found', async (sql, problem) => {
  const { rig, verify } = filled();
  expect(await verify()).toBe('whole');
  rig.core.store.database.exec(sql);
  expect(await verify()).toBe(problem);
});

test('a cut end stays visible after the app has written more', async () => {
  const { rig, verify } = filled();
  rig.core.store.database.exec('DELETE FROM events WHERE seq = 13');
  rig.restart();
  rig.call('terminal');
  expect(await verify()).toBe('Event 13 is missing.');
});

test('a removed head is found', async () => {
  const { rig, verify, head } = filled();
  rmSync(head);
  rig.restart();
  rig.call('terminal');
  rig.restart();
  expect(await verify()).toMatch(/newest event was missing after event 13/);
});

test.each([
  [12, { ok: true, lostInPowerCuts: 2 }],
  [11, { ok: false }],
])(
  'after a reboot, losing events from %i on is a power cut only if none was synced',
  async (first, expected) => {
    const { rig, head } = filled();
    const unsynced = readFileSync(head);
    rig.core.store.database.exec(`DELETE FROM events WHERE seq >= ${first}`);
    rig.restart(() => {
      writeFileSync(head, unsynced);
      utimesSync(head, 1, 1);
    });
    expect(await rig.core.receipts.chain.verify()).toMatchObject(expected);
  },
);

test('retention removes old looks and drafts, keeps ships whole, and leaves a chain that verifies', async () => {
  const { rig, verify } = filled();
  const spared = rig.call('Shop.Note');
  for (let n = 0; n < 2500; n++) rig.call('read_file', { n });
  rig.clock.advance(10 * DAY);
  rig.call('web_search');
  const prune = (database: Database) =>
    pruneReceipts(database, rig.core.receipts.chain, rig.clock.now() - DAY, [spared.receipt().id]);
  expect([await prune(rig.core.store.database), await prune(rig.core.store.database)]).toEqual([2503, 0]);
  const { receipts } = await rig.core.receipts.page({ kind: 'call' });
  expect(receipts.map(({ tool }) => tool)).toEqual([
    'web_search',
    'Shop.Note',
    'Shop.Send',
    'Shop.Send',
    'Shop.Send',
  ]);
  expect(await verify()).toBe('whole');
  rig.core.store.database.exec('DELETE FROM events WHERE seq = 6');
  expect(await verify()).toMatch(/missing/);
});

test('pages go both ways without losing or repeating a receipt, and search sees later events', async () => {
  const rig = gateRig();
  const calls = Array.from({ length: 2300 }, (_, n) =>
    rig.call('terminal', { n, text: 'Ünï "q" 50%' }, { work_order: `w${n % 2}` }),
  );
  calls[7]!.report('error');
  const { receipts } = rig.core;
  for (const direction of ['before', 'after']) {
    const seen: unknown[] = [];
    for (let at: number | undefined = direction === 'after' ? 0 : 1e9; at !== undefined;) {
      const page = await receipts.page({ work_order: 'w1' }, { [direction]: at, limit: 230 });
      seen.push(...page.receipts.map(({ input }) => input?.n));
      at = page.next;
    }
    expect(direction === 'after' ? seen : seen.reverse()).toEqual(
      Array.from({ length: 1150 }, (_, n) => 2 * n + 1),
    );
  }
  const found = async (filter: object) => (await receipts.page(filter, { limit: 3 })).receipts.length;
  expect([
    await found({ text: 'ERROR üNÏ "q" 50%' }),
    await found({ outcome: 'error' }),
    await found({ text: 'call_id' }),
  ]).toEqual([1, 1, 0]);
});

test('half a surrogate pair in a name verifies, also as the first release stored it', async () => {
  const { rig, verify } = filled();
  const half = 'a\ud83d';
  rig.call('terminal', {}, { call_id: half, work_order: half });
  rig.call('terminal', {}, { origin: 'cron', job: { id: 'j', run: half } });
  expect(await verify()).toBe('whole');

  const { database } = rig.core.store;
  const { seq, hash } = rig.core.receipts.chain.head;
  const body = JSON.stringify({ profile: 'p', call_id: half, work_order: half });
  const row = {
    seq: seq + 1,
    at: 1,
    amends: null,
    call_key: `p\n${half}`,
    work_order: half,
    kept: 0,
    body,
  } as const;
  database
    .prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)')
    .run(...Object.values(row), hashOf(hash, row));
  expect(await verify()).toBe('whole');
  database.exec(`UPDATE events SET work_order = 'b' || char(65533) WHERE seq = ${row.seq}`);
  expect(await verify()).toBe(`Event ${row.seq} was changed after it was written.`);
});

test('no number of problems hides a later edit', async () => {
  const { rig } = filled();
  for (let n = 0; n < 30; n++) rig.call('read_file', { n });
  const { id } = rig.call('Shop.Pay', { amount: 38 }, { as: 'auto' }).receipt();
  rig.core.store.database.exec(
    `UPDATE events SET at = 0 WHERE body LIKE '%read_file%' OR body LIKE '%Shop.Pay%'`,
  );
  const result = await rig.core.receipts.chain.verify();
  expect(result).toMatchObject({ problem: expect.stringMatching(/There are 11 more problems\.$/) });
  expect(!result.ok && result.problems.at(-1)?.receipt).toBe(id);
});

test('a gap whose hash was lost to damage still protects the event after it', async () => {
  const { rig, verify } = filled();
  const { database } = rig.core.store;
  const next = hashOf('', database.prepare<[], EventRow>('SELECT * FROM events WHERE seq = 6').get()!);
  database.exec('DELETE FROM events WHERE seq IN (4, 5)');
  rig.core.receipts.chain.checkpoint({ cause: 'repair', gaps: [[4, 5, '', next]], note: 'A page was lost.' });
  expect(await rig.core.receipts.chain.verify()).toMatchObject({
    ok: true,
    lostToDamage: 2,
    repairs: [{ note: 'A page was lost.' }],
  });
  database.exec('UPDATE events SET at = 0 WHERE seq = 6');
  expect(await verify()).toBe('Event 6 was changed after it was written.');
});

test('an amount is found as it is shown', async () => {
  const rig = gateRig();
  for (const amount of [100.5, 38.1, 1234567]) rig.call('Shop.Pay', { amount }, { as: 'auto' });
  const found = async (text: string) =>
    (await rig.core.receipts.page({ text })).receipts.map(({ amount }) => amount);
  const searches = ['$100.50', '38.10', 'shop.pay $1,234,567.00', '1234567.00', '$38.11'];
  expect(await Promise.all(searches.map(found))).toEqual([[100.5], [38.1], [1234567], [1234567], []]);
});
