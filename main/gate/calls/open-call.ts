import type { CallAnswer } from '../../../engine/call.ts';
import type { MandateCharge, RunResult } from '../ports.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { answerOf, needsClaim, type Judged } from './judged.ts';
import { isPermitted, type Reservation } from './ledger.ts';

/** A call that the gate still has to do with: it waits for a card, a claim or the app to run it. */
export class OpenCall {
  readonly judged: Judged;
  readonly openedAt: number;
  /** About the memory that its input holds. */
  readonly weight: number;
  receipt: Receipt;
  /** The identical calls that share one card and one reservation, this one included. */
  siblings: Set<OpenCall> = new Set([this]);
  /** The receipt of the first of those calls. */
  firstReceiptId: string;
  cardId?: string;
  readonly queued: boolean;
  run?: { result?: RunResult };
  readonly pollers = new Set<() => void>();
  cancelLapse?: () => void;
  cancelAbandonment?: () => void;

  constructor(judged: Judged, receipt: Receipt, openedAt: number) {
    this.judged = judged;
    this.receipt = receipt;
    this.openedAt = openedAt;
    this.queued = receipt.code === 'queued';
    this.firstReceiptId = receipt.id;
    this.weight = JSON.stringify(judged.request.input).length;
  }

  get isWaiting(): boolean {
    return this.receipt.decision === 'waiting';
  }

  /** Not denied and not yet claimed: halt, withdrawal and the like can still stop it. */
  get isPending(): boolean {
    return isPermitted(this.receipt) && this.receipt.claimed_at === undefined;
  }

  get answer(): CallAnswer {
    const { tool, decision } = this.judged;
    return { ...answerOf(this.receipt, needsClaim(decision)), runs_in: tool.run ? 'app' : 'host' };
  }

  /** What is still owed to the job's mandate. A call that needs no claim has settled that with its decision. */
  get charge(): MandateCharge | undefined {
    return needsClaim(this.judged.decision) ? this.judged.charge : undefined;
  }

  get reservation(): Reservation {
    const holder = [...this.siblings].find(({ receipt }) => !receipt.released) ?? this;
    return { receiptId: holder.receipt.id, madeBy: this.firstReceiptId };
  }

  wake(): void {
    for (const poller of [...this.pollers]) poller();
  }
}
