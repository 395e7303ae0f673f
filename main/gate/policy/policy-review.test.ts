// What the founder is told about a change of policy before agreeing to it.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outlineOf } from '../../../engine/text/redact.ts';
import { replaySummary } from '../../protocol/wording/replay-summary.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { startService } from '../../../test/support/service.ts';

const POLICY = `rules:
  - { tool: pay, toolkit: bank, verb: ship, amount: sum }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  default:
    approval: mandate
    limits: { per_day: 150 }
    grants: [{ toolkit: '*', verbs: [look, draft, ship] }]
`;

async function start(policy = POLICY) {
  const clock = fakeClock();
  const app = await startService({ policy, clock });
  async function pay(...sums: number[]) {
    for (const sum of sums) {
      const { call_id, state } = await app.agent().call('pay', { sum });
      if (state === 'allowed') await app.agent().claim(call_id, 'pay', { sum });
    }
  }
  const review = (from: string, to: string) =>
    app.invoke('policy.preview', { text: policy.replace(from, to) });
  return { app, clock, pay, review };
}

test("a daily limit is tried against each day's running total", async () => {
  const { clock, pay, review } = await start();
  await pay(60, 50, 45);
  clock.jump(86_400_000);
  await pay(100);
  expect((await review('150', '5000')).changes).toMatchObject([
    { before: 'denied', after: 'runs', count: 1 },
  ]);
  // The refused 50 leaves room for the 45.
  expect((await review('150', '105')).changes).toMatchObject([
    { before: 'runs', after: 'denied', count: 1 },
    { before: 'denied', after: 'runs', count: 1 },
  ]);
  expect(replaySummary(await review('150', '151'))).toBe('It would have changed none of the last 4 calls.');
});

test('spending from before the replayed calls counts, once', async () => {
  const { app, pay, review } = await start();
  await pay(100);
  for (let index = 0; index < 499; index++)
    app.core.gate.submit(
      { profile: 'default', remote: false },
      { call_id: `c${index}`, tool: 'todo', input: {} },
    );
  await pay(40);
  expect(await review('150', '139')).toMatchObject({
    examined: 500,
    changes: [{ after: 'denied', count: 1 }],
  });
  expect((await review('150', '140')).changes).toEqual([]);
});

test('an exception and a refusal of unattended ships are changes too', async () => {
  const { app, pay, review } = await start(POLICY.replace('approval: mandate', 'over_limit: card'));
  await pay(200);
  expect((await review('150', '500')).changes).toMatchObject([{ before: 'exception', after: 'card' }]);
  await app.agent().call('pay', { sum: 0 }, { origin: 'cron', job: { id: 'night' } });
  const { changes } = await review('over_limit: card', 'over_limit: card\n    unattended: deny');
  expect(changes).toMatchObject([{ after: 'denied', count: 1 }]);
});

const RELEASE_RULE =
  "rules:\n  - { tool: terminal, toolkit: shell, verb: look, input: { command: '*make release*' } }";
const padded = (words: number, end: string) => `echo ${'word '.repeat(words)} && ${end}`;

test('it says how many calls it could not judge, and claims nothing about them', async () => {
  const { app, review } = await start();
  await app.agent().call('terminal', { command: 'ls' });
  // The released version kept only the outline.
  app.core.receipts.open({
    call_id: 'old',
    profile: 'default',
    tool: 'terminal',
    toolkit: 'shell',
    verb: 'draft',
    decision: 'allowed',
    input: outlineOf({ command: padded(30, 'make release') }),
  });
  const preview = await review('rules:', RELEASE_RULE);
  expect(replaySummary(preview)).toBe('It may have changed up to 1 of the last 2 calls.');
  expect(preview.caveats).toEqual([expect.stringContaining('1 call could not be judged')]);
  expect((await review('rules:', RELEASE_RULE.replace('command', 'workdir'))).unjudged).toBe(0);
  await app.invoke('policy.save', { text: POLICY.replace('rules:', RELEASE_RULE) });
  expect(
    (await app.invoke('policy.preview', { text: app.core.policy.text.replace('150', '9') })).unjudged,
  ).toBe(0);
});

test("a rule that matches past a command's 80th character is replayed as the gate would apply it", async () => {
  const policy = POLICY.replace('    approval: mandate\n', '');
  const rule = RELEASE_RULE.replace('look', 'ship');
  const { app, review } = await start(policy);
  const commands = [padded(200, 'make release'), padded(200, 'make test')];
  for (const command of commands) await app.agent().call('terminal', { command });
  await app.restart();
  expect(await review('rules:', rule)).toMatchObject({
    changes: [{ tool: 'terminal', before: 'runs', after: 'card', count: 1 }],
    unjudged: 0,
    caveats: [],
  });
  await app.invoke('policy.save', { text: policy.replace('rules:', rule) });
  const states = [];
  for (const command of commands) states.push((await app.agent().call('terminal', { command })).state);
  expect(states).toEqual(['waiting', 'allowed']);
});

test('what is kept of a long command is masked, bounded and erasable, and the rest is not judged', async () => {
  const { app, review } = await start();
  const send = async (command: string, call_id: string) => {
    await app.agent().call('terminal', { command }, { call_id });
    await app.agent().report(call_id, 'ok');
    return app.core.receipts.ofCall('default', call_id);
  };
  const masked = await send(padded(200, 'mysql -uroot -pHunter2Hunter2 shop'), 'masked');
  expect(masked.input.command).toBe(padded(200, 'mysql -uroot -p[redacted] shop'));
  expect((await send(padded(16_000, 'make test'), 'huge')).input_cut).toBe(true);
  expect((await send('ls', 'short')).input_cut).toBeUndefined();
  const { id } = await send(padded(200, 'make lint'), 'plain');
  expect((await review('rules:', RELEASE_RULE)).unjudged).toBe(2);
  await app.invoke('receipts.erase', { ids: [id] });
  expect(JSON.stringify(app.core.receipts.history(id))).not.toContain('make lint');
  expect((await review('rules:', RELEASE_RULE)).unjudged).toBe(3);
});

test('a payment whose input was erased is not said to be unchanged by a new limit', async () => {
  const { app, review } = await start();
  await app.agent().call('pay', { sum: 60 }, { call_id: 'one' });
  await app.agent().claim('one', 'pay', { sum: 60 });
  await app.agent().report('one', 'ok');
  await app.invoke('receipts.erase', { ids: [(await app.receipts())[0].id] });
  expect(await review('150', '50')).toMatchObject({ changes: [], unjudged: 1 });
});

test('an edit on disk is asked about once, whatever restarts follow', async () => {
  const { app } = await start();
  const edit = (limit: string) => writeFileSync(app.core.policy.path, POLICY.replace('150', limit));
  const cards = () => app.core.cards.list().length;
  await app.restart(() => edit('900'));
  await app.restart();
  expect(cards()).toBe(1);
  await app.answer(false);
  await app.restart();
  expect(cards()).toBe(0);
  await app.restart(() => edit('901'));
  expect(cards()).toBe(1);
});
