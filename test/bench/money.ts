// A payment by a role that has made 10,000 today, against one by a role that has made next to none.
import assert from 'node:assert';
import { startApp } from '../support/desktop.ts';
import { type Figure, inTurns, median, millisecondsOf, ratio } from './figures.ts';
import { openCaller } from './socket-caller.ts';

const [EARLIER, WARM_UP, MEASURED] = [10_000, 3000, 100];
const ROLE = {
  approval: 'mandate',
  limits: { per_day: 1e9 },
  grants: [{ toolkit: 'stripe', verbs: ['ship'] }],
};
const POLICY = JSON.stringify({
  rules: [{ tool: 'Stripe.CreateRefund', toolkit: 'stripe', verb: 'ship', amount: 'amount' }],
  roles: { payer: ROLE, other: ROLE },
});

let calls = 0;

/** Gives a function that pays, and says how long the decision and the claim took. */
async function payerAt(app, profile: string) {
  const caller = await openCaller(app.url, app.badges[profile]);
  return async () => {
    const id = `call-${++calls}`;
    const call = { tool: 'Stripe.CreateRefund', input: { charge: id, amount: 12.5 } };
    const time = await millisecondsOf(async () => {
      assert.match(await caller.send('/v1/calls', JSON.stringify({ call_id: id, ...call })), /"allowed"/);
      assert.match(await caller.send(`/v1/calls/${id}/claim`, JSON.stringify(call)), /"allowed"/);
    });
    await caller.send(`/v1/calls/${id}/result`, '{"outcome":"ok"}');
    return time;
  };
}

export async function measure(): Promise<Figure[]> {
  const options = { policy: POLICY, profiles: ['payer', 'other'] };
  const [fresh, busy] = await Promise.all([startApp(options), startApp(options)]);
  try {
    // Another role's payments have the fresh app's code compiled as well as the busy one's.
    const [warm, first, later] = await Promise.all([
      payerAt(fresh, 'other'),
      payerAt(fresh, 'payer'),
      payerAt(busy, 'payer'),
    ]);
    await Promise.all([inTurns(WARM_UP, [warm]), inTurns(EARLIER, [later])]);
    const [early, late] = (await inTurns(MEASURED, [first, later])).map(median);
    const { roles } = await busy.invoke('status');
    assert.equal(Number(roles[0].spentToday), (EARLIER + MEASURED) * 12.5);
    return [ratio('A money call after 10,000, against the first', late!, early!, 'ms', { atMost: 1.2 })];
  } finally {
    await Promise.all([fresh.close(), busy.close()]);
  }
}
