import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../../engine/durations.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { startService } from '../../../test/support/service.ts';
import { downtimeRecords } from './downtime.ts';

const policy = {
  timezone: 'UTC',
  rules: [
    { tool: 'refund', toolkit: 'shop', verb: 'ship', amount: 'amount', currency: 'USD' },
    { tool: 'publish', toolkit: 'shop', verb: 'ship' },
    { tool: 'wipe', toolkit: 'other', verb: 'ship' },
  ],
  roles: { default: { grants: [{ toolkit: 'shop', verbs: ['ship'] }] } },
};

async function startNight() {
  const clock = fakeClock('2026-03-09T20:30:00Z');
  const app = await startService({ policy, clock });
  async function ship(tool, input, outcome = 'ok', more = {}) {
    const { call_id } = await app.agent().call(tool, input, more);
    await app.answer(true);
    await app.agent().claim(call_id, tool, input);
    await app.agent().report(call_id, outcome);
  }
  const today = (hours?) => app.invoke('today.summary', { hours });
  const summaries = async (hours?) =>
    Object.fromEntries(
      Object.entries((await today(hours)).sections).map(([name, { summary }]) => [name, summary]),
    );
  const missed = async () => (await app.invoke('today.missed', {})).since;
  /** The gate notes that it is running as time passes. */
  async function pass(minutes) {
    for (let minute = 0; minute < minutes; minute++) {
      clock.advance(MINUTE);
      await today(1);
    }
  }
  return { app, clock, ship, today, summaries, missed, pass };
}

/** As Hermes 0.19 keeps them. */
function writeHermesRecords(root, jobs, executions) {
  mkdirSync(join(root, 'cron'), { recursive: true });
  writeFileSync(join(root, 'cron/jobs.json'), JSON.stringify({ jobs }));
  const database = new Database(join(root, 'cron/executions.db'));
  database.exec('CREATE TABLE executions (job_id, status, claimed_at, finished_at, error)');
  for (const row of executions) database.prepare('INSERT INTO executions VALUES (?, ?, ?, ?, ?)').run(row);
  database.close();
}

it('says that nothing happened only when nothing did', async () => {
  const { summaries, missed } = await startNight();
  expect([await summaries(), await missed()]).toEqual([
    {
      jobs: 'none ran',
      shipped: 'nothing',
      stopped: 'nothing',
      files: 'none',
      money: 'nothing spent',
      down: 'none recorded',
    },
    undefined,
  ]);
});

it('sums up a night, and each line leads to exactly its receipts', async () => {
  const { app, clock, ship, today, summaries, pass } = await startNight();
  const cwd = app.env.HOME;
  const inJob = (run) => ({ origin: 'cron', job: { id: 'a1', name: 'refunds', run }, cwd });
  const usage = (cost_usd) =>
    app.agent().send('POST', '/v1/activity', { items: [{ kind: 'usage', cost_usd }] });
  await ship('refund', { amount: 500 });
  await usage(7);
  await app.restart(() => clock.jump(2 * DAY));

  await ship('refund', { amount: 0.1 }, 'ok', inJob('1'));
  await ship('refund', { amount: 0.2 }, 'error', inJob('2'));
  for (const content of ['a', 'b'])
    await app.agent().call('write_file', { path: 'report.md', content }, inJob('2'));
  const failed = await app.agent().call('write_file', { path: 'failed.md', content: '' }, { cwd });
  await app.agent().report(failed.call_id, 'error');
  for (let tries = 0; tries < 3; tries++) await app.agent().call('wipe', {});
  await app.agent().call('refund', { amount: 99 });
  await app.answer(false);
  await app.invoke('settings.set', { card_seconds: 1 });
  await app.agent().call('publish', { page: 'home' });
  await usage(0.25);
  await app.invoke('halt', { reason: 'To look.' });
  await app.invoke('resume', {});
  await app.agent().call('publish', { page: 'news' });
  await pass(1);

  expect(await summaries()).toEqual({
    jobs: '1 ran',
    shipped: '1 shipped, 1 failed',
    stopped: '4 blocked, 1 expired, 1 denied by you',
    files: '1 path',
    money: '$0.30 spent, model cost $0.25',
    down: 'down for 24 hours 30 minutes, 1 halt',
  });
  const { sections, calls } = await today();
  const lines = Object.values(sections).flatMap((section) => section.lines);
  const behind = async ({ receipts }) =>
    receipts &&
    (await app.invoke('receipts.list', { filter: receipts.filter })).receipts
      .map(({ tool }) => tool)
      .join(' ');
  expect([
    calls,
    await Promise.all(lines.map(async (line) => [line.text, line.detail, await behind(line)])),
  ]).toEqual([
    11,
    [
      ['refunds', 'Ran 2 times. 4 calls, 1 shipped.', 'write_file write_file refund refund'],
      [
        'Refunds (amount: 0.2), for $0.20',
        'It failed. From refunds. You approved it in the window.',
        'refund',
      ],
      ['Refunds (amount: 0.1), for $0.10', 'From refunds. You approved it in the window.', 'refund'],
      ['Publishes (page: "news")', 'From default. Expired unanswered.', 'publish'],
      ['Wipes, 3 times', expect.stringContaining('From default.'), 'wipe wipe wipe'],
      ['Publishes (page: "home")', expect.stringContaining('halted'), 'publish'],
      ['Refunds (amount: 99)', 'From default. You denied it in the window.', 'refund'],
      ['~/report.md', 'Created by refunds.', 'write_file write_file'],
      ['default spent $0.30', 'In 2 calls. That counts 1 with no confirmed success.', 'refund refund'],
      ['Model cost: $0.25', expect.stringContaining('1 request'), undefined],
      ['Halted for 1 second', 'By the founder. To look.', 'countersign.resume countersign.halt'],
      ['The gate was down for 48 hours', 'It was stopped.', undefined],
    ],
  ]);
  expect((await summaries(72)).money).toBe('$500.30 spent, model cost $7.25');
});

it("names the jobs that failed or never began, from Hermes's own records", async () => {
  const { app, clock, today, missed } = await startNight();
  await app.restart(() => clock.jump(12 * HOUR));
  const due = (id, name, next_run_at, enabled = true) => ({ id, name, next_run_at, enabled });
  const [at, old] = ['2026-03-10T11:00:00.123456+09:00', '2026-03-09T11:00:00+09:00'];
  writeHermesRecords(
    app.env.HERMES_HOME,
    [
      due('a', 'digest', '2026-03-11T02:00:00Z'),
      due('b', 'backup', at),
      due('c', 'paused', at, false),
      due('d', 'quiet', '2026-03-11T02:00:00Z'),
    ],
    [
      ['a', 'failed', at, at, `HTTP 401: bad key sk-${'a1B2'.repeat(12)}`],
      ['a', 'failed', old, old, 'Long ago'],
      ['d', 'completed', at, at, null],
    ],
  );
  const { summary, lines } = (await today()).sections.jobs;
  expect([summary, ...lines.map(({ text, detail }) => `${text}: ${detail}`)]).toEqual([
    '1 ran, 1 failed, 1 did not run',
    expect.stringMatching(/^digest: Failed once: HTTP 401: bad key (?!.*a1B2a1B2)/),
    expect.stringMatching(/^backup: Did not run when it was due/),
    'quiet: Ran once. No call of it reached the gate.',
  ]);
  expect(await missed()).toBe(Date.parse(at));
  await app.invoke('today.markSeen', { until: clock.now() });
  await today();
  expect(await missed()).toBeUndefined();
});

it('keeps its mark over a restart, until what was missed has been seen', async () => {
  const { app, clock, today, missed, pass } = await startNight();
  await app.invoke('settings.set', { card_seconds: 1 });
  await app.agent().call('wipe', {});
  expect(await missed()).toBeUndefined();
  await app.agent().call('publish', { page: 1 });
  await pass(1);
  await app.restart();
  expect(await missed()).toBeDefined();

  const { until } = await today();
  await app.agent().call('publish', { page: 2 });
  await pass(1);
  await app.invoke('today.markSeen', { until });
  expect(await missed()).toBeDefined();
  await app.invoke('today.markSeen', { until: clock.now() });
  expect(await missed()).toBeUndefined();
});

it('counts a ship that was asked for before the span and approved within it', async () => {
  const { app, clock, summaries } = await startNight();
  clock.jump(29 * MINUTE);
  const { call_id } = await app.agent().call('refund', { amount: 5 });
  clock.jump(2 * MINUTE);
  await app.answer(true);
  await app.agent().claim(call_id, 'refund', { amount: 5 });
  clock.jump(HOUR);
  expect(await summaries(1)).toMatchObject({ shipped: '1 shipped', money: '$5.00 spent' });
  clock.jump(HOUR);
  expect((await summaries(1)).shipped).toBe('nothing');
});

it('leads to more receipts than it can name by a wider filter', async () => {
  const { app, today } = await startNight();
  for (let tries = 0; tries < 201; tries++) await app.agent().call('wipe', {});
  const [{ receipts }] = (await today()).sections.stopped.lines;
  const page = await app.invoke('receipts.list', { filter: receipts.filter, limit: 1000 });
  expect([receipts.count, page.receipts.length]).toEqual([201, 201]);
});

it('tells a gate that was killed, or whose machine slept, from one that was stopped', async () => {
  const { app, clock } = await startNight();
  const start = clock.now();
  app.core.store.collection('downtime').clear();
  const records = downtimeRecords(app.core.store, clock);
  for (const [minutes, step] of [
    [0, 'start'],
    [1, 'beat'],
    [60, 'beat'],
    [30, 'start'],
    [1, 'stop'],
  ]) {
    clock.jump(minutes * MINUTE);
    records[step]();
  }
  const minute = (time) => time && (time - start) / MINUTE;
  expect(records.since(start, false).map(({ from, to, cause }) => [minute(from), minute(to), cause])).toEqual(
    [
      [1, 61, 'asleep'],
      [61, 91, 'killed'],
      [92, undefined, 'stopped'],
    ],
  );
});
