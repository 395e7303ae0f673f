// What becomes of money and records when a call fails, is cut off, is refused or changes roles.
import { describe, expect, test } from 'vitest';
import { FOUNDER, gateRig, SHELL_SHOP } from '../../../test/support/gate.ts';
import { SHOP } from '../../../test/support/shop.ts';
import type { CallCard } from '../../protocol/card.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { badOutcomeOf } from '../../protocol/wording/outcome.ts';

const PUSH = { command: 'git push' };
const AUTO = { as: 'auto' };
type Rig = ReturnType<typeof gateRig>;

const spent = (rig: Rig, role: string) => Number(rig.core.ledger.spent(role, 0));

describe('an exception to a limit', () => {
  const pay = (rig: Rig, amount: number) => rig.call('Shop.Pay', { amount }, { as: 'flexible' });
  async function approve(rig: Rig, call: ReturnType<Rig['call']>) {
    const card = rig.cards.find(({ receiptId }) => receiptId === call.receipt().id)!;
    await rig.core.cards.answer(card.id, { approve: true, surface: 'window' });
  }

  test.each(['waits', 'has run'])('that came later and %s does not cost a call its place', async (state) => {
    const rig = gateRig();
    const [small, large] = [pay(rig, 5), pay(rig, 900)];
    if (state === 'has run') await approve(rig, large).then(() => large.take());
    rig.core.gate.recheckOpenCalls();
    await approve(rig, small);
    expect([small.take().state, spent(rig, 'flexible')]).toEqual(['approved', 905]);
  });

  test("that is only asked for is left out of an earlier card's figures", () => {
    const rig = gateRig();
    for (const amount of [5, 900, 7]) pay(rig, amount);
    const cards = rig.cardCommands['cards.list']({}, FOUNDER) as CallCard[];
    expect(cards.map(({ money }) => money?.spentToday)).toEqual(['0', '5', '905']);
  });

  test("that came later does not cost a call's retry its place", async () => {
    const rig = gateRig();
    const [first, , retry] = [pay(rig, 5), pay(rig, 900), pay(rig, 5)];
    first.withdraw();
    await rig.answer(true);
    expect(retry.take().state).toBe('approved');
  });

  test('that came earlier still counts when the limit is lowered', async () => {
    const rig = gateRig();
    const large = pay(rig, 70);
    await approve(rig, large);
    large.take();
    const small = pay(rig, 20);
    const flexible = { ...SHOP.roles.flexible, limits: { per_day: 80 } };
    rig.core.policy.accept(JSON.stringify({ ...SHOP, roles: { ...SHOP.roles, flexible } }));
    expect(small.now().code).toBe('policy_changed');
  });
});

describe('a ship that failed', () => {
  test('is named so, and counts until the founder says that it did not run', async () => {
    const rig = gateRig();
    rig.runner = async () => ({ outcome: 'error' });
    const call = rig.call('Shop.Pay', { amount: 60 }, AUTO);
    await call.execute();
    expect([badOutcomeOf(call.receipt()), spent(rig, 'auto')]).toEqual(['failed', 60]);
    rig.core.unconfirmedRuns.resolve(call.receipt().id, false);
    expect([badOutcomeOf(call.receipt()), spent(rig, 'auto')]).toEqual(['did not run', 0]);
    rig.restart();
    expect(spent(rig, 'auto')).toBe(0);
  });

  test("keeps the founder's word over the host's", () => {
    const rig = gateRig();
    const call = rig.call('Shop.Pay', { amount: 60 }, AUTO);
    call.take();
    rig.core.unconfirmedRuns.resolve(call.receipt().id, false);
    expect(() => call.report('error')).toThrow(/outcome already/);
    expect([call.receipt().outcome, spent(rig, 'auto')]).toEqual(['not_run', 0]);
  });

  test('cannot be told from one that the app is still running', () => {
    const rig = gateRig();
    rig.runner = () => new Promise(() => undefined);
    const call = rig.call('Shop.Pay', { amount: 60 }, AUTO);
    void call.execute();
    expect(() => rig.core.unconfirmedRuns.resolve(call.receipt().id, false)).toThrow(/still running/);
  });
});

describe('a ship that a host had claimed at a kill', () => {
  test('may have run, in its folder, until the host reports on it', () => {
    const rig = gateRig(SHELL_SHOP);
    const push = (cwd: string) => rig.call('terminal', PUSH, { ...AUTO, cwd });
    const call = push('/a');
    call.take();
    rig.restart();
    rig.restart();
    expect(rig.core.unconfirmedRuns.list()).toMatchObject([
      { id: call.receipt().id, outcome: 'may_have_run' },
    ]);
    expect([push('/a').state, push('/b').state]).toEqual(['waiting', 'allowed']);
    expect(call.report('ok')).not.toHaveProperty('error');
    expect([call.receipt().outcome, rig.core.unconfirmedRuns.list()]).toEqual(['ok', []]);
  });

  test('is told from one that was reported on, or claimed long before', () => {
    const rig = gateRig(SHELL_SHOP);
    const [silent, reported] = [0, 3_600_001].map((wait) => {
      rig.clock.advance(wait);
      const call = rig.call('terminal', PUSH, AUTO);
      call.take();
      return call;
    });
    reported!.report('ok');
    rig.restart();
    expect([silent!.receipt().outcome, reported!.receipt().outcome]).toEqual([undefined, 'ok']);
  });

  test("is told from the app's own, of which no agent can clear the doubt", () => {
    const rig = gateRig();
    rig.runner = () => new Promise(() => undefined);
    const call = rig.call('Shop.Send', {}, AUTO);
    void call.execute();
    rig.restart();
    expect(() => call.report('error')).toThrow(/outcome already/);
  });
});

describe('a huge input', () => {
  const huge = 'some words '.repeat(100_000);
  const CRON = { as: 'night', origin: 'cron', job: { id: 'j1' } } as const;
  const stored = (rig: Rig) =>
    rig.core.store.database.prepare('SELECT sum(length(body)) FROM events').pluck().get() as number;

  test.each<[string, (rig: Rig, input: JsonObject) => unknown]>([
    ['denied', (rig, input) => rig.call('Shop.Send', input, { as: 'reader' })],
    ['refused', (rig, input) => rig.call('Shop.Send', input) && rig.answer(false)],
    ['withdrawn', (rig, input) => rig.call('Shop.Send', input).withdraw()],
    ['left to expire', (rig, input) => rig.expire(rig.call('Shop.Send', input))],
    ['queued and refused', (rig, input) => rig.call('Shop.Send', input, CRON) && rig.answer(false)],
    ['an unreadable amount', (rig) => rig.call('Shop.Pay', { amount: huge })],
    ['a look', (rig, input) => rig.call('Shop.List', input)],
    ['a folder', (rig) => rig.call('terminal', { ...PUSH, workdir: huge }, { as: 'reader' })],
  ])('that is %s takes little room', async (_, send) => {
    const rig = gateRig(SHELL_SHOP);
    const before = stored(rig);
    for (const input of [{ to: 'a', body: huge }, { [huge]: 1 }]) await send(rig, input);
    expect(stored(rig) - before).toBeGreaterThan(0);
    expect(stored(rig) - before).toBeLessThan(20_000);
  });

  test('is whole on its card, and on its receipt once it is let through', async () => {
    const rig = gateRig();
    const input = { to: 'a', body: huge };
    const call = rig.call('Shop.Send', input);
    expect(rig.cards[0]?.input).toEqual(input);
    expect(call.receipt()).toMatchObject({ input: { to: 'a' }, input_cut: true });
    await rig.answer(true);
    expect(call.receipt()).toMatchObject({ input, input_cut: false });
    expect(rig.call('Shop.Send', input, AUTO).receipt().input).toEqual(input);
  });
});

describe('a renamed role', () => {
  const rename = (rig: Rig, from: string, to: string) =>
    rig.core.receipts.record('rename_role', { input: { from, to } });

  test('keeps its spend under each later name, once, live and after a restart', () => {
    const rig = gateRig();
    const [kept, released] = [30, 20].map((amount) => rig.call('Shop.Pay', { amount }, AUTO));
    for (const call of [kept, released]) call!.take();
    for (const [from, to] of [
      ['auto', 'b'],
      ['b', 'c'],
      ['c', 'auto'],
    ])
      rename(rig, from!, to!);
    rig.core.unconfirmedRuns.resolve(released!.receipt().id, false);
    rig.call('Shop.Pay', { amount: 1 }, AUTO).take();
    const totals = () => ['auto', 'b', 'c'].map((role) => spent(rig, role));
    expect(totals()).toEqual([31, 30, 30]);
    rig.restart();
    expect(totals()).toEqual([31, 30, 30]);
    expect(['c', 'ops'].map((role) => rig.core.ledger.currencies(role, 0))).toEqual([['USD'], []]);
  });

  test("is not an agent's to claim", () => {
    const rig = gateRig();
    rig.call('Shop.Pay', { amount: 30 }, AUTO).take();
    rig.call('countersign.rename_role', { from: 'auto', to: 'ops' }, AUTO);
    expect(spent(rig, 'ops')).toBe(0);
  });

  test("keeps today's model cost, which counts once for everyone", () => {
    const tripwires = [
      { when: 'model_cost', over: 10, halt: 'role' },
      { when: 'model_cost', over: 15 },
    ];
    const { core } = gateRig({ ...SHOP, tripwires });
    core.tripwires.noteModelCost('auto', 8);
    core.tripwires.renameRole('auto', 'ops');
    core.tripwires.noteModelCost('ops', 3);
    expect([core.halt.isPaused('ops'), core.halt.current]).toEqual([true, undefined]);
  });
});
