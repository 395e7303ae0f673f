// Calls that were permitted, looked at again because something has happened since.
import type { Denial } from '../../../engine/call.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { denied, judge, stopOf } from './judge.ts';
import type { Judged } from './judged.ts';
import type { Reservation } from './ledger.ts';
import { OpenCall } from './open-call.ts';
import type { Workings } from './parts.ts';
import type { QueuedCall } from './queue.ts';
import { RESTARTED, voidStored } from './recovery.ts';

const CHANGED: Denial = {
  code: 'policy_changed',
  reason: 'Things have changed since this call was decided. Ask again.',
};

function judgeAgain(
  { parts, extensions, understanding }: Workings,
  { badge, request }: Pick<QueuedCall, 'badge' | 'request'>,
  ownReservation: Reservation,
): Judged {
  const { understood, denial } = understanding.read(badge, request);
  return denial
    ? denied(understood, denial)
    : judge(parts, extensions(), understood, { ownReservation, again: true });
}

const denialOf = ({ decision: { code, reason } }: Judged): Denial | undefined =>
  code ? { code, reason } : undefined;

/** Why a pending call would no longer be permitted, or only by a stricter path. */
export function recheck(workings: Workings, { judged: before, reservation }: OpenCall): Denial | undefined {
  const now = judgeAgain(workings, before, reservation);
  const isSame =
    now.inputHash === before.inputHash &&
    now.folder === before.folder &&
    now.role?.name === before.role?.name &&
    now.role?.principal === before.role?.principal &&
    now.decision.money?.amount.toFixed() === before.decision.money?.amount.toFixed() &&
    JSON.stringify(now.tool.preview?.argv) === JSON.stringify(before.tool.preview?.argv) &&
    (!now.exception || before.exception !== undefined) &&
    (!now.insists || before.insists) &&
    (!now.decision.needsCard || before.decision.needsCard);
  return denialOf(now) ?? (isSame ? undefined : CHANGED);
}

const queuedReceipts = ({ parts: { queue, receipts } }: Workings): Receipt[] =>
  queue.receiptIds.flatMap((id) => receipts.get(id) ?? []);

/** On halt, or on the pause of `role`. */
export function voidStopped(workings: Workings, role: string | undefined): void {
  const { parts, calls } = workings;
  const stop = stopOf(parts, role);
  if (!stop) return;
  const isStopped = (acting: Pick<Receipt, 'role' | 'via'>): boolean =>
    role === undefined || acting.role === role || acting.via === role;
  for (const open of calls.pending()) {
    const isPlainLook = open.receipt.verb === 'look' && !open.judged.decision.needsCard;
    if (isStopped(open.receipt) && !isPlainLook) calls.void(open, stop);
  }
  // Queued calls are not open when the halt comes from the command line, with no app running.
  for (const receipt of queuedReceipts(workings).filter(isStopped)) voidStored(parts, receipt, stop);
  parts.grants.end(role ? `Role ${role} was paused.` : 'All agents were halted.', isStopped);
}

/** Raises the cards of calls that were queued before a restart. The queue must be unlocked. */
export function restoreQueue(workings: Workings): void {
  const { parts, calls, waiting } = workings;
  for (const receipt of queuedReceipts(workings)) {
    const stored = receipt.decision === 'waiting' ? parts.queue.read(receipt.id) : undefined;
    const judged = stored && judgeAgain(workings, stored, { receiptId: receipt.id, madeBy: receipt.id });
    const isSameMoney =
      judged?.decision.money?.amount.toFixed() === receipt.amount_exact &&
      judged?.role?.name === receipt.role;
    const denial = judged ? (denialOf(judged) ?? (isSameMoney ? undefined : CHANGED)) : RESTARTED;
    if (denial) voidStored(parts, receipt, denial);
    if (denial || !judged) continue;
    judged.charge = workings.extensions().mandates.resume?.(judged.call);
    const open = new OpenCall(judged, receipt, Date.parse(receipt.ts));
    calls.add(open);
    waiting.raise(open);
  }
}
