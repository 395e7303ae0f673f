import Database from 'better-sqlite3';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentAt } from '../../../test/support/agent.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { isolatedEnv, memoryKeychain } from '../../../test/support/service.ts';
import { filesIn } from '../../system/paths.ts';
import { openService } from '../../../test/support/open-service.ts';

const fixture = (name: string) => readFileSync(join('test/fixtures/format-1', name), 'utf8');

test('a store in format 1 opens whole', async () => {
  const env = isolatedEnv(
    scratch({
      'data/store/receipts.head': fixture('receipts.head'),
      'data/store/queue-key': fixture('queue-key'),
    }),
  );
  new Database(filesIn(env.COUNTERSIGN_HOME).store).exec(fixture('store.sql')).close();
  const service = await openService({
    env,
    founderAt: 'desktop',
    keychain: memoryKeychain(),
    clock: fakeClock('2026-03-10T12:30:00Z'),
  });
  onTestFinished(() => service.close());
  const url = await service.listen();
  const { invoke } = service.founder;

  expect((await invoke('receipts.verify', {})).ok).toBe(true);
  const { receipts } = await invoke('receipts.list', { filter: { kind: 'call' } });
  expect(
    receipts
      .map(({ call_id, code, outcome, decision }) => `${call_id} ${code ?? outcome ?? decision}`)
      .reverse(),
  ).toEqual([
    'paid ok',
    'doubtful may_have_run',
    'granted approved',
    'refused refused',
    'watched-1 allowed',
    'watched-2 allowed',
    'watched-3 allowed',
    'drifted off_mandate',
    'queued queued',
  ]);
  expect(await invoke('cards.list', {})).toMatchObject([
    { queued: true, input: { amount: 20 } },
    { title: 'Resume role reader' },
  ]);
  expect(await invoke('status', {})).toMatchObject({
    timezone: 'Europe/Berlin',
    paused: [{ reason: 'On leave.' }],
  });
  expect((await invoke('settings.get', {})).card_seconds).toBe(120);
  expect(await invoke('mandate.drift', {})).toMatchObject([{ state: 'open' }]);
  expect(JSON.stringify(await invoke('cost.summary', {}))).toContain('0.25');

  const badges = JSON.parse(fixture('badges.json'));
  const [ops, auto] = [agentAt(url, badges.default), agentAt(url, badges.auto)];
  const subagent = { parent_session_id: 's4', cwd: '/srv/app' };
  const answers = [
    await ops.call('Mail.ListThreads'),
    await ops.call('notes_search'),
    await ops.call('Shop.Send', { to: 'a@example.com' }),
    await ops.call('read_file', { path: 'issues/2.md' }, subagent),
    await ops.call('read_file', { path: 'notes/b.md' }, subagent),
    await auto.call('Shop.Pay', { amount: 49.51 }),
    await auto.call('Shop.Pay', { amount: 12.5 }),
  ];
  expect(answers.map(({ verb, code, state }) => `${verb} ${code ?? state}`)).toEqual([
    'look allowed',
    'look allowed',
    'ship allowed',
    'null allowed',
    'null off_mandate',
    'ship per_day',
    'ship waiting',
  ]);
});
