// The last step of a call that needs the founder: raising its card, and then the answer, the expiry or the agent's leaving.
import type { Denial } from '../../../engine/call.ts';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { CardAnswer } from '../../protocol/card.ts';
import type { Clock } from '../../system/clock.ts';
import { callCard } from '../cards/call-card.ts';
import type { Cards } from '../cards/cards.ts';
import { stateOf } from './call-state.ts';
import type { HostPrompts } from './host-prompts.ts';
import type { Ledger } from './ledger.ts';
import {
  isQueued,
  moneyHeldBy,
  wake,
  type FoundersAnswer,
  type OpenCall,
  type OpenCalls,
} from './open-calls.ts';
import { QUEUE_SPAN } from './queue.ts';
import type { Running } from './running.ts';

/** An agent that has not polled for this long has stopped waiting. */
const POLL_GAP = 30 * SECOND;
const EXPIRED: Denial = {
  code: 'expired',
  reason: 'The founder did not answer in time, so this did not run.',
};
const ABANDONED: Denial = { code: 'withdrawn', reason: 'The agent stopped waiting for the answer.' };

function recordAnswer({ approve, surface, device, note }: CardAnswer): FoundersAnswer {
  const approver = { choice: approve ? 'once' : 'deny', surface, decided_by: 'founder', device };
  return { approver, note: note ? redactText(note) : undefined };
}

interface WaitingUses {
  clock: Clock;
  cards: Cards;
  ledger: Ledger;
  calls: OpenCalls;
  running: Running;
  prompts: HostPrompts;
  cardSeconds(): number;
  /** Why a call that the founder has approved may not run after all. */
  recheck(open: OpenCall): Denial | undefined;
}

export class Waiting {
  readonly #uses: WaitingUses;
  readonly #expiryTimers = new Set<() => void>();

  constructor(uses: WaitingUses) {
    this.#uses = uses;
  }

  /** For a call that waits: raises its card, unless it shares one, and expects its agent to poll. */
  announce(open: OpenCall): void {
    const { call, role, group, openedAt, verdict } = open;
    this.#watchPolls(open);
    if (verdict.kind === 'allow' || verdict.through === 'shared-card') return;
    const { clock, cards, ledger, cardSeconds } = this.#uses;
    const expiresAt = openedAt + (isQueued(open) ? QUEUE_SPAN : cardSeconds() * SECOND);
    const spentToday = (): string =>
      ledger.spentBeside(moneyHeldBy(open), role?.name ?? '', ['asked']).toFixed();
    const card = callCard(open, verdict, expiresAt, spentToday);
    const cancelExpiry = clock.after(expiresAt - clock.now(), () => this.#voidAll(group.calls, EXPIRED));
    this.#expiryTimers.add(cancelExpiry);
    const stopExpiry = (): void => {
      cancelExpiry();
      this.#expiryTimers.delete(cancelExpiry);
    };
    group.withdrawCard = () => {
      stopExpiry();
      cards.withdraw(card.id);
    };
    cards.raise(card, {
      rawInput: call.input,
      rawFolder: call.folder,
      spentToday,
      onAnswer: (answer) => {
        stopExpiry();
        // Timers stand still while the machine sleeps; the deadline does not.
        if (answer.approve) this.#approve(group.calls, recordAnswer(answer), clock.now() >= expiresAt);
        else this.#refuse(group.calls, recordAnswer(answer));
      },
    });
  }

  #voidAll(group: Set<OpenCall>, denial: Denial, answer?: FoundersAnswer): void {
    // Newest first, so that the money is not handed down the line.
    for (const open of [...group].reverse()) this.#uses.calls.void(open, denial, answer);
  }

  #refuse(group: Set<OpenCall>, answer: FoundersAnswer): void {
    const advice = answer.note
      ? `Their note: ${answer.note}`
      : 'Do not retry it or find another way to do it.';
    this.#voidAll(group, { code: 'refused', reason: `The founder refused this call. ${advice}` }, answer);
  }

  #approve(group: Set<OpenCall>, answer: FoundersAnswer, hasExpired: boolean): void {
    const { calls, running, prompts, recheck } = this.#uses;
    const [first] = group;
    if (!first) return;
    const refusal = hasExpired ? EXPIRED : (recheck(first) ?? this.#recordApproval(group, answer));
    if (refusal) {
      this.#voidAll(group, refusal);
      throw new Refusal(refusal.code, refusal.reason);
    }
    for (const open of group) wake(open);
    prompts.noteApproved(first.call);
    // No agent waits for a queued call, so the click runs it.
    if (isQueued(first))
      running
        .execute(first)
        .catch((error: unknown) => calls.void(first, { code: 'gate_error', reason: messageOf(error) }));
  }

  /** Returns a denial if the store cannot take it. */
  #recordApproval(group: Set<OpenCall>, answer: FoundersAnswer): Denial | undefined {
    try {
      for (const open of group) {
        const { input_cut: isCut } = open.receipt;
        this.#uses.calls.amend(open.receipt, {
          decision: 'approved',
          reason: `The founder approved this call.${answer.note ? ` Their note: ${answer.note}` : ''}`,
          ...answer,
          ...(isQueued(open) && { code: null, input: open.masked }),
          ...(isCut && { input_cut: false, input: open.masked }),
        });
      }
      return undefined;
    } catch (error) {
      return { code: 'gate_error', reason: `The approval could not be recorded: ${messageOf(error)}` };
    }
  }

  #watchPolls(open: OpenCall): void {
    const { clock, calls } = this.#uses;
    open.cancelAbandonment?.();
    if (stateOf(open.receipt) !== 'waiting' || isQueued(open) || open.pollers.size > 0) return;
    open.cancelAbandonment = clock.after(POLL_GAP, () => calls.void(open, ABANDONED));
  }

  /** Resolves when the call stops waiting, the time is up, or the poller hangs up. */
  async poll(open: OpenCall, milliseconds: number, hangUp?: AbortSignal): Promise<void> {
    if (stateOf(open.receipt) === 'waiting' && milliseconds > 0) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      const stop = (): void => resolve(undefined);
      const cancelTimer = this.#uses.clock.after(milliseconds, stop);
      hangUp?.addEventListener('abort', stop);
      open.pollers.add(stop);
      open.cancelAbandonment?.();
      await promise;
      cancelTimer();
      open.pollers.delete(stop);
    }
    this.#watchPolls(open);
  }

  close(): void {
    for (const cancel of this.#expiryTimers) cancel();
  }
}
