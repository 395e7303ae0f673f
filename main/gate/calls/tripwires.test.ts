import { expect, test } from 'vitest';
import { gateRig } from '../../../test/support/gate.ts';
import { SHOP } from '../../../test/support/shop.ts';
import type { Json } from '../../../engine/json.ts';

function wired(wire: object) {
  const rig = gateRig({ ...SHOP, tripwires: [wire] });
  const notices: string[] = [];
  rig.core.events.subscribe((event) => event.type === 'notice' && notices.push(event.title));
  const stopped = () => (rig.core.halt.current ? ['all'] : rig.core.halt.pausedRoles.map(({ role }) => role));
  return { rig, stopped, notices };
}

test('denials within the window pause the role, and older ones do not count', () => {
  const { rig, stopped, notices } = wired({ when: 'denials', over: 2, within: '1m', halt: 'role' });
  const deny = (as = 'reader') => rig.call('Other.Tool', {}, { as });
  deny();
  rig.clock.advance(60_000);
  ['reader', 'reader', 'auto'].forEach((profile) => deny(profile));
  expect(stopped()).toEqual([]);
  deny();
  expect([stopped(), notices]).toEqual([['reader'], ['A tripwire paused reader']]);
  rig.core.halt.resume('reader');
  deny();
  expect(stopped()).toEqual([]);
});

test('the ship that is one too many halts everyone, and does not run', () => {
  const { rig, stopped } = wired({ when: 'ships', over: 2, within: '10m' });
  const calls = [1, 2].map((n) => rig.call('Shop.Send', { n }, { as: 'auto' }).take().state);
  expect([...calls, rig.call('Shop.Send', {}, { as: 'auto' }).code, ...stopped()]).toEqual([
    'allowed',
    'allowed',
    'halted',
    'all',
  ]);
});

test('model cost adds up over roles and restarts, and starts again each day', () => {
  const { rig, stopped } = wired({ when: 'model_cost', over: 5 });
  rig.core.tripwires.noteModelCost('ops', 4);
  rig.clock.advance(86_400_000);
  rig.core.tripwires.noteModelCost('ops', 3);
  rig.restart();
  rig.core.tripwires.noteModelCost('auto', 2);
  expect(stopped()).toEqual([]);
  rig.core.tripwires.noteModelCost(undefined, 0.01);
  expect(stopped()).toEqual(['all']);
});

test.each<[Json, string[], string[]]>([
  [{ pnl: [{ today: -500 }] }, [], []],
  [{ pnl: [{ today: 900 }] }, [], []],
  [{ pnl: [{ today: -500.01 }] }, ['auto'], ['A tripwire paused auto']],
  [JSON.stringify({ pnl: [{ today: '-$1,200.00' }] }), ['auto'], ['A tripwire paused auto']],
  [{ other: 1 }, [], ['A tripwire cannot see its figure']],
])('a look that gives %j stops %j', async (result, expected, expectedNotices) => {
  const { rig, stopped, notices } = wired({
    when: 'loss',
    tool: 'Shop.List',
    path: 'pnl.0.today',
    over: 500,
    role: 'auto',
  });
  rig.runner = async () => ({ outcome: 'ok', result });
  await rig.call('Shop.List', {}, { as: 'auto' }).execute();
  expect([stopped(), notices]).toEqual([expected, expectedNotices]);
});
