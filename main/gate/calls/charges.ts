// What a permitted call takes: money, a use of a grant, its mandate's write budget, and the shell's folder.
// All are reserved with the decision, so that parallel calls cannot both take the last, and given back on a refusal.
import type { Allow, Ask } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Grants } from '../grants/grants.ts';
import type { MandateReservation, Mandates } from '../ports.ts';
import type { ReceiptFields, Receipts } from '../receipts/receipts.ts';
import type { DecidedCall } from './call-receipt.ts';
import type { ShellFolders } from './shell-folders.ts';

export interface ChargeUses {
  receipts: Receipts;
  grants: Grants;
}

/** Reserves the write budget and moves the shell. Only the reservation can give these back, so a restart does not. */
export function reserveForRun(
  { call, verdict, movesTo }: DecidedCall<Ask | Allow>,
  mandates: Mandates,
  shells: ShellFolders,
): MandateReservation {
  const budget = verdict.mandate && mandates.permit(call, verdict.mandate);
  const moveBack = movesTo && shells.move(call, movesTo);
  return {
    onRun: () => budget?.onRun(),
    release() {
      budget?.release();
      moveBack?.();
    },
  };
}

/** Takes a use of the call's grant, and writes its receipt, from which the ledger counts its money. */
export function reserveOnRecord({ receipts, grants }: ChargeUses, fields: ReceiptFields): Receipt {
  grants.charge(fields, 1);
  try {
    return receipts.open(fields);
  } catch (error) {
    grants.charge(fields, -1);
    throw error;
  }
}

/** Records with `change` that a call did not run, which gives back its money and its use of a grant. Call it once. */
export function releaseOnRecord(uses: ChargeUses, receipt: Receipt, change: Partial<ReceiptFields>): Receipt {
  const released = uses.receipts.amend(receipt, change);
  uses.grants.charge(receipt, -1);
  return released;
}
