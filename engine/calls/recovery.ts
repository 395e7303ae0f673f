import type { Denial } from '../call.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { isPermitted, LEDGER_SPAN } from './ledger.ts';
import type { GateParts } from './parts.ts';

export const RESTARTED: Denial = {
  code: 'restarted',
  reason: 'Countersign restarted before this call ran. Ask again.',
};

export function voidStored({ receipts, queue }: GateParts, receipt: Receipt, denial: Denial): void {
  if (isPermitted(receipt) && receipt.claimed_at === undefined) {
    const released = receipt.amount_exact === undefined ? undefined : true;
    receipts.amend(receipt, {
      decision: 'denied',
      ...denial,
      outcome: 'not_run',
      released,
      input: queue.read(receipt.id)?.input,
    });
  }
  queue.remove(receipt.id);
}

/** Settles what the last run of the app left open. Queued calls stay, for the gate to raise again. */
export function settleLeftovers(parts: GateParts, lastStart: number): void {
  const { receipts, queue, doubts, clock } = parts;
  const queued = new Set(queue.receiptIds);
  for (const receipt of receipts.keptSince(Math.min(lastStart, clock.now() - LEDGER_SPAN))) {
    const isOpen =
      receipt.call_id !== undefined && isPermitted(receipt) && !receipt.claimed_at && !receipt.outcome;
    if (isOpen && !(queued.has(receipt.id) && receipt.decision === 'waiting'))
      voidStored(parts, receipt, RESTARTED);
  }
  doubts.recover();
  parts.lineage.restore();
}
