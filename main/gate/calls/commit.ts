// The fourth step of a call, and the first that stores anything: its lineage, its charges and its receipt.
import { needsClaim, type Allow, type Ask } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { GateExtensions } from '../ports.ts';
import { maskedInput, receiptFields, type DecidedCall } from './call-receipt.ts';
import { reserveForRun, reserveOnRecord, type ChargeUses } from './charges.ts';
import type { Lineage } from './lineage.ts';
import { isQueued, isSameRun, type OpenCall, type OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { ShellFolders } from './shell-folders.ts';

interface CommitUses extends ChargeUses {
  clock: Clock;
  lineage: Lineage;
  shells: ShellFolders;
  calls: OpenCalls;
  queue: Queue;
  extensions(): GateExtensions;
}

/** Returns the call's receipt, which is in the store by then. */
export function commit(uses: CommitUses, decided: DecidedCall, duplicate?: OpenCall): Receipt {
  const { call, request, verdict } = decided;
  uses.lineage.noteRequest(call.profile, request);
  if (verdict.kind !== 'deny') return commitPermitted(uses, { ...decided, verdict }, duplicate);
  // After a failure the mandate is not told, because it may be what failed.
  if (verdict.code !== 'gate_error' && call.action.kind !== 'prompt')
    uses.extensions().mandates.refuse(call, verdict.mandate);
  return uses.receipts.open(receiptFields(decided, maskedInput(decided)));
}

function commitPermitted(uses: CommitUses, decided: DecidedCall<Ask | Allow>, duplicate?: OpenCall): Receipt {
  const { clock, shells, calls, queue } = uses;
  const { badge, request, call, verdict } = decided;
  const masked = maskedInput(decided);
  const fields = receiptFields(decided, masked, duplicate?.receipt.id);
  const shared = duplicate && isSameRun(duplicate.call, call) ? duplicate.reservation : undefined;
  const reservation = shared ?? reserveForRun(decided, uses.extensions().mandates, shells);
  let receipt: Receipt;
  try {
    receipt = reserveOnRecord(uses, fields);
  } catch (error) {
    if (!shared) reservation.release();
    throw error;
  }
  // If this is a host's own prompt that an approval has answered, that approval answers no second one.
  if (verdict.kind === 'allow') delete calls.approvalFor(call)?.approvedAt;

  // Whether a call that needs a claim runs is known only later. Any other is taken to have run.
  const isUncertain = needsClaim(verdict);
  if (!isUncertain) reservation.onRun();
  if (!isUncertain && !call.runsInApp) return receipt;

  const held = { receipt, masked, openedAt: clock.now(), reservation: isUncertain ? reservation : undefined };
  const open = calls.add({ ...decided, ...held }, duplicate);
  if (masked && isQueued(open)) {
    // The call may wait for longer than its session is remembered, so what it inherited is written in.
    const whole = { ...request, job: call.job, work_order: call.workOrder };
    queue.add(receipt.id, { badge, request: whole, input: masked });
  }
  return receipt;
}
