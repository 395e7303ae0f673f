// Drives the gate and a plain reference with the same steps, and compares receipts and answers after each.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateRig } from '../../../test/support/gate.ts';
import { SHOP } from '../../../test/support/shop.ts';
import type { CallAnswer } from '../../../engine/call.ts';

const PER_CALL = 60;
const PER_DAY = 100;
const DAY = 86_400_000;
/** The app runs the first, and the host the second. */
const TOOLS = ['Shop.Pay', 'pay'];
const POLICY = {
  ...SHOP,
  rules: [...SHOP.rules, { tool: 'pay', toolkit: 'shop', verb: 'ship', amount: 'amount' }],
};

interface Payment {
  profile: string;
  tool: string;
  note?: string;
  amount: number;
  state: 'waiting' | 'permitted' | 'claimed' | 'denied';
  madeAt: number;
  polledAt: number;
  claimedAt?: number;
}

class Reference {
  payments: Payment[] = [];
  halted = false;

  spent(profile: string, now: number) {
    const counts = ({ state, claimedAt = now }: Payment) =>
      state !== 'denied' && Math.floor(claimedAt / DAY) === Math.floor(now / DAY);
    return this.payments
      .filter((payment) => payment.profile === profile && counts(payment))
      .reduce((sum, { amount }) => sum + amount, 0);
  }

  pay(profile: string, tool: string, amount: number, now: number) {
    const isDenied = this.halted || amount > PER_CALL || this.spent(profile, now) + amount > PER_DAY;
    const state = isDenied ? 'denied' : profile === 'auto' ? 'permitted' : 'waiting';
    this.payments.push({ profile, tool, amount, state, madeAt: now, polledAt: now });
  }

  deny(isDenied: (payment: Payment) => boolean = () => true) {
    for (const payment of this.payments)
      if (payment.state !== 'claimed' && isDenied(payment)) payment.state = 'denied';
  }

  /** What a host must hear, whether it polls or sends the call again. */
  answerTo({ profile, tool, state, note }: Payment) {
    const permitted = profile === 'auto' ? 'allowed' : 'approved';
    const heard = state === 'denied' || this.halted ? 'denied' : state === 'waiting' ? state : permitted;
    return { state: heard, claim: heard !== 'denied', runs_in: tool === 'pay' ? 'host' : 'app', note };
  }

  reach(now: number) {
    this.deny(
      ({ state, madeAt, polledAt }) =>
        now - madeAt >= 900_000 ||
        (state === 'waiting' && (now - madeAt >= 300_000 || now - polledAt >= 30_000)),
    );
  }
}

const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      does: fc.constant('pay'),
      profile: fc.constantFrom('default', 'auto'),
      tool: fc.constantFrom(...TOOLS),
      amount: fc.integer({ min: 1, max: 70 }),
    }),
  },
  {
    weight: 9,
    arbitrary: fc.record({
      does: fc.constantFrom('approve', 'approve', 'refuse', 'claim', 'claim', 'withdraw', 'resend'),
      back: fc.nat(3),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      does: fc.constant('wait'),
      seconds: fc.constantFrom(10, 29, 30, 290, 900, 50_000),
      isPolling: fc.boolean(),
    }),
  },
  { weight: 2, arbitrary: fc.record({ does: fc.constantFrom('halt', 'resume', 'resume', 'restart') }) },
);

const partsOf = ({ state, claim, runs_in, note }: CallAnswer) => ({ state, claim, runs_in, note });

test('calls, answers, expiry, halt and restart agree with the reference', async () => {
  const reached = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 40 }), async (steps) => {
    const rig = gateRig(POLICY);
    const model = new Reference();
    const calls: ReturnType<typeof rig.call>[] = [];
    for (const next of steps) {
      const index = 'back' in next ? calls.length - 1 - next.back : -1;
      const [call, payment] = [calls[index], model.payments[index]];
      if (next.does === 'pay') {
        model.pay(next.profile, next.tool, next.amount, rig.clock.now());
        calls.push(rig.call(next.tool, { amount: next.amount, n: calls.length }, { as: next.profile }));
      } else if (next.does === 'wait') {
        const polls = next.isPolling ? calls.map((each) => each.poll(next.seconds)) : [];
        rig.clock.advance(next.seconds * 1000);
        await Promise.all(polls);
        if (next.isPolling) for (const each of model.payments) each.polledAt = rig.clock.now();
        model.reach(rig.clock.now());
      } else if (next.does === 'halt' || next.does === 'restart') {
        if (next.does === 'halt') rig.core.halt.stop('', 'the founder');
        else rig.restart();
        model.halted ||= next.does === 'halt';
        model.deny();
      } else if (next.does === 'resume') {
        rig.core.halt.resume();
        model.halted = false;
      } else if (call && payment && next.does === 'withdraw') {
        call.withdraw();
        model.deny((each) => each === payment);
      } else if (call && payment && next.does === 'resend') {
        expect(partsOf(call.now())).toEqual(model.answerTo(payment));
        payment.polledAt = rig.clock.now();
      } else if (call && payment && next.does === 'claim') {
        if (payment.state === 'permitted')
          Object.assign(payment, { state: 'claimed', claimedAt: rig.clock.now() }, void call.take());
        else expect(() => call.take()).toThrow();
      } else if (call && payment?.state === 'waiting') {
        const card = rig.cards.find(({ receiptId }) => receiptId === call.receipt().id)!;
        payment.note = `About call ${index}.`;
        await rig.core.cards.answer(card.id, {
          approve: next.does === 'approve',
          note: payment.note,
          surface: 'window',
        });
        payment.state = next.does === 'approve' ? 'permitted' : 'denied';
      }

      const receipts = calls.map((each) => each.receipt());
      const states = receipts.map(({ decision, claimed_at }) =>
        claimed_at ? 'claimed' : decision.replace(/allowed|approved/, 'permitted'),
      );
      expect(states).toEqual(model.payments.map(({ state }) => state));
      expect(rig.cards).toHaveLength(states.filter((state) => state === 'waiting').length);
      // A poll would keep a card alive, so waiting calls are asked about only in steps of their own.
      for (const [place, each] of model.payments.entries()) {
        if (each.state !== 'waiting')
          expect(partsOf(await calls[place]!.poll(0))).toEqual(model.answerTo(each));
      }
      for (const { code } of receipts) if (code) reached.add(code);
    }
    expect((await rig.core.receipts.chain.verify()).ok).toBe(true);
  });
  await fc.assert(property, { numRuns: 80 });
  expect([...reached].sort()).toEqual([
    'expired',
    'halted',
    'per_call',
    'per_day',
    'refused',
    'restarted',
    'withdrawn',
  ]);
});
