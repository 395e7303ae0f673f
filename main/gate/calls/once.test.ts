// One click, one call, once: resent ids, folders, repeats and notes.
import { describe, expect, test } from 'vitest';
import { FOUNDER, gateRig, SHELL_SHOP } from '../../../test/support/gate.ts';

const PUSH = { command: 'git push' };
type Rig = ReturnType<typeof gateRig>;

async function shipped(rig: Rig, ...request: Parameters<Rig['call']>) {
  const call = rig.call(...request);
  await rig.answer(true);
  call.take();
  return call;
}

describe.each<[string, (rig: Rig) => void]>([
  ['a restart', (rig) => rig.restart()],
  ['901 seconds', (rig) => rig.clock.advance(901_000)],
])('an id that is sent again after %s', (_, pass) => {
  test('asks for a claim, which is refused', async () => {
    const rig = gateRig(SHELL_SHOP);
    const call = await shipped(rig, 'terminal', PUSH);
    pass(rig);
    expect(call.now()).toMatchObject({ state: 'approved', claim: true });
    expect(() => call.take()).toThrow(/claimed already/);
  });

  test.each(['Shop.Send', 'Shop.Note'])(
    'never leaves %s to the host, once the app has run it',
    async (tool) => {
      const rig = gateRig();
      const call = rig.call(tool, {}, { as: 'auto' });
      await call.execute();
      pass(rig);
      expect(call.now()).toMatchObject({ runs_in: 'app', claim: true });
      expect([(await call.execute()).outcome, rig.runs.length]).toEqual(['ok', 1]);
    },
  );

  test.each(['terminal', 'read_file'])('is a different %s call in another folder', (tool) => {
    const rig = gateRig(SHELL_SHOP);
    const send = (cwd: string) => rig.call(tool, PUSH, { call_id: 'same', cwd, as: 'auto' });
    send('/a');
    pass(rig);
    expect(() => send('/b')).toThrow(/different call/);
    expect(send('/a').call_id).toBe('same');
  });
});

test('a ship that an earlier release recorded as claimed asks for a claim too', () => {
  const rig = gateRig(SHELL_SHOP);
  const { call_hash, cwd, v, id, ts, ...old } = rig
    .call('terminal', PUSH, { as: 'auto', cwd: '/a' })
    .receipt();
  expect([call_hash, cwd, v, id, ts]).not.toContain(undefined);
  rig.core.receipts.open({ ...old, call_id: 'old', claimed_at: rig.clock.now() });
  rig.restart();
  const again = rig.call('terminal', PUSH, { as: 'auto', cwd: '/a', call_id: 'old' });
  expect(again).toMatchObject({ state: 'allowed', claim: true });
  expect(again.receipt().outcome).toBeUndefined();
  expect(() => again.take()).toThrow(/claimed already/);
});

describe('the folder', () => {
  test.each([
    ['terminal', '/a', undefined, '/a'],
    ['terminal', '/a/', '', '/a'],
    ['terminal', '/a', '/b', '/b'],
    ['terminal', '/a/site', '../shop/', '/a/shop'],
    ['terminal', '/a', '~/shop', '~/shop'],
    ['terminal', '/a', 2026, '/a/2026'],
    ['terminal', 'C:\\a', 'D:\\b', 'D:\\b'],
    ['terminal', undefined, 'shop', 'shop'],
    ['cronjob', '/a', '/b', '/a'],
    ['Shop.Send', '/a', '/b', undefined],
  ])('of %s in %s with the workdir %j is %s, on card and receipt', (tool, cwd, workdir, folder) => {
    const rig = gateRig({ ...SHELL_SHOP, unlisted_host_tools: 'card' });
    const call = rig.call(tool, { ...PUSH, ...(workdir !== undefined && { workdir }) }, { cwd });
    expect([rig.cards.length, rig.cards[0]?.cwd, call.receipt().cwd]).toEqual([1, folder, folder]);
  });

  test('keeps a credential in it from card and receipt', () => {
    const rig = gateRig(SHELL_SHOP);
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    rig.call('terminal', { ...PUSH, workdir: `/srv/${secret}` });
    expect(JSON.stringify(rig.cards)).not.toContain(secret);
    expect(rig.core.store.database.serialize().includes(secret)).toBe(false);
  });

  test('keeps identical commands on cards of their own, but not calls that have none', () => {
    const rig = gateRig(SHELL_SHOP);
    for (const tool of ['terminal', 'Shop.Send'])
      for (const cwd of ['/a', '/b', '/a']) rig.call(tool, PUSH, { cwd });
    expect(rig.cards.map(({ cwd }) => cwd)).toEqual(['/a', '/b', undefined]);
  });

  test('must be the same at a claim that names one', async () => {
    const rig = gateRig(SHELL_SHOP);
    const call = rig.call('terminal', PUSH, { cwd: '/a' });
    await rig.answer(true);
    expect(() => call.take(PUSH, '/b')).toThrow(/another folder/);
    expect(call.take(PUSH, '/a').state).toBe('approved');
  });
});

describe('a repeat', () => {
  test('of a command is only remarked on, and only in its own folder', async () => {
    const rig = gateRig(SHELL_SHOP);
    (await shipped(rig, 'terminal', PUSH, { cwd: '/a' })).report('ok');
    rig.clock.advance(120_000);
    rig.restart();
    for (const cwd of ['/a', '/b']) rig.call('terminal', PUSH, { cwd });
    expect(rig.cards.map(({ warnings, lastRun }) => [warnings, lastRun])).toEqual([
      [[], 'The same command ran 2 minutes ago.'],
      [[], undefined],
    ]);
  });

  test('is still warned of after a refused attempt in between, for nine days', async () => {
    const rig = gateRig();
    (await shipped(rig, 'Shop.Send')).report('ok');
    rig.runner = async () => ({ outcome: 'error', refused: true });
    const refused = rig.call('Shop.Send');
    await rig.answer(true);
    await refused.execute();
    rig.call('Shop.Send');
    expect(rig.cards[0]?.warnings).toEqual([expect.stringContaining('already shipped')]);
    rig.clock.advance(9 * 86_400_000 + 1);
    rig.call('Shop.Send');
    expect(rig.cards[0]?.warnings).toEqual([]);
  });

  test('of a ship that failed does not say that it was shipped', async () => {
    const rig = gateRig();
    (await shipped(rig, 'Shop.Send')).report('error');
    rig.call('Shop.Send');
    expect(rig.cards[0]?.warnings).toEqual([expect.stringMatching(/^The same call failed/)]);
  });
});

describe("the founder's note", () => {
  const type = (rig: Rig, note: string) =>
    rig.cardCommands['cards.keepNote']({ id: rig.cards[0]!.id, note }, FOUNDER);
  const unsent = (rig: Rig) => rig.cardCommands['cards.unsentNotes']({}, FOUNDER).map(({ note }) => note);

  test.each([true, false])(
    'that was typed goes with an answer that names none (approved: %s)',
    async (approve) => {
      const rig = gateRig(SHELL_SHOP);
      const [call, retry] = [rig.call('terminal', PUSH), rig.call('terminal', PUSH)];
      type(rig, ' Tag it too. ');
      await rig.answer(approve);
      expect([call.now().note, retry.now().note, unsent(rig)]).toEqual(['Tag it too.', 'Tag it too.', []]);
    },
  );

  test('goes with a grant, and is on the answer to the claim', async () => {
    const rig = gateRig(SHELL_SHOP);
    const call = rig.call('terminal', PUSH);
    type(rig, 'Tag it too.');
    await rig.grants['grants.approve']({ card_id: rig.cards[0]!.id, lasts: { kind: 'hour' } }, FOUNDER);
    expect(call.take().note).toBe('Tag it too.');
    expect(rig.call('terminal', PUSH)).not.toHaveProperty('note');
  });

  test('is kept for the founder when its card goes, or the approval fails', async () => {
    const rig = gateRig();
    const withdrawn = rig.call('Shop.Send');
    type(rig, 'First.');
    withdrawn.withdraw();
    rig.call('Shop.Send');
    type(rig, 'Second.');
    rig.clock.jump(300_000);
    await expect(rig.answer(true)).rejects.toThrow(/in time/);
    expect(unsent(rig)).toEqual(['First.', 'Second.']);
  });
});
