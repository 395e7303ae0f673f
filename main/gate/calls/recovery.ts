import type { Denial } from '../../../engine/call.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { boundedInput } from './bounded-input.ts';
import { HOST_PROMPT } from './host-prompts.ts';
import { isPermitted, LEDGER_SPAN } from './ledger.ts';
import type { GateParts } from './parts.ts';

export const RESTARTED: Denial = {
  code: 'restarted',
  reason: 'Countersign restarted before this call ran. Ask again.',
};

export function voidStored({ receipts, queue, grants }: GateParts, receipt: Receipt, denial: Denial): void {
  if (isPermitted(receipt) && receipt.claimed_at === undefined) {
    const released = receipt.amount_exact === undefined ? undefined : true;
    const queued = queue.read(receipt.id);
    receipts.amend(receipt, {
      decision: 'denied',
      ...denial,
      outcome: 'not_run',
      released,
      ...(queued && boundedInput(queued.input)),
    });
    grants.refund(receipt);
  }
  queue.remove(receipt.id);
}

/** Reporting a result is optional, so a host that has been silent for longer is not taken to be running the call. */
const LONGEST_HOST_RUN = 3_600_000;

/** The calls that hosts had claimed, and not yet reported on, when the app stopped. */
function underWayOnHosts(kept: Receipt[]): Receipt[] {
  const lastClaim = kept.reduce((latest, { claimed_at = 0 }) => Math.max(latest, claimed_at), 0);
  return kept.filter(
    ({ claimed_by, claimed_at = 0, outcome, verb, tool }) =>
      claimed_by === 'host' &&
      !outcome &&
      verb !== 'look' &&
      tool !== HOST_PROMPT &&
      lastClaim - claimed_at <= LONGEST_HOST_RUN,
  );
}

/** Settles what the last run of the app left open. Queued calls stay, for the gate to raise again. */
export function settleLeftovers(parts: GateParts, lastStart: number): void {
  const { receipts, queue, doubts, clock } = parts;
  const queued = new Set(queue.receiptIds);
  const kept = receipts.keptSince(Math.min(lastStart, clock.now() - LEDGER_SPAN));
  for (const receipt of kept) {
    const isOpen =
      receipt.call_id !== undefined && isPermitted(receipt) && !receipt.claimed_at && !receipt.outcome;
    if (isOpen && !(queued.has(receipt.id) && receipt.decision === 'waiting'))
      voidStored(parts, receipt, RESTARTED);
  }
  for (const receipt of underWayOnHosts(kept)) doubts.add(receipt);
  doubts.recover();
  parts.lineage.restore();
}
