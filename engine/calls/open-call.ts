import type { CallAnswer } from '../call.ts';
import type { RunResult } from '../ports.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { answerOf, hashAction, needsClaim, type Judged } from './judged.ts';
import { isPermitted } from './ledger.ts';

/** A call that the gate still has to do with: it waits for a card, a claim or the app to run it. */
export class OpenCall {
  readonly judged: Judged;
  readonly actionHash: string;
  readonly openedAt: number;
  /** About the memory that its input holds. */
  readonly weight: number;
  receipt: Receipt;
  /** The identical calls that share one card and one reservation, this one included. */
  siblings: Set<OpenCall> = new Set([this]);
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
    this.actionHash = hashAction(judged.role?.name, judged.inputHash, judged.call.workOrder);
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
    return answerOf(this.receipt, { runsInApp: tool.run !== undefined, claim: needsClaim(decision) });
  }

  wake(): void {
    for (const poller of [...this.pollers]) poller();
  }
}
