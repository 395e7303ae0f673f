import Database from 'better-sqlite3';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashOf, START, type EventRow } from './link.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { filesIn } from '../../system/paths.ts';

const POLL = { timeout: 20_000 };

/** Edits a receipt and computes every hash and the head anew, as someone who knows the format would. */
function forge(home: string, stripSeals: boolean) {
  const files = filesIn(home);
  const database = new Database(files.store);
  let { hash } = START;
  const rows = database.prepare<[], EventRow>('SELECT * FROM events ORDER BY seq').all();
  for (const row of rows) {
    row.body = row.body.replace('secret-plan', 'nothing');
    hash = hashOf(hash, row);
    database.prepare('UPDATE events SET body = ?, hash = ? WHERE seq = ?').run(row.body, hash, row.seq);
  }
  if (stripSeals) database.exec('UPDATE events SET seal = NULL');
  database.close();
  writeFileSync(files.head, `${rows.length} ${hash} ${rows.length}\n`);
}

test.each([false, true])(
  'with a keychain, a rewritten chain is found (seals stripped: %s), restart after restart',
  async (stripSeals) => {
    const app = await startService();
    await app.agent().call('terminal', { command: 'cat secret-plan' });
    expect(await app.invoke('receipts.verify', {})).toMatchObject({ ok: true, sealed: 1 });
    await app.restart(() => forge(app.home, stripSeals));
    await app.agent().call('terminal');
    await app.restart();
    expect(await app.invoke('receipts.verify', {})).toMatchObject({
      ok: false,
      problem: expect.stringContaining('rewritten'),
    });
  },
);

test('retention runs by itself, as the setting says', async () => {
  const clock = fakeClock();
  const app = await startService({ clock });
  await app.agent().call('terminal');
  await app.invoke('settings.set', { retention_days: 2 });
  clock.advance(3 * 86_400_000);
  await expect.poll(app.receipts, POLL).toEqual([]);
  await app.restart();
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});

describe('export', () => {
  async function exported(request: { format: 'csv' | 'jsonl'; from?: string; to?: string }) {
    const clock = fakeClock('2026-03-10T22:30:00Z');
    const app = await startService({
      policy: { ...SHOP, timezone: 'Europe/Berlin' },
      profiles: SHOP_PROFILES,
      clock,
    });
    const agent = app.agent('auto');
    for (const amount of [0.1, 0.2, 61, 5]) {
      const { call_id } = await agent.call('Shop.Pay', { amount }, { work_order: '=HYPERLINK("x")' });
      await agent.claim(call_id, 'Shop.Pay', { amount });
      clock.jump(amount === 61 ? 3_600_000 : 0);
    }
    const path = join(app.env.HOME, 'out');
    await app.invoke('receipts.export', { ...request, path });
    return readFileSync(path, 'utf8').trimEnd().split('\n');
  }

  test('CSV has local dates, exact totals of what was spent, and no formula', async () => {
    const lines = await exported({ format: 'csv' });
    expect(lines[1]).toMatch(
      /^2026-03-10,23:30:00,\w{12},auto,auto,Shop.Pay,ship,allowed,,,0.1,0.1,USD,"'=HYPERLINK\(""x""\)",/,
    );
    expect(lines.slice(5).map((line) => line.replace(/,+/g, ' ').trim())).toEqual([
      '2026-03-10 day_total auto 0.3 USD',
      '2026-03-11 day_total auto 5 USD',
      'total 5.3 USD',
    ]);
  });

  test("JSON Lines hold Arcade for Hermes's fields alone, for the dates asked", async () => {
    const lines = await exported({ format: 'jsonl', from: '2026-03-11', to: '2026-03-11' });
    expect(lines.map((line) => Object.keys(JSON.parse(line)).join(' '))).toEqual([
      'v id ts profile role principal hermes_tool tool toolkit verb rule reason action_key amount input work_order decision',
    ]);
    await expect(exported({ format: 'csv', from: '03/10/2026' })).rejects.toThrow(
      '"03/10/2026" is not a date like',
    );
  });
});

test("Arcade for Hermes's policy, receipts and halt come over, once, and today's spend with them", async () => {
  const paid = {
    v: 1,
    profile: 'auto',
    role: 'auto',
    tool: 'Shop.Pay',
    verb: 'ship',
    decision: 'allowed',
    outcome: 'ok',
    via: null,
  };
  const lines = [
    { ...paid, id: 'a1', ts: '2026-03-10T08:00:00+00:00', amount: 55, input: { note: 'password=hunter22' } },
    { ...paid, id: 'a2', ts: Date.parse('2026-03-09T08:00:00Z') / 1000, amount: 60 },
    { ...paid, id: 'a3', ts: '2026-03-10T09:00:00', amount: 60, outcome: 'error' },
  ];
  const hermes = scratch({
    'arcade/policy.yaml': JSON.stringify({ ...SHOP, catalog: 'verbs.json' }),
    'arcade/verbs.json': '{"verbs": {"Mail.List": "look"}}',
    'plugin-data/arcade-for-hermes/receipts.jsonl': `${lines.map((line) => JSON.stringify(line)).join('\r\n')}\n{"cut off`,
    'plugin-data/arcade-for-hermes/halt.json': '{"reason": "dinner"}',
  });
  const app = await startService({ profiles: ['auto'], env: { HERMES_HOME: hermes }, clock: fakeClock() });
  const found = await app.invoke('import.find', {});
  const [policy, receipts] = [{ path: found.policies[0]! }, { path: found.receipts[0]! }];
  await app.invoke('import.policy', {
    ...policy,
    text: (await app.invoke('import.previewPolicy', policy)).text,
  });
  expect(await app.invoke('import.receipts', receipts)).toEqual({
    imported: 3,
    known: 0,
    unreadableLines: [4],
  });
  expect(await app.invoke('import.receipts', receipts)).toMatchObject({ imported: 0, known: 3 });
  await app.restart();

  expect((await app.receipts()).at(-1)).toMatchObject({
    ts: '2026-03-10T08:00:00Z',
    input: { note: 'password=[redacted]' },
  });
  const code = async (tool: string, input = {}) => (await app.agent().call(tool, input)).code;
  expect([
    await code('Mail.List'),
    await code('Shop.Pay', { amount: 46 }),
    await code('Shop.Pay', { amount: 45 }),
  ]).toEqual([null, 'per_day', null]);
  await app.invoke('import.halt', found.halts[0]!);
  expect((await app.invoke('status', {})).halt?.reason).toBe('dinner');
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});
