import { symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { gateRig, SHELL_SHOP } from '../../../test/support/gate.ts';
import { SHOP } from '../../../test/support/shop.ts';

const CRON = { origin: 'cron', job: { id: 'j1', run: 'r1' }, session_id: 's1' } as const;

/** An input that is harmless until `protect` makes its path a link into the data folder. */
function linkedInput(rig: ReturnType<typeof gateRig>) {
  const path = `${rig.userHome}/attachment`;
  return { input: { path }, protect: () => symlinkSync(`${rig.home}/store`, path) };
}

describe('a card', () => {
  test('approved lets the same call be claimed once', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Send', { to: 'a' });
    expect(call).toMatchObject({ state: 'waiting', verb: 'ship', claim: true });
    expect(() => call.take()).toThrow(/still waits/);
    const polled = call.poll(60);
    const [card] = rig.cards;
    await rig.answer(true);
    expect((await polled).state).toBe('approved');
    await expect(rig.core.cards.answer(card!.id, { approve: false, surface: 'window' })).rejects.toThrow(
      /no longer/,
    );
    expect(() => call.take({ to: 'b' })).toThrow(/different call/);
    expect(call.take().state).toBe('approved');
    expect(() => call.take()).toThrow(/claimed already/);
    expect(call.report('ok')).toMatchObject({
      decision: 'approved',
      outcome: 'ok',
      approver: { choice: 'once' },
    });
  });

  test("denied passes on the founder's note", async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Send');
    await rig.answer(false, 'wrong list');
    expect(call.now()).toMatchObject({
      state: 'denied',
      code: 'refused',
      reason: expect.stringContaining('wrong list'),
    });
    await expect(call.execute()).rejects.toThrow(/refused/);
    expect(rig.runs).toEqual([]);
  });

  test('expires while polled, and is withdrawn when not', async () => {
    const rig = gateRig();
    const [polled, left] = [rig.call('Shop.Send', { n: 1 }), rig.call('Shop.Send', { n: 2 })];
    const answer = polled.poll(400);
    rig.clock.advance(29_999);
    expect(rig.cards).toHaveLength(2);
    rig.clock.advance(1);
    expect(left.now().code).toBe('withdrawn');
    rig.clock.advance(270_000);
    expect((await answer).code).toBe('expired');
    expect(rig.cards).toEqual([]);
  });

  test('cannot be approved after its deadline passed in sleep, nor claimed after 900 seconds', async () => {
    const rig = gateRig();
    const approved = rig.call('Shop.Send', { n: 1 });
    await rig.answer(true);
    const waiting = rig.call('Shop.Send', { n: 2 });
    rig.clock.jump(900_000);
    await expect(rig.answer(true)).rejects.toThrow(/in time/);
    expect(waiting.now().code).toBe('expired');
    expect(() => approved.take()).toThrow(/900 seconds/);
  });

  test('masks credentials, which never reach the receipt', () => {
    const rig = gateRig();
    const call = rig.call('Shop.Send', { password: 'hunter22', body: 'x'.repeat(500) });
    expect(rig.cards[0]).toMatchObject({ masked: true, input: { password: '[redacted]' } });
    expect(rig.core.cards.get(rig.cards[0]!.id).rawInput?.password).toBe('hunter22');
    expect(call.receipt().input).toEqual({ password: '[redacted]', body: 'x'.repeat(500) });
  });

  test('is shared by identical retries, which reserve once and run once', async () => {
    const rig = gateRig();
    const [first, second, third] = [1, 2, 3].map(() => rig.call('Shop.Pay', { amount: 60 }));
    expect([third!.state, rig.cards.length]).toEqual(['waiting', 1]);
    first!.withdraw();
    expect(rig.call('Shop.Pay', { amount: 41 }).code).toBe('per_day');
    await rig.answer(true);
    third!.take();
    expect(() => second!.take()).toThrow(/shared this approval/);
    rig.restart();
    expect(rig.call('Shop.Pay', { amount: 41 }).code).toBe('per_day');
    expect(rig.call('Shop.Pay', { amount: 40 }).state).toBe('waiting');
  });

  test('flags a repeat of what was shipped', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Send', { n: 1 });
    await rig.answer(true);
    call.take();
    rig.clock.advance(120_000);
    rig.call('Shop.Send', { n: 1 });
    expect(rig.cards[0]?.warnings).toEqual(['This repeats a call that was already shipped 2 minutes ago.']);
  });

  test("a flood from one profile overflows, and leaves the others' cards alone", () => {
    const rig = gateRig();
    const codes = Array.from({ length: 201 }, (_, n) => rig.call('Shop.Send', { n }).code);
    expect(codes.filter(Boolean)).toEqual(['overflow']);
    expect(rig.call('Shop.Send', {}, { as: 'flexible' }).state).toBe('waiting');
  });

  test('with nobody to answer it is a denial', () => {
    const call = gateRig(SHOP, { isAttended: false }).call('Shop.Send');
    expect([call.code, call.receipt().decision]).toEqual(['needs_human', 'NEEDS_HUMAN']);
  });

  test("is not raised again for Hermes's prompt about a command that was just approved", async () => {
    const rig = gateRig({ ...SHOP, unlisted_host_tools: 'card' });
    const command = 'rm -rf build';
    const call = rig.call('terminal', { command });
    await rig.answer(true);
    call.take();
    expect(rig.call('hermes_approval', { command: 'rm -rf src' }).state).toBe('waiting');
    expect(rig.call('hermes_approval', { command }).state).toBe('allowed');
    expect(rig.call('hermes_approval', { command }).state).toBe('waiting');
  });
});

describe('money', () => {
  test('adds up in decimal, and equality passes', () => {
    const rig = gateRig({
      ...SHOP,
      roles: { ...SHOP.roles, auto: { ...SHOP.roles.auto, limits: { per_day: 0.3 } } },
    });
    const codes = [0.1, 0.2, 0.01].map((amount) => rig.call('Shop.Pay', { amount }, { as: 'auto' }).code);
    expect(codes).toEqual([null, null, 'per_day']);
  });

  test("is released when never claimed, and never on the agent's word", () => {
    const rig = gateRig();
    const pay = (amount: number) => rig.call('Shop.Pay', { amount }, { as: 'auto' });
    pay(60).withdraw();
    pay(60);
    rig.clock.advance(900_000);
    const claimed = pay(60);
    claimed.take();
    claimed.report('error');
    claimed.withdraw();
    expect(pay(41).code).toBe('per_day');
    rig.core.unconfirmedRuns.resolve(claimed.receipt().id, false);
    expect(pay(60).code).toBeNull();
  });

  test("counts on the day of its claim, in the policy's time zone", () => {
    const rig = gateRig({ ...SHOP, timezone: 'Pacific/Auckland' });
    const pay = (amount: number) => rig.call('Shop.Pay', { amount }, { as: 'auto' });
    rig.clock.jump(Date.parse('2026-03-11T10:59:00Z') - rig.clock.now());
    pay(40).take();
    const overnight = pay(60);
    rig.clock.advance(120_000);
    overnight.take();
    expect([pay(41).code, pay(40).code]).toEqual(['per_day', null]);
  });

  test('still counts when the clock is set back', () => {
    const rig = gateRig();
    rig.call('Shop.Pay', { amount: 60 }, { as: 'auto' }).take();
    rig.clock.jump(-2 * 86_400_000);
    expect(rig.call('Shop.Pay', { amount: 41 }, { as: 'auto' }).code).toBe('per_day');
  });

  test('over a limit can be one marked exception, where the role opts in', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Pay', { amount: 500 }, { as: 'flexible' });
    expect(rig.cards[0]).toMatchObject({ exception: 'per_call', grantable: false });
    await rig.answer(true);
    call.take();
    expect(call.receipt().exception).toBe('per_call');
    expect(rig.call('Shop.Pay', { amount: 'lots' }, { as: 'flexible' }).code).toBe('unreadable_amount');
    rig.call('Shop.Pay', { amount: 1 }, { as: 'flexible' });
    expect(rig.cards[0]?.exception).toBe('per_day');
  });
});

describe('a tool that the app runs', () => {
  test('runs once, as the principal, however often it is asked', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Send', {}, { as: 'auto' });
    const outcomes = await Promise.all([call.execute(), call.execute()]);
    expect(outcomes.map(({ outcome }) => outcome)).toEqual(['ok', 'running']);
    rig.restart();
    expect((await call.execute()).outcome).toBe('ok');
    expect(rig.runs.map(({ principal }) => principal)).toEqual(['agent/auto']);
  });

  test('is held while it runs, even when its profile has no room left', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.List', { text: ' '.repeat(64 * 2 ** 20) });
    expect(rig.call('Shop.List').code).toBe('overflow');
    const [first, second] = await Promise.all([call.execute(), call.execute()]);
    expect([first.outcome, second.outcome, rig.call('Shop.List').code]).toEqual(['ok', 'running', null]);
  });

  test('that may have run keeps its money, and its retry gets a warning card, after a crash too', async () => {
    const rig = gateRig();
    rig.runner = () => new Promise(() => undefined);
    const call = rig.call('Shop.Pay', { amount: 50 }, { as: 'auto' });
    void call.execute();
    rig.restart();
    expect(call.receipt().outcome).toBe('may_have_run');
    expect(rig.call('Shop.Pay', { amount: 51 }, { as: 'auto' }).code).toBe('per_day');
    expect(rig.call('Shop.Pay', { amount: 50 }, { as: 'auto', work_order: 'other' }).state).toBe('waiting');
    expect(rig.cards[0]?.warnings[0]).toMatch(/may have run/);
  });

  test('that is plainly refused releases its money', async () => {
    const rig = gateRig();
    rig.runner = async () => ({ outcome: 'error', refused: true });
    await rig.call('Shop.Pay', { amount: 60 }, { as: 'auto' }).execute();
    expect(rig.call('Shop.Pay', { amount: 60 }, { as: 'auto' }).state).toBe('allowed');
  });

  test('is queued from a night job, survives a restart encrypted, and runs once on approval', async () => {
    const rig = gateRig();
    const call = rig.call('Shop.Pay', { amount: 60, password: 'hunter22' }, { as: 'night', ...CRON });
    expect(call).toMatchObject({ state: 'waiting', code: 'queued' });
    rig.clock.advance(14 * 3_600_000);
    rig.restart();
    expect(rig.core.store.database.serialize().includes('hunter22')).toBe(false);
    expect(rig.call('Shop.Pay', { amount: 41 }, { as: 'night' }).code).toBe('per_day');
    await rig.answer(true);
    await expect.poll(() => call.receipt().outcome).toBe('ok');
    rig.restart();
    expect([rig.runs.map(({ call }) => call.input.password), rig.cards]).toEqual([['hunter22'], []]);
  });

  test('that is queued is checked again on approval', async () => {
    const rig = gateRig();
    const { input, protect } = linkedInput(rig);
    const call = rig.call('Shop.Send', input, { as: 'night', ...CRON });
    protect();
    await expect(rig.answer(true)).rejects.toThrow('No agent may make this call');
    expect([call.now().code, rig.runs]).toEqual(['protected', []]);
  });
});

describe('halt', () => {
  test('voids cards and unclaimed approvals for good, and survives a restart', async () => {
    const rig = gateRig();
    const approved = rig.call('Shop.Send', { n: 1 });
    await rig.answer(true);
    const [waiting, shell] = [rig.call('Shop.Send', { n: 2 }), rig.call('terminal')];
    const queued = rig.call('Shop.Send', {}, { as: 'night', ...CRON });
    rig.core.halt.stop('dinner', 'the founder');
    expect([approved, waiting, shell, queued].map((call) => call.now().code)).toEqual(
      Array(4).fill('halted'),
    );
    expect(rig.cards).toEqual([]);
    rig.restart();
    const states = ['Shop.List', 'read_file', 'Shop.Close', 'Shop.Note', 'terminal', 'Other.Tool'].map(
      (tool) => {
        const { state, code } = rig.call(tool, {}, { as: 'auto' });
        return code ?? state;
      },
    );
    expect(states).toEqual(['allowed', 'allowed', 'waiting', 'halted', 'halted', 'halted']);
    rig.core.halt.resume();
    expect(() => approved.take()).toThrow(/halted/);
  });

  test('pausing a role stops that role alone', () => {
    const rig = gateRig();
    const [paused, other] = [rig.call('Shop.Send'), rig.call('Shop.Send', {}, { as: 'flexible' })];
    rig.core.halt.stop('', 'the founder', 'ops');
    expect([paused.now().code, rig.call('terminal').code, other.now().state]).toEqual([
      'paused',
      'paused',
      'waiting',
    ]);
  });
});

test('the order is self-protection, halt, mandate, policy', () => {
  const rig = gateRig();
  const { input, protect } = linkedInput(rig);
  const code = () => rig.call('Shop.Send', input, { as: 'reader', ...CRON }).code;
  expect(code()).toBe('no_grant');
  rig.enforce('j1', 'tools: [terminal]');
  expect(code()).toBe('off_mandate');
  rig.core.halt.stop('', 'the founder');
  expect(code()).toBe('halted');
  protect();
  expect(code()).toBe('protected');
});

test("a subagent's subagent belongs to the job that started it, after a restart too", () => {
  const rig = gateRig();
  rig.call('delegate_task', {}, CRON);
  rig.core.lineage.note('default', 's2', { parent: 's1' });
  rig.restart();
  const stateOf = vi.spyOn(rig.mandates.enforcer, 'stateOf');
  rig.call('terminal', {}, { session_id: 's3', parent_session_id: 's2', origin: 'subagent', as: 'auto' });
  expect(stateOf.mock.lastCall?.[0]).toMatchObject({
    job: CRON.job,
    workOrder: 'r1',
    unattended: true,
    rootSessionId: 's1',
  });
});

describe("the shell's folder, when the host does not say", () => {
  const read = (rig: ReturnType<typeof gateRig>, session_id: string) =>
    rig.call('read_file', { path: 'countersign/badge.json' }, { session_id }).code;
  const CD = ['terminal', { command: 'cd ~/.hermes' }, { session_id: 'one' }] as const;

  test('follows a cd from one call to the next, in its own session', () => {
    const rig = gateRig();
    rig.call(...CD);
    expect([read(rig, 'one'), read(rig, 'two')]).toEqual(['protected', null]);
  });

  test('goes back when the cd is refused', async () => {
    const rig = gateRig(SHELL_SHOP);
    rig.call(...CD);
    expect(read(rig, 'one')).toBe('protected');
    await rig.answer(false);
    expect(read(rig, 'one')).toBeNull();
  });
});

test('a request that is sent again stores nothing about its session', () => {
  const rig = gateRig();
  const sessions = () => rig.core.store.collection('sessions').entries();
  rig.call('terminal', {}, { call_id: 'same', session_id: 's1' });
  rig.call('terminal', {}, { call_id: 'same', session_id: 's2', parent_session_id: 's1' });
  expect(sessions()).toEqual([]);
  rig.call('terminal', {}, { session_id: 's2', parent_session_id: 's1' });
  expect(sessions()).toHaveLength(1);
});

test('on_behalf_of is for a ship from the main session, and always gets a card', () => {
  const rig = gateRig();
  const behalf = { as: 'reader', on_behalf_of: 'auto' };
  expect(rig.call('Shop.Send', {}, behalf).receipt()).toMatchObject({
    decision: 'waiting',
    role: 'auto',
    via: 'reader',
  });
  expect(rig.call('Shop.Note', {}, behalf).reason).toMatch(/only for a ship/);
  expect(rig.call('Shop.Send', { n: 1 }, { ...behalf, origin: 'subagent' }).reason).toMatch(/main session/);
  expect(rig.call('Shop.Send', {}, { ...behalf, origin: 'subagent' }).reason).toMatch(/main session/);
  expect(rig.call('Shop.Send', {}, { ...behalf, on_behalf_of: 'ghost' }).code).toBe('unknown_role');
});

test('unattended: deny and scripts are refused at once', () => {
  const rig = gateRig();
  expect(rig.call('Shop.Send', {}, { as: 'strict', ...CRON }).code).toBe('needs_human');
  expect(rig.call('Shop.Send', {}, { nested: true }).code).toBe('needs_human');
  expect(rig.call('Shop.Send', {}, CRON).state).toBe('waiting');
});

test('a policy change voids what it no longer allows, and nothing else', () => {
  const rig = gateRig();
  const [kept, dropped] = [rig.call('Shop.Pay', { amount: 60 }), rig.call('Shop.Send', {}, { as: 'auto' })];
  rig.core.policy.accept(JSON.stringify({ ...SHOP, roles: { ...SHOP.roles, auto: SHOP.roles.ops } }));
  expect([kept.now().state, dropped.now().code]).toEqual(['waiting', 'policy_changed']);
});

test('an exception, or a store that takes nothing, is a denial that names its cause', async () => {
  const rig = gateRig();
  const waiting = rig.call('Shop.Send');
  vi.spyOn(rig.machines, 'of').mockImplementationOnce(() => {
    throw new Error('boom');
  });
  const failed = rig.call('terminal');
  expect([failed.state, failed.receipt().reason]).toEqual(['denied', expect.stringContaining('boom')]);
  rig.core.store.database.pragma('query_only = ON');
  expect(rig.call('terminal')).toMatchObject({
    state: 'denied',
    reason: expect.stringContaining('readonly'),
  });
  await expect(rig.answer(true)).rejects.toThrow(/could not be recorded/);
  expect(waiting.now().state).toBe('denied');
  rig.core.halt.stop('', 'the founder');
  expect(rig.core.halt.current).toBeDefined();
});

test('a number that JSON would change is refused where the app runs or shows it', () => {
  const rig = gateRig();
  const input = { ids: [2 ** 60] };
  expect(['Shop.List', 'Shop.Send', 'terminal'].map((tool) => rig.call(tool, input).code)).toEqual([
    'invalid_input',
    'invalid_input',
    null,
  ]);
});

test('a retry in other letter case is the same call', async () => {
  const rig = gateRig();
  rig.runner = async () => ({ outcome: 'may_have_run' });
  await rig.call('Shop.Send', {}, { as: 'auto' }).execute();
  for (const tool of ['shop.send', 'SHOP.SEND'])
    expect(rig.call(tool, {}, { as: 'auto' }).state).toBe('waiting');
  expect(rig.cards.map(({ tool }) => tool)).toEqual(['Shop.Send']);
});

test('a call that names a job is unattended, whatever its origin says', () => {
  expect(gateRig().call('Shop.Send', {}, { as: 'strict', job: CRON.job }).code).toBe('needs_human');
});

test.each([true, false])(
  "a queued call's input is in the clear only once it is settled (approved: %s)",
  async (approve) => {
    const rig = gateRig();
    const call = rig.call('Shop.Send', { body: 'merger news' }, { as: 'night', ...CRON });
    rig.restart();
    expect(rig.core.store.database.serialize().includes('merger news')).toBe(false);
    await rig.answer(approve);
    await expect.poll(() => call.receipt().outcome).toBeDefined();
    expect(call.receipt().input).toEqual({ body: 'merger news' });
  },
);
