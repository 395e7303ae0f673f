// The steps after the role policy, and their order. gate.test.ts has the earlier ones, which need a disk.
import Big from 'big.js';
import { expect, test } from 'vitest';
import { SHOP } from '../test/support/shop.ts';
import { decide, supposedCall } from './decide.ts';
import { loadPolicy } from './policy/load.ts';
import { HALTED } from './stops.ts';
import { isCoveredBy } from './verdict.ts';

const { policy } = loadPolicy(JSON.stringify(SHOP));
const SEND = { tool: 'Shop.Send', input: {} };
const pay = (amount) => ({ tool: 'Shop.Pay', input: { amount } });

const verdictOn = (call, { as = 'ops', ...state } = {}) =>
  decide(supposedCall(call), {}, { policy, role: policy.roles.get(as), ...state });

const outcomeOf = (...asked) => {
  const { kind, code, through, charges } = verdictOn(...asked);
  return code ?? through ?? charges.grantId ?? kind;
};

const grantFor = (call, role, terms = {}) => ({
  id: 'grant',
  profile: '',
  role,
  tool: call.tool,
  pinnedHash: supposedCall(call).inputHash,
  ...terms,
});

test('the order is room for calls, a duplicate, a grant, room for cards, the queue, attendance', () => {
  const call = { ...SEND, unattended: true, runsInApp: true };
  const state = { as: 'night' };
  const steps = [
    {},
    { canAnswer: () => false },
    { canQueue: true },
    { isFull: (of) => of === 'cards' },
    { grants: () => [grantFor(SEND, 'night')] },
    { duplicateOf: { through: 'queue' } },
    { isFull: () => true },
  ];
  expect(steps.map((step) => outcomeOf(call, Object.assign(state, step)))).toEqual([
    'card',
    'needs_human',
    'queue',
    'overflow',
    'grant',
    'duplicate',
    'overflow',
  ]);
});

test('a duplicate shares a card, even if it would need none, unless it needs more than that card asks', () => {
  const duplicateOf = verdictOn(SEND);
  const earlierRuns = () => [{ age: 0, outcome: 'unconfirmed' }];
  expect(outcomeOf(SEND, { as: 'auto', duplicateOf })).toBe('shared-card');
  expect(outcomeOf(SEND, { duplicateOf, earlierRuns })).toBe('duplicate');
});

test('a grant is only proposed as a charge, and covers no call that needs its own card', () => {
  const cap = Object.freeze({ total: '50', spent: '0', currency: 'USD' });
  const grant = Object.freeze(grantFor(pay(5), 'flexible', { usesLeft: 1, cap }));
  const state = { as: 'flexible', grants: () => [grant] };
  expect(verdictOn(pay(5), state).charges).toEqual({
    grantId: 'grant',
    money: { amount: new Big(5), currency: 'USD' },
  });
  expect(verdictOn(pay(5), { ...state, spentToday: () => new Big(99) })).toMatchObject({
    kind: 'ask',
    exception: 'per_day',
  });
});

test('an exception to a limit needs someone to ask', () => {
  expect(outcomeOf(pay(70), { as: 'flexible', canAnswer: () => false })).toBe('per_call');
});

test('a verdict is covered by one that asks as much of the founder, about the same amount', () => {
  const CLOSE = { tool: 'Shop.Close', input: {} };
  const rising = [verdictOn(CLOSE, { as: 'auto' }), verdictOn(CLOSE), verdictOn(CLOSE, { stop: HALTED })];
  expect(rising.map((later) => rising.map((earlier) => isCoveredBy(later, earlier)))).toEqual([
    [true, true, true],
    [false, true, true],
    [false, false, true],
  ]);
  expect(isCoveredBy(verdictOn(pay(5)), verdictOn(pay(6)))).toBe(false);
});
