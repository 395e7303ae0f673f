// The calls that the gate holds in memory, for what a receipt cannot keep: the unmasked input, timers and pollers.
import type { Call, Denial } from '../../../engine/call.ts';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Allow, Ask } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { MandateReservation, RunResult } from '../ports.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import { boundedInput, type DecidedCall } from './call-receipt.ts';
import { CLAIM_SPAN, isPending, stateOf } from './call-state.ts';
import { releaseOnRecord, type ChargeUses } from './charges.ts';
import type { Ledger, MoneyHeld } from './ledger.ts';
import { QUEUE_SPAN, type Queue } from './queue.ts';
import type { ResolvedCall } from './resolver.ts';

export const LAPSED: Denial = {
  code: 'expired',
  reason: 'The call was not run within 900 seconds of being made.',
};

/** How long an approval here also answers the host's own prompt about the same command. */
const PROMPT_SPAN = MINUTE;

/** For each profile, so that a flood from one cannot crowd out the others. */
const PROFILE_LIMITS = { cards: 200, calls: 10_000, weight: 64 * 2 ** 20 };

/** A call that waits for a card, a claim or the app to run it. It stays for a while after, to answer with its result. */
export interface OpenCall extends DecidedCall<Ask | Allow> {
  receipt: Receipt;
  readonly openedAt: number;
  /** Its whole input, masked. This and the reservation are absent if the call needs no claim. */
  readonly masked?: JsonObject;
  readonly reservation?: MandateReservation;
  /** The identical calls that share one card and one sum of money, this one included. */
  readonly group: { calls: Set<OpenCall>; firstId: string; cancelExpiry?(): void; withdrawCard?(): void };
  /** About the memory that its input holds. */
  readonly weight: number;
  readonly pollers: Set<() => void>;
  /** When the founder approved it. It is cleared once the approval has answered the host's own prompt. */
  approvedAt?: number;
  /** Set once the app has begun to run it. */
  run?: { result?: RunResult };
  cancelLapse?: () => void;
  cancelAbandonment?: () => void;
}

type NewCall = Omit<OpenCall, 'group' | 'weight' | 'pollers'>;

interface ProfileCalls {
  /** By call id, oldest first. */
  calls: Map<string, OpenCall>;
  waiting: Set<OpenCall>;
  weight: number;
}

interface OpenCallsUses extends ChargeUses {
  clock: Clock;
  ledger: Ledger;
  queue: Queue;
}

export const isQueued = ({ verdict }: OpenCall): boolean =>
  verdict.kind === 'ask' && verdict.through === 'queue';

/** Whether two calls are held to the same mandate and budget. */
export const isSameRun = (first: Call, second: Call): boolean =>
  first.job?.id === second.job?.id &&
  first.job?.run === second.job?.run &&
  first.rootSessionId === second.rootSessionId;

export function moneyHeldBy({ group, receipt }: OpenCall): MoneyHeld {
  const holder = [...group.calls].find((open) => !open.receipt.released)?.receipt ?? receipt;
  return { receiptId: holder.id, madeBy: group.firstId };
}

/** Ends the wait of whoever polls for the call. */
export function wake(open: OpenCall): void {
  open.cancelAbandonment?.();
  for (const poller of [...open.pollers]) poller();
}

const isOverLimit = ({ calls, weight }: ProfileCalls): boolean =>
  calls.size >= PROFILE_LIMITS.calls || weight >= PROFILE_LIMITS.weight;

const denialFields = (receipt: Receipt, { code, reason }: Denial): Partial<ReceiptFields> => ({
  decision: 'denied',
  code,
  reason,
  outcome: 'not_run',
  released: receipt.amount_exact === undefined ? undefined : true,
});

export class OpenCalls {
  readonly #uses: OpenCallsUses;
  readonly #byProfile = new Map<string, ProfileCalls>();

  constructor(uses: OpenCallsUses) {
    this.#uses = uses;
  }

  #callsOf(profile: string): ProfileCalls {
    const held = this.#byProfile.get(profile) ?? { calls: new Map(), waiting: new Set(), weight: 0 };
    this.#byProfile.set(profile, held);
    return held;
  }

  #all(): OpenCall[] {
    return [...this.#byProfile.values().flatMap(({ calls }) => calls.values())];
  }

  get({ profile = '', call_id = '' }: Pick<Receipt, 'profile' | 'call_id'>): OpenCall | undefined {
    return this.#byProfile.get(profile)?.calls.get(call_id);
  }

  /** The receipt of any call, as it stands. After a claim the founder may amend it, which only the store knows. */
  receiptOf(profile: string, callId: string): Receipt | undefined {
    const held = this.get({ profile, call_id: callId })?.receipt;
    return held && held.claimed_at === undefined ? held : this.#uses.receipts.ofCall(profile, callId);
  }

  pending(): OpenCall[] {
    return this.#all().filter(({ receipt }) => isPending(receipt));
  }

  /** The waiting call that is the same in every respect, and that holds the money if there is any. */
  duplicateOf({ call, role, via }: ResolvedCall): OpenCall | undefined {
    const waiting = this.#byProfile.get(call.profile)?.waiting.values();
    return waiting?.find(
      (open) =>
        open.call.inputHash === call.inputHash &&
        open.call.folder === call.folder &&
        open.call.workOrder === call.workOrder &&
        open.call.runsInApp === call.runsInApp &&
        open.role?.name === role?.name &&
        open.via === via &&
        !open.receipt.released,
    );
  }

  /** For a host's own prompt: the call with the same command that the founder has just approved here. */
  approvalFor({ profile, action, input }: Call): OpenCall | undefined {
    if (action.kind !== 'prompt' || typeof input.command !== 'string') return undefined;
    const since = this.#uses.clock.now() - PROMPT_SPAN;
    const isApproval = ({ call, approvedAt = since }: OpenCall): boolean =>
      approvedAt > since && (call.input.command ?? call.input.code) === input.command;
    return this.#callsOf(profile).calls.values().find(isApproval);
  }

  isFull(profile: string, of: 'calls' | 'cards'): boolean {
    const held = this.#callsOf(profile);
    return of === 'calls' ? isOverLimit(held) : held.waiting.size >= PROFILE_LIMITS.cards;
  }

  /** `sharing` is the duplicate whose card the call shares. */
  add(call: NewCall, sharing?: OpenCall): OpenCall {
    const { profile, id } = call.call;
    const group = sharing?.group ?? { calls: new Set(), firstId: call.receipt.id };
    const weight = JSON.stringify(call.request.input).length;
    const open: OpenCall = { ...call, group, weight, pollers: new Set() };
    group.calls.add(open);
    const held = this.#callsOf(profile);
    held.calls.set(id, open);
    held.weight += open.weight;
    open.cancelLapse = this.#uses.clock.after(CLAIM_SPAN + (isQueued(open) ? QUEUE_SPAN : 0), () => {
      this.void(open, LAPSED);
      this.#forget(open);
    });
    this.#setReceipt(open, open.receipt);
    return open;
  }

  /** Amends the receipt of any call, open or not. */
  amend(receipt: Receipt, change: Partial<ReceiptFields>): Receipt {
    return this.#refresh(this.#uses.receipts.amend(receipt, change));
  }

  /** For a call that was claimed, and then plainly did not run. */
  release(receipt: Receipt, outcome: Partial<ReceiptFields>): void {
    this.#refresh(releaseOnRecord(this.#uses, receipt, { ...outcome, released: true }));
  }

  #refresh(receipt: Receipt): Receipt {
    const open = this.get(receipt);
    return open ? this.#setReceipt(open, receipt) : receipt;
  }

  /** Keeps the list of waiting calls true, and makes room by forgetting calls that their receipts can answer for. */
  #setReceipt(open: OpenCall, receipt: Receipt): Receipt {
    open.receipt = receipt;
    const held = this.#callsOf(open.call.profile);
    if (stateOf(receipt) === 'waiting') held.waiting.add(open);
    else held.waiting.delete(open);
    for (const other of held.calls.values()) {
      if (!isOverLimit(held)) break;
      const isRunning = other.receipt.claimed_by === 'app' && !other.run?.result;
      if (!isPending(other.receipt) && !isRunning) this.#forget(other);
    }
    return receipt;
  }

  #forget(open: OpenCall): void {
    const held = this.#callsOf(open.call.profile);
    if (held.calls.delete(open.call.id)) held.weight -= open.weight;
    open.cancelLapse?.();
  }

  /** Denies a pending call in the store, and gives back what its receipt holds. It throws if the store cannot take that. */
  voidOnRecord(receipt: Receipt, denial: Denial, answer?: Partial<ReceiptFields>): Receipt {
    const { queue } = this.#uses;
    const queued = queue.read(receipt.id);
    const change = { ...denialFields(receipt, denial), ...(queued && boundedInput(queued.input)), ...answer };
    const voided = isPending(receipt) ? releaseOnRecord(this.#uses, receipt, change) : receipt;
    queue.remove(receipt.id);
    return voided;
  }

  /** Denies a pending call and releases all its charges. The denial holds even if the store cannot take it. */
  void(open: OpenCall, denial: Denial, answer?: Partial<ReceiptFields>): void {
    const { receipt, group, reservation } = open;
    if (!isPending(receipt)) return;
    const approver = { choice: denial.code === 'expired' ? 'timeout' : 'cancelled', surface: 'gate' };
    const settled = answer ?? (stateOf(receipt) === 'waiting' ? { approver } : undefined);
    group.calls.delete(open);
    const [next] = group.calls;
    try {
      if (next && receipt.amount_exact !== undefined && !receipt.released) this.#passMoneyTo(next);
      this.#setReceipt(open, this.voidOnRecord(receipt, denial, settled));
    } catch (error) {
      console.error(`The denial of ${receipt.id} could not be stored: ${messageOf(error)}`);
      this.#setUnstored(open, { ...denialFields(receipt, denial), ...settled });
    }
    if (![...group.calls].some((other) => other.reservation === reservation)) reservation?.release();
    if (!next) {
      group.cancelExpiry?.();
      group.withdrawCard?.();
    }
    wake(open);
  }

  #passMoneyTo(next: OpenCall): void {
    // In memory first, so that the money stays reserved even if the store fails.
    this.#setUnstored(next, { released: false });
    this.amend(next.receipt, { released: false });
  }

  #setUnstored(open: OpenCall, change: Partial<ReceiptFields>): void {
    this.#uses.ledger.note(this.#setReceipt(open, { ...open.receipt, ...change }));
  }

  /** Leaves no timer behind. */
  close(): void {
    for (const open of this.#all()) {
      open.group.cancelExpiry?.();
      open.cancelAbandonment?.();
      this.#forget(open);
    }
  }
}
