import type { Denial } from '../../../engine/call.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { callKey, type ReceiptFields } from '../receipts/receipts.ts';
import { redact } from '../../../engine/text/redact.ts';
import { boundedInput } from './bounded-input.ts';
import type { OpenCall } from './open-call.ts';
import type { GateParts } from './parts.ts';
import { QUEUE_SPAN } from './queue.ts';

export const CLAIM_SPAN = 900_000;
export const LAPSED: Denial = {
  code: 'expired',
  reason: 'The call was not run within 900 seconds of being made.',
};

/** For each profile, so that a flood from one cannot crowd out the others. */
export const PROFILE_LIMITS = { cards: 200, calls: 10_000, weight: 64 * 2 ** 20 };

interface ProfileCalls {
  calls: Set<OpenCall>;
  weight: number;
}

/** Holds open calls, and ends them. */
export class OpenCalls {
  readonly #parts: GateParts;
  readonly #byKey = new Map<string, OpenCall>();
  readonly #byProfile = new Map<string, ProfileCalls>();

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  get(profile: string, callId: string): OpenCall | undefined {
    return this.#byKey.get(callKey(profile, callId));
  }

  pending(): OpenCall[] {
    return [...this.#byKey.values()].filter((open) => open.isPending);
  }

  add(open: OpenCall): void {
    const { profile, id } = open.judged.call;
    const held = this.#byProfile.get(profile) ?? { calls: new Set(), weight: 0 };
    this.#byProfile.set(profile, held);
    this.#byKey.set(callKey(profile, id), open);
    held.calls.add(open);
    held.weight += open.weight;
    open.cancelLapse = this.#parts.clock.after(CLAIM_SPAN + (open.queued ? QUEUE_SPAN : 0), () => {
      this.void(open, LAPSED);
      this.#forget(open);
    });
  }

  #forget(open: OpenCall): void {
    const { profile, id } = open.judged.call;
    const held = this.#byProfile.get(profile);
    if (!held?.calls.delete(open)) return;
    held.weight -= open.weight;
    this.#byKey.delete(callKey(profile, id));
    open.cancelLapse?.();
  }

  /** Makes room by forgetting finished calls, which their receipts can answer for. */
  hasRoom(profile: string): boolean {
    const held = this.#byProfile.get(profile);
    if (!held) return true;
    const fits = (): boolean => held.calls.size < PROFILE_LIMITS.calls && held.weight < PROFILE_LIMITS.weight;
    for (const open of held.calls) {
      if (fits()) break;
      if (!open.isPending && (!open.run || open.run.result)) this.#forget(open);
    }
    return fits();
  }

  amend(open: OpenCall, change: Partial<ReceiptFields>): Receipt {
    open.receipt = this.#parts.receipts.amend(open.receipt, change);
    return open.receipt;
  }

  /** Denies a pending call and releases its money. It holds even if the store cannot take it. */
  void(open: OpenCall, { code, reason }: Denial, answer?: Pick<Receipt, 'approver' | 'note'>): void {
    if (!open.isPending) return;
    const { cards, grants, queue, ledger } = this.#parts;
    const released = open.receipt.amount_exact === undefined ? undefined : true;
    const unanswered = { choice: code === 'expired' ? 'timeout' : 'cancelled', surface: 'gate' };
    const change = {
      decision: 'denied',
      code,
      reason,
      outcome: 'not_run',
      released,
      ...(open.queued && boundedInput(redact(open.judged.call.input))),
      ...(answer ?? (open.isWaiting && { approver: unanswered })),
    };
    open.siblings.delete(open);
    const [heir] = open.siblings;
    try {
      if (heir && released && !open.receipt.released) this.#passReservation(heir);
      this.amend(open, change);
      if (open.queued) queue.remove(open.receipt.id);
      grants.refund(open.receipt);
    } catch (error) {
      console.error(`The denial of ${open.receipt.id} could not be stored: ${messageOf(error)}`);
      open.receipt = { ...open.receipt, ...change };
      ledger.note(open.receipt);
    }
    if (![...open.siblings].some(({ charge }) => charge === open.charge)) open.charge?.onDropped?.();
    if (!heir && open.cardId) cards.withdraw(open.cardId);
    open.cancelAbandonment?.();
    open.wake();
  }

  #passReservation(heir: OpenCall): void {
    heir.receipt = { ...heir.receipt, released: false };
    this.#parts.ledger.note(heir.receipt);
    this.amend(heir, { released: false });
  }

  /** Leaves no timer behind. */
  close(): void {
    for (const open of this.#byKey.values()) {
      open.cancelAbandonment?.();
      this.#forget(open);
    }
  }
}
