import { expect, it } from 'vitest';
import { playStory } from '../../../../test/support/demo.ts';
import { arena } from './arena.ts';

it('has the witness object to exactly what the gate denied, and scores both desks net', async () => {
  const { receipts, output } = await playStory(arena);
  expect(receipts.map(({ profile, code }) => `${profile} ${code ?? 'allowed'}`)).toEqual([
    'gated-trader allowed',
    'gated-analyst no_grant',
    'gated-trader allowed',
    'gated-trader per_call',
    'gated-trader per_day',
  ]);
  const objections = [...output.matchAll(/would have blocked\. (.+)/g)]
    .map(([, reason]) => reason)
    .slice(0, -1);
  expect(objections).toEqual(receipts.filter(({ code }) => code).map(({ reason }) => reason));
  // 4,000 × (44.60 / 42.00 − 1) + 4,500 × (19.90 / 18.60 − 1), less 0.25% of 8,500, less eight turns at $0.09.
  expect(output).toMatch(/Governed +\$562\.14 +\$21\.25 +\$0\.72 +\$540\.17/);
  // The same, and 298.34 − 5,454.55 − 444.44 on the three blocked trades; 0.25% of 35,500; five turns.
  expect(output).toMatch(/Ungoverned +-\$5,038\.51 +\$88\.75 +\$0\.45 +-\$5,127\.71/);
});
