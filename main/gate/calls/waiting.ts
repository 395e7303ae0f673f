// The last step of a call that needs the founder: raising its card, and then the answer, the expiry or the agent's leaving.
import type { Denial } from '../../../engine/call.ts';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { approverOf, type CardAnswer } from '../../protocol/card.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import { callCard } from '../cards/call-card.ts';
import type { Cards } from '../cards/cards.ts';
import { effectFields } from './call-receipt.ts';
import { stateOf } from './call-state.ts';
import type { Decider } from './decider.ts';
import type { Ledger } from './ledger.ts';
import { isQueued, moneyHeldBy, wake, type OpenCall, type OpenCalls } from './open-calls.ts';
import { QUEUE_SPAN } from './queue.ts';
import type { Running } from './running.ts';

/** An agent that has not polled for this long has stopped waiting. */
const POLL_GAP = 30 * SECOND;
const EXPIRED: Denial = {
  code: 'expired',
  reason: 'The founder did not answer in time, so this did not run.',
};
const ABANDONED: Denial = { code: 'withdrawn', reason: 'The agent stopped waiting for the answer.' };

type FoundersAnswer = Pick<Receipt, 'approver' | 'note'>;

function recordAnswer(answer: CardAnswer): FoundersAnswer {
  return { approver: approverOf(answer), note: answer.note ? redactText(answer.note) : undefined };
}

interface WaitingUses {
  clock: Clock;
  cards: Cards;
  ledger: Ledger;
  calls: OpenCalls;
  decider: Decider;
  running: Running;
  policy(): Policy;
  cardSeconds(): number;
}

export type Waiting = ReturnType<typeof createWaiting>;

export function createWaiting(uses: WaitingUses) {
  const { clock, cards, ledger, calls, decider, running, policy, cardSeconds } = uses;

  /** For a call that waits: raises its card, unless it shares one, and expects its agent to poll. */
  function announce(open: OpenCall): void {
    const { call, role, group, openedAt, verdict } = open;
    watchPolls(open);
    if (verdict.kind === 'allow' || verdict.through === 'shared-card') return;
    const expiresAt = openedAt + (isQueued(open) ? QUEUE_SPAN : cardSeconds() * SECOND);
    const spentToday = (): string =>
      ledger.spentBeside(moneyHeldBy(open), role?.name ?? '', ['asked']).toFixed();
    const card = callCard(open, verdict, expiresAt, spentToday, policy());
    group.cancelExpiry = clock.after(expiresAt - clock.now(), () => voidAll(group.calls, EXPIRED));
    group.withdrawCard = () => cards.withdraw(card.id);
    cards.raise(card, {
      open,
      rawInput: call.input,
      rawFolder: call.folder,
      spentToday,
      onAnswer: (answer) => {
        group.cancelExpiry?.();
        // Timers stand still while the machine sleeps; the deadline does not.
        if (answer.approve) approve(group.calls, recordAnswer(answer), clock.now() >= expiresAt);
        else refuse(group.calls, recordAnswer(answer));
      },
    });
  }

  function voidAll(group: Set<OpenCall>, denial: Denial, answer?: FoundersAnswer): void {
    // Newest first. The oldest holds the money, and would otherwise pass it to the next.
    for (const open of [...group].reverse()) calls.void(open, denial, answer);
  }

  function refuse(group: Set<OpenCall>, answer: FoundersAnswer): void {
    const advice = answer.note
      ? `Their note: ${answer.note}`
      : 'Do not retry it or find another way to do it.';
    voidAll(group, { code: 'refused', reason: `The founder refused this call. ${advice}` }, answer);
  }

  function approve(group: Set<OpenCall>, answer: FoundersAnswer, hasExpired: boolean): void {
    const [first] = group;
    if (!first) return;
    const refusal = hasExpired ? EXPIRED : (decider.recheck(first) ?? recordApproval(group, answer));
    if (refusal) {
      voidAll(group, refusal);
      throw new Refusal(refusal.code, refusal.reason);
    }
    for (const open of group) wake(open);
    if (first.call.action.kind !== 'prompt') first.approvedAt = clock.now();
    // No agent waits for a queued call, so the click runs it.
    if (isQueued(first))
      running
        .execute(first)
        .catch((error: unknown) => calls.void(first, { code: 'gate_error', reason: messageOf(error) }));
  }

  /** Returns a denial if the store cannot take it. */
  function recordApproval(group: Set<OpenCall>, answer: FoundersAnswer): Denial | undefined {
    try {
      for (const open of group) {
        calls.amend(open.receipt, {
          decision: 'approved',
          reason: `The founder approved this call.${answer.note ? ` Their note: ${answer.note}` : ''}`,
          ...answer,
          ...(isQueued(open) && { code: null, input: open.masked, ...effectFields(open) }),
          ...(open.receipt.input_cut && { input_cut: false, input: open.masked }),
        });
      }
      return undefined;
    } catch (error) {
      return { code: 'gate_error', reason: `The approval could not be recorded: ${messageOf(error)}` };
    }
  }

  function watchPolls(open: OpenCall): void {
    open.cancelAbandonment?.();
    if (stateOf(open.receipt) !== 'waiting' || isQueued(open) || open.pollers.size > 0) return;
    open.cancelAbandonment = clock.after(POLL_GAP, () => calls.void(open, ABANDONED));
  }

  /** Resolves when the call stops waiting, the time is up, or the poller hangs up. */
  async function poll(open: OpenCall, milliseconds: number, hangUp?: AbortSignal): Promise<void> {
    if (stateOf(open.receipt) === 'waiting' && milliseconds > 0) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      const stop = (): void => resolve(undefined);
      const cancelTimer = clock.after(milliseconds, stop);
      hangUp?.addEventListener('abort', stop);
      open.pollers.add(stop);
      open.cancelAbandonment?.();
      await promise;
      cancelTimer();
      open.pollers.delete(stop);
    }
    watchPolls(open);
  }

  return { announce, poll };
}
