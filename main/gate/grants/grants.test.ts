import { expect, test } from 'vitest';
import { FOUNDER, gateRig } from '../../../test/support/gate.ts';
import { SHOP } from '../../../test/support/shop.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { GrantTerms } from '../../protocol/grant.ts';

const HOUR = { kind: 'hour' } as const;

async function granted(terms: GrantTerms, tool = 'Shop.Send', input: JsonObject = { to: 'a', body: '1' }) {
  const rig = gateRig();
  const first = rig.call(tool, input, { work_order: 'w1' });
  const grant = await rig.grants['grants.approve']({ card_id: rig.cards[0]!.id, ...terms }, FOUNDER);
  first.take();
  first.report('ok');
  function tries(change: JsonObject = {}, extra = {}) {
    const call = rig.call(tool, { ...input, ...change }, { work_order: 'w1', ...extra });
    if (call.state === 'waiting') call.withdraw();
    return call.code ?? call.state;
  }
  return { rig, grant, tries };
}

test('an exact grant covers that call, from that profile, for an hour', async () => {
  const { rig, tries } = await granted({ lasts: HOUR });
  expect([tries(), tries({ body: '2' }), tries({}, { as: 'ops' })]).toEqual([
    'allowed',
    'waiting',
    'waiting',
  ]);
  rig.restart();
  rig.clock.advance(3_599_999);
  expect(tries()).toBe('allowed');
  rig.clock.advance(1);
  expect([tries(), rig.core.grants.list()]).toEqual(['waiting', []]);
});

test('pinned inputs must stay, and the rest may change, for a work order', async () => {
  const { tries } = await granted({ pinned: ['to'], lasts: { kind: 'work_order' } });
  expect([tries({ body: '2' }), tries({ to: 'b' }), tries({}, { work_order: 'w2' })]).toEqual([
    'allowed',
    'waiting',
    'waiting',
  ]);
});

test('a pinned input cannot be joined by a second spelling or another recipient', async () => {
  const { tries } = await granted({ pinned: ['to'], lasts: HOUR });
  expect([tries({ To: 'b' }), tries({ bcc: 'b' })]).toEqual(['waiting', 'waiting']);
});

test('N uses are N', async () => {
  const { tries } = await granted({ lasts: { kind: 'uses', uses: 2 } });
  expect([tries(), tries(), tries()]).toEqual(['allowed', 'allowed', 'waiting']);
});

test('money needs a cap, stays within it, and limits still hold', async () => {
  await expect(granted({ lasts: HOUR }, 'Shop.Pay', { amount: 10 })).rejects.toThrow(/needs a cap/);
  const { tries } = await granted({ pinned: [], lasts: HOUR, cap: '30' }, 'Shop.Pay', { amount: 10 });
  expect([20, 11, 61, 10, 1].map((amount) => tries({ amount }))).toEqual([
    'allowed',
    'waiting',
    'per_call',
    'allowed',
    'waiting',
  ]);
});

type Granted = Awaited<ReturnType<typeof granted>>;
test.each<[string, (given: Granted) => unknown]>([
  ['halt', ({ rig }) => [rig.core.halt.stop('', 'the founder'), rig.core.halt.resume()]],
  ['a pause', ({ rig }) => [rig.core.halt.stop('', 'the founder', 'ops'), rig.core.halt.resume('ops')]],
  ['a policy change', ({ rig }) => rig.core.policy.accept(JSON.stringify({ ...SHOP, version: 1 }))],
  ['revoking it', ({ rig, grant }) => rig.grants['grants.revoke']({ id: grant.id }, FOUNDER)],
  ['a clock set back', ({ rig }) => rig.clock.jump(-3_600_000)],
])('%s ends a grant', async (_, end) => {
  const given = await granted({ lasts: HOUR });
  end(given);
  expect(given.tries()).toBe('waiting');
});

test('revoking a grant stops a call that it allowed and that has not run', async () => {
  const { rig, grant } = await granted({ lasts: HOUR });
  const call = rig.call('Shop.Send', { to: 'a', body: '1' });
  rig.grants['grants.revoke']({ id: grant.id }, FOUNDER);
  expect(() => call.take()).toThrow(/revoked/);
});

test('a preview counts the past cards that the grant would have answered', async () => {
  const rig = gateRig();
  for (const to of ['a', 'b', 'a']) {
    rig.call('Shop.Send', { to, body: String(rig.clock.now()) });
    await rig.answer(false);
    rig.clock.advance(1000);
  }
  rig.call('Shop.Send', { to: 'a', body: 'new' });
  const preview = rig.grants['grants.preview'](
    { card_id: rig.cards[0]!.id, pinned: ['to'], lasts: HOUR },
    FOUNDER,
  );
  expect(preview).toMatchObject({ examined: 3, covered: 2, refused: 2 });
});

test("an expired card can approve the next identical attempt, once, in the job's next run too", async () => {
  const rig = gateRig();
  const pay = (work_order: string, amount = 10) => rig.call('Shop.Pay', { amount }, { work_order });
  const missed = pay('run-1');
  void missed.poll(400);
  rig.clock.advance(300_000);
  for (let click = 0; click < 2; click++)
    await rig.grants['grants.approveNext']({ receipt_id: missed.receipt().id }, FOUNDER);
  rig.clock.advance(24 * 3_600_000);
  expect([pay('run-2', 9).state, pay('run-2').state, pay('run-3').state]).toEqual([
    'waiting',
    'allowed',
    'waiting',
  ]);
});
