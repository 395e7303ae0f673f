import Big from 'big.js';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RoleCharges, type Charge } from './role-charges.ts';

const charge = fc.record({
  seq: fc.nat(9),
  amount: fc.nat(100_000).map((cents) => new Big(cents).div(100)),
  currency: fc.constant('USD'),
  claimedAt: fc.option(fc.nat(5), { nil: undefined }),
  exception: fc.constantFrom(undefined, 'asked', 'made'),
});
const step = fc.record({
  id: fc.constantFrom(...'abcdef'),
  charge: fc.option(charge, { nil: undefined }),
  dayStart: fc.constantFrom(2, 2, 2, 4),
});

test('the running total is the sum of the charges, through every change and a change of day', async () => {
  await fc.assert(
    fc.property(fc.array(step, { size: 'medium' }), (steps) => {
      const [charges, plain] = [new RoleCharges(), new Map<string, Charge | undefined>()];
      for (const { id, charge, dayStart } of steps) {
        charges.set(id, charge);
        plain.set(id, charge);
        const sum = (isCounted) =>
          [...plain]
            .filter(
              ([each, held]) => held && (held.claimedAt ?? dayStart) >= dayStart && isCounted(each, held),
            )
            .reduce((total, [, held]) => total.plus(held!.amount), new Big(0))
            .toFixed(2);
        expect(charges.spent(dayStart).toFixed(2)).toBe(sum(() => true));
        expect(charges.spentWithout(dayStart, 'a', ({ exception }) => exception === 'asked').toFixed(2)).toBe(
          sum((each, { exception }) => each !== 'a' && exception !== 'asked'),
        );
      }
    }),
    { seed: 15 },
  );
});
