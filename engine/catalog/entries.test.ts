import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stricterVerb } from '../call.ts';
import { classify, type Behavior } from './classify.ts';
import { afterAccepting, afterImport, afterSync as syncSteps, proposals, type Entries } from './entries.ts';
import { movesMoney } from './money.ts';

function afterSync(...given: Parameters<typeof syncSteps>): Entries {
  const steps = syncSteps(...given);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

test('a looser verb is held until it is accepted as it was read', () => {
  const first = afterSync({}, [{ name: 'Chat.GetMessages', behavior: { destructive: true } }]);
  const second = afterSync(first, [{ name: 'Chat.GetMessages' }]);
  expect(proposals(second)).toEqual([{ tool: 'Chat.GetMessages', from: 'ship', to: 'look' }]);
  expect(afterAccepting(second, [{ tool: 'Chat.GetMessages', to: 'draft' }])).toEqual(second);
  expect(afterAccepting(second, proposals(second))['Chat.GetMessages']?.verb).toBe('look');
});

test('no series of syncs loosens a tool, whether it is dropped, respelt or declared anew', async () => {
  const names = ['App.GetThing', 'APP.GetThing', 'App.Frobnicate', 'App.CreateThing'];
  const behavior = fc.constantFrom<Behavior>(
    {},
    { read_only: true },
    { read_only: false },
    { destructive: true },
  );
  const listing = fc.array(fc.record({ name: fc.constantFrom(...names), behavior }), { maxLength: 4 });
  const verbIn = (entries: Entries, tool: string) =>
    (
      Object.entries(entries).find(([name]) => name.toLowerCase() === tool.toLowerCase())?.[1] ??
      classify(tool)
    ).verb;
  await fc.assert(
    fc.property(fc.array(listing, { maxLength: 5 }), (listings) => {
      let before = afterSync({}, [{ name: 'App.WhoAmI' }]);
      for (const listed of listings) {
        const after = afterSync(before, [{ name: 'App.WhoAmI' }, ...listed]);
        for (const tool of names)
          expect(stricterVerb(verbIn(before, tool), verbIn(after, tool))).toBe(verbIn(after, tool));
        before = after;
      }
    }),
  );
});

test('an import does not bring back a misclassification', () => {
  const entries = afterImport({}, { 'X.Retweet': 'draft', 'Math.Sqrt': 'look', 'Chat.GetMessages': 'ship' });
  expect(Object.values(entries).map(({ verb }) => verb)).toEqual(['ship', 'look', 'ship']);
});

test.each<[string, boolean, string[]?]>([
  ['Stripe.CreateRefund', true],
  ['Broker.SubmitOrder', true],
  ['Bank.PayBill', true],
  ['Bank.CreatePaymentIntent', true],
  ['Bank.Transfer', true, ['amount_cents']],
  ['Stripe.CreateInvoiceItem', true, ['price']],
  ['Stripe.ListRefunds', false],
  ['Broker.CancelOrder', false],
  ['Books.AddCommentToInvoice', false],
  ['Github.TransferRepository', false],
])('%s moves money: %s', (tool, expected, parameters) => expect(movesMoney(tool, parameters)).toBe(expected));
