// What grants and late answers cover, what they are charged, and what their preview says.
import { describe, expect, test } from 'vitest';
import { FOUNDER, gateRig, SHELL_SHOP } from '../../../test/support/gate.ts';
import { hashInput } from '../../../engine/hashes.ts';
import type { GrantTerms } from '../../protocol/grant.ts';

const PUSH = { command: 'git push' };
const HOUR = { kind: 'hour' } as const;
type Rig = ReturnType<typeof gateRig>;
type Request = Parameters<Rig['call']>;

function tries(rig: Rig, ...request: Request) {
  const call = rig.call(...request);
  if (call.state === 'waiting') call.withdraw();
  return call.state;
}
const grant = (rig: Rig, terms: GrantTerms) =>
  rig.grants['grants.approve']({ card_id: rig.cards[0]!.id, ...terms }, FOUNDER);
const approveNext = (rig: Rig, receipt_id: string) =>
  rig.grants['grants.approveNext']({ receipt_id }, FOUNDER);
const lateAnswers = (rig: Rig) =>
  rig.cardCommands['cards.missed']({}, FOUNDER).map(({ lateAnswer }) => lateAnswer.state);

function expired(rig: Rig, ...request: Request) {
  const call = rig.call(...request);
  rig.expire(call);
  return call.receipt().id;
}

describe('a late answer', () => {
  test('holds in its own folder only, and is not offered again once used', () => {
    const rig = gateRig(SHELL_SHOP);
    const [here] = ['/a', '/b'].map((cwd) => expired(rig, 'terminal', PUSH, { cwd }));
    expect(approveNext(rig, here!).cwd).toBe('/a');
    expect(lateAnswers(rig)).toEqual(['possible', 'given']);
    expect([tries(rig, 'terminal', PUSH, { cwd: '/b' }), tries(rig, 'terminal', PUSH)]).toEqual([
      'waiting',
      'waiting',
    ]);
    rig.call('terminal', PUSH, { cwd: '/a' }).take();
    rig.restart();
    expect(lateAnswers(rig)).toEqual(['possible', 'used']);
    expect(() => approveNext(rig, here!)).toThrow(/let through since/);
  });

  test('can be given again if it ended unused', () => {
    const rig = gateRig();
    approveNext(rig, expired(rig, 'Shop.Send'));
    rig.clock.advance(36 * 3_600_000);
    expect(lateAnswers(rig)).toEqual(['possible']);
  });

  test("to a tool that the app runs holds in any of the agent's folders", () => {
    const rig = gateRig();
    approveNext(rig, expired(rig, 'Shop.Send', {}, { cwd: '/run-1' }));
    expect(tries(rig, 'Shop.Send', {}, { cwd: '/run-2' })).toBe('allowed');
  });

  test.each<[string, Request, RegExp]>([
    ['is masked', ['Shop.Send', { password: 'hunter22' }], /masked/],
    ['was too large to keep', ['Shop.Send', { body: 'word '.repeat(20_000) }], /too large/],
    ['no grant would cover', ['hermes_approval', PUSH], /its own click/],
  ])('is not offered for a call that %s', (_, request, reason) => {
    const rig = gateRig();
    const id = expired(rig, ...request);
    expect(lateAnswers(rig)).toEqual(['impossible']);
    expect(() => approveNext(rig, id)).toThrow(reason);
  });
});

describe('from a release that recorded no folders', () => {
  const owner = { profile: 'default', role: 'ops' };

  test("an expired card can be answered, unless it was for a host's tool", () => {
    const rig = gateRig(SHELL_SHOP);
    const [remote, local] = ['Shop.Send', 'terminal'].map((tool) =>
      rig.core.receipts.open({
        ...owner,
        call_id: tool,
        tool,
        verb: 'ship',
        decision: 'denied',
        code: 'expired',
        approver: { choice: 'timeout', surface: 'gate' },
        input: PUSH,
        input_hash: hashInput(tool, PUSH),
      }),
    );
    approveNext(rig, remote!.id);
    expect(tries(rig, 'Shop.Send', PUSH, { cwd: '/a' })).toBe('allowed');
    expect(() => approveNext(rig, local!.id)).toThrow(/folder was not recorded/);
  });

  test('a grant covers what it did', () => {
    const rig = gateRig(SHELL_SHOP);
    const input = { ...PUSH, workdir: '/b' };
    const now = rig.clock.now();
    const stored = { id: 'old', ...owner, tool: 'terminal', shown: input, cwd: '/a', createdAt: now };
    rig.core.store
      .collection('grants')
      .set('old', { ...stored, pinnedHash: hashInput('terminal', input), expiresAt: now + 1000 });
    expect(['/a', '/c'].map((cwd) => tries(rig, 'terminal', input, { cwd }))).toEqual(['allowed', 'waiting']);
  });
});

test('a grant holds to its folder even where workdir is free to change', async () => {
  const rig = gateRig(SHELL_SHOP);
  const pushIn = (workdir: string): Request => ['terminal', { ...PUSH, workdir }, { cwd: '/a' }];
  rig.call(...pushIn('site'));
  expect((await grant(rig, { pinned: ['command'], lasts: HOUR })).cwd).toBe('/a/site');
  expect(['/a/site/', 'shop'].map((workdir) => tries(rig, ...pushIn(workdir)))).toEqual([
    'allowed',
    'waiting',
  ]);
});

describe("a grant's last use and money", () => {
  type Call = ReturnType<Rig['call']>;
  async function usedUp() {
    const rig = gateRig();
    const first = rig.call('Shop.Pay', { amount: 20 });
    await grant(rig, { lasts: { kind: 'uses', uses: 1 }, cap: '20' });
    first.take();
    const call = rig.call('Shop.Pay', { amount: 20 });
    expect([call.state, rig.core.grants.list()]).toEqual(['allowed', []]);
    return { rig, call };
  }
  function fails(rig: Rig, call: Call, refused: boolean) {
    rig.runner = async () => ({ outcome: 'error', refused });
    return call.execute();
  }

  test.each<[string, (rig: Rig, call: Call) => unknown]>([
    ['the other side refuses', (rig, call) => fails(rig, call, true)],
    [
      'the founder says did not run',
      (rig, call) => [call.take(), rig.core.unconfirmedRuns.resolve(call.receipt().id, false)],
    ],
    ['is withdrawn, however often', (_, call) => [call.withdraw(), call.withdraw()]],
    ['is never claimed', (rig) => rig.clock.advance(900_000)],
    ['a restart denies', (rig) => [rig.restart(), rig.restart()]],
  ])('come back from a call that %s', async (_, end) => {
    const { rig, call } = await usedUp();
    await end(rig, call);
    expect(rig.core.grants.list()).toMatchObject([{ usesLeft: 1, cap: { spent: '0' } }]);
  });

  test.each<[string, (rig: Rig, call: Call) => unknown]>([
    ['the tool only fails', (rig, call) => fails(rig, call, false)],
    ['the agent says that nothing ran', (_, call) => [call.take(), call.report('not_run'), call.withdraw()]],
    ['a halt denies the call', (rig) => rig.core.halt.stop('', 'the founder')],
    ['the grant has ended', (rig, call) => [rig.core.grants.end('The policy changed.'), call.withdraw()]],
    [
      'it is revoked',
      (rig, call) => rig.grants['grants.revoke']({ id: call.receipt().approver!.decided_by! }, FOUNDER),
    ],
  ])('do not come back when %s', async (_, end) => {
    const { rig, call } = await usedUp();
    await end(rig, call);
    expect(rig.core.grants.list()).toEqual([]);
  });
});

describe('a preview', () => {
  async function preview(past: Request[], now: Request, terms: GrantTerms) {
    const rig = gateRig(SHELL_SHOP);
    for (const request of past) {
      rig.call(...request);
      await rig.answer(false);
    }
    rig.call(...now);
    const { examined, matching, covered } = rig.grants['grants.preview'](
      { card_id: rig.cards[0]!.id, ...terms },
      FOUNDER,
    );
    return [examined, matching, covered];
  }
  const pay = (amount: number, extra = {}): Request => ['Shop.Pay', { amount }, extra];
  const push = (cwd: string, work_order?: string): Request => ['terminal', PUSH, { cwd, work_order }];
  const flexible = { as: 'flexible' };

  test.each<[string, Request[], Request, GrantTerms, number[]]>([
    [
      'its cap',
      [pay(50), pay(20), pay(20), pay(10)],
      pay(5),
      { pinned: [], lasts: HOUR, cap: '30' },
      [4, 3, 2],
    ],
    ['its folder', [push('/a'), push('/b')], push('/a'), { lasts: HOUR }, [2, 1, 1]],
    ['its uses', [push('/a'), push('/a')], push('/a'), { lasts: { kind: 'uses', uses: 1 } }, [2, 2, 1]],
    [
      'its work order',
      [push('/a', 'w1'), push('/a', 'w2')],
      push('/a', 'w2'),
      { lasts: { kind: 'work_order' } },
      [2, 1, 1],
    ],
    ['exceptions', [pay(70, flexible)], pay(5, flexible), { pinned: [], lasts: HOUR, cap: '500' }, [1, 0, 0]],
    [
      'a masked input',
      [['Shop.Send', { password: 'one-one' }]],
      ['Shop.Send', { password: 'two-two' }],
      { lasts: HOUR },
      [1, 0, 0],
    ],
  ])('takes account of %s', async (_, past, now, terms, counts) => {
    expect(await preview(past, now, terms)).toEqual(counts);
  });
});
