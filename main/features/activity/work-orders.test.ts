import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { JOB_ID, read, startWatchedJob } from '../../../test/support/watched-job.ts';

function writeDatabase(path: string, sql: string) {
  mkdirSync(dirname(path), { recursive: true });
  new Database(path).exec(sql).close();
}

it('names runs alike in the replay list and in cost, also those that used no tool', async () => {
  const { app, begin, homeOf } = await startWatchedJob();
  const [execution, quietExecution] = ['a'.repeat(32), 'b'.repeat(32)];
  const quietSession = `cron_${JOB_ID}_20260310_020000`;
  writeDatabase(
    join(homeOf(), 'cron/executions.db'),
    `CREATE TABLE executions (id, job_id, claimed_at, finished_at);
     INSERT INTO executions VALUES ('${quietExecution}', '${JOB_ID}', '2026-03-11T02:00:00', NULL)`,
  );
  writeDatabase(
    join(homeOf(), 'kanban/boards/shop/kanban.db'),
    "CREATE TABLE tasks (id, title); INSERT INTO tasks VALUES ('t_e270d12f', 'Design a shirt')",
  );
  writeFileSync(join(homeOf(), 'kanban.db'), 'A damaged board hides no other.');
  await begin({ run: execution }).call(read('issues/1.md'), { session_id: 'another id' });
  await app.agent().call('todo', {}, { origin: 'kanban', work_order: 't_e270d12f' });
  const items = [execution, quietExecution, quietSession, 't_e270d12f', 't_00000000', 'WO-17'].map(
    (work_order, index) => ({ kind: 'usage', work_order, cost_usd: 10 - index }),
  );
  await app.agent().send('POST', '/v1/activity', { items });

  const costs = (await app.invoke('cost.summary', { by: 'work_order' })).rows.map(({ label }) => label);
  expect(costs).toEqual([
    expect.stringMatching(/^nightly, \d{4}-\d\d-\d\d \d\d:\d\d$/),
    'nightly, 2026-03-11 02:00',
    'nightly, 2026-03-10 02:00',
    'Design a shirt',
    'Kanban task 00000000',
    'WO-17',
  ]);
  expect((await app.invoke('floor.workOrders', {})).map(({ label }) => label)).toEqual([costs[3], costs[0]]);
  expect(await app.invoke('workOrders.name', { work_order: 't_e270d12f' })).toEqual({ what: costs[3] });
  expect((await app.agent().slash('cost --by work-order')).output).toContain('nightly, 2026-03-10 02:00');
});
