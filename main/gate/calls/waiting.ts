import type { Denial } from '../../../engine/call.ts';
import { callCard } from '../cards/call-card.ts';
import type { CardAnswer } from '../../protocol/card.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { redact, redactText } from '../../../engine/text/redact.ts';
import type { Understood } from './judged.ts';
import type { OpenCall } from './open-call.ts';
import { PROFILE_LIMITS, type OpenCalls } from './open-calls.ts';
import type { GateParts } from './parts.ts';
import { QUEUE_SPAN } from './queue.ts';

const POLL_GAP = 30_000;
const EXPIRED: Denial = {
  code: 'expired',
  reason: 'The founder did not answer in time, so this did not run.',
};
const ABANDONED: Denial = { code: 'withdrawn', reason: 'The agent stopped waiting for the answer.' };

type RecordedAnswer = Pick<Receipt, 'approver' | 'note'>;

function recordAnswer({ approve, surface, note }: CardAnswer): RecordedAnswer {
  return {
    approver: { choice: approve ? 'once' : 'deny', surface, decided_by: 'founder' },
    note: note ? redactText(note) : undefined,
  };
}

export interface WaitingHooks {
  /** A last look at a call that the founder has approved. */
  recheck(open: OpenCall): Denial | undefined;
  approved(open: OpenCall): void;
}

interface RaisedCard {
  calls: Set<OpenCall>;
  cancelExpiry(): void;
}

/** Calls that wait for a card: raising it, expiry, abandonment and the founder's answer. */
export class Waiting {
  readonly #parts: GateParts;
  readonly #calls: OpenCalls;
  readonly #hooks: WaitingHooks;
  readonly #raised = new Set<RaisedCard>();

  constructor(parts: GateParts, calls: OpenCalls, hooks: WaitingHooks) {
    this.#parts = parts;
    this.#calls = calls;
    this.#hooks = hooks;
  }

  #of(profile: string): OpenCall[] {
    const waiting: OpenCall[] = [];
    for (const raised of this.#raised) {
      const [first] = raised.calls;
      if (!first?.isWaiting) this.#drop(raised);
      else if (first.judged.call.profile === profile) waiting.push(...raised.calls);
    }
    return waiting;
  }

  #drop(raised: RaisedCard): void {
    raised.cancelExpiry();
    this.#raised.delete(raised);
  }

  hasRoom(profile: string): boolean {
    return this.#of(profile).length < PROFILE_LIMITS.cards;
  }

  /** The waiting call that `understood` is a retry of: the one that holds the reservation. */
  twinOf({ call, role, inputHash, folder, tool, via }: Understood): OpenCall | undefined {
    if (this.#raised.size === 0) return undefined;
    return this.#of(call.profile).find(
      ({ judged, receipt }) =>
        judged.inputHash === inputHash &&
        judged.folder === folder &&
        judged.role?.name === role?.name &&
        judged.call.workOrder === call.workOrder &&
        !receipt.released &&
        judged.via === via &&
        Boolean(judged.tool.run) === Boolean(tool.run),
    );
  }

  join(open: OpenCall, twin: OpenCall): void {
    open.siblings = twin.siblings.add(open);
    open.firstReceiptId = twin.firstReceiptId;
    open.cardId = twin.cardId;
    this.#watchPolls(open);
  }

  raise(open: OpenCall): void {
    const { clock, cards, ledger } = this.#parts;
    const { judged, receipt, queued, openedAt, siblings } = open;
    const expiresAt = openedAt + (queued ? QUEUE_SPAN : this.#parts.cardSeconds() * 1000);
    const dayStart = startOfDay(clock.now(), this.#parts.policy().timezone);
    const spentToday = ledger.spent(judged.role?.name ?? '', dayStart, receipt.id);
    const card = callCard(judged, {
      receiptId: receipt.id,
      raisedAt: openedAt,
      expiresAt,
      spentToday,
      queued,
    });
    const raised = {
      calls: siblings,
      cancelExpiry: clock.after(expiresAt - clock.now(), () => this.#voidAll(siblings, EXPIRED)),
    };
    this.#raised.add(raised);
    open.cardId = card.id;
    this.#watchPolls(open);
    cards.raise(card, {
      rawInput: judged.call.input,
      rawFolder: judged.folder,
      onAnswer: (answer) => {
        this.#drop(raised);
        // Timers stand still while the machine sleeps; the deadline does not.
        const refusal = clock.now() >= expiresAt ? EXPIRED : undefined;
        if (answer.approve) this.#approve(siblings, answer, refusal);
        else this.#refuse(siblings, answer);
      },
    });
  }

  #voidAll(calls: Set<OpenCall>, denial: Denial, answer?: RecordedAnswer): void {
    // Newest first, so that the reservation is not handed down the line.
    for (const open of [...calls].reverse()) this.#calls.void(open, denial, answer);
  }

  #refuse(calls: Set<OpenCall>, answer: CardAnswer): void {
    const recorded = recordAnswer(answer);
    const advice = recorded.note
      ? `Their note: ${recorded.note}`
      : 'Do not retry it or find another way to do it.';
    this.#voidAll(calls, { code: 'refused', reason: `The founder refused this call. ${advice}` }, recorded);
  }

  #approve(calls: Set<OpenCall>, answer: CardAnswer, expired?: Denial): void {
    const [first] = calls;
    if (!first) return;
    const recorded = recordAnswer(answer);
    let refusal = expired;
    try {
      refusal ??= this.#hooks.recheck(first);
      for (const open of refusal ? [] : calls) {
        this.#calls.amend(open, {
          decision: 'approved',
          reason: `The founder approved this call.${recorded.note ? ` Their note: ${recorded.note}` : ''}`,
          ...recorded,
          ...(open.queued && { code: null }),
          ...(open.receipt.input_cut && { input_cut: false }),
          ...((open.queued || open.receipt.input_cut) && { input: redact(open.judged.call.input) }),
        });
      }
    } catch (error) {
      refusal = { code: 'gate_error', reason: `The approval could not be recorded: ${messageOf(error)}` };
    }
    if (refusal) {
      this.#voidAll(calls, refusal);
      throw new Refusal(refusal.code, refusal.reason);
    }
    for (const open of calls) {
      open.cancelAbandonment?.();
      open.wake();
    }
    this.#hooks.approved(first);
  }

  #watchPolls(open: OpenCall): void {
    open.cancelAbandonment?.();
    if (!open.isWaiting || open.queued || open.pollers.size > 0) return;
    open.cancelAbandonment = this.#parts.clock.after(POLL_GAP, () => this.#calls.void(open, ABANDONED));
  }

  /** Resolves when the call stops waiting, the time is up, or the poller hangs up. */
  async poll(open: OpenCall, milliseconds: number, hangUp?: AbortSignal): Promise<void> {
    if (open.isWaiting && milliseconds > 0) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      const stop = (): void => resolve(undefined);
      const cancelTimer = this.#parts.clock.after(milliseconds, stop);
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
    for (const raised of this.#raised) this.#drop(raised);
  }
}
