// What becomes of calls that were open when the app last stopped.
import type { Denial } from '../../../engine/call.ts';
import { HOUR } from '../../../engine/durations.ts';
import type { Ask } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { isPending, stateOf } from './call-state.ts';
import { CHANGED, type Decider } from './decider.ts';
import { LEDGER_SPAN } from './ledger.ts';
import type { OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { CallResolver } from './resolver.ts';
import type { UnconfirmedRuns } from './unconfirmed-runs.ts';
import type { Waiting } from './waiting.ts';

const RESTARTED: Denial = {
  code: 'restarted',
  reason: 'Countersign restarted before this call ran. Ask again.',
};

/** Reporting a result is optional, so a host that has been silent for longer is not taken to be running the call. */
const LONGEST_HOST_RUN = HOUR;

interface RecoveryUses {
  clock: Clock;
  receipts: Receipts;
  calls: OpenCalls;
  queue: Queue;
  unconfirmedRuns: UnconfirmedRuns;
  resolver: CallResolver;
  decider: Decider;
  waiting: Waiting;
  extensions(): GateExtensions;
}

/** Denies pending calls, except queued ones, and marks those that were under way as perhaps having run. */
export function settleLeftovers(uses: RecoveryUses, lastStart: number): void {
  const { clock, receipts, calls, queue, unconfirmedRuns, resolver } = uses;
  const queued = new Set(queue.receiptIds);
  const kept = receipts.keptSince(Math.min(lastStart, clock.now() - LEDGER_SPAN));
  const lastClaim = kept.reduce((latest, { claimed_at = 0 }) => Math.max(latest, claimed_at), 0);
  for (const receipt of kept) {
    const { id, call_id, verb, claimed_by, claimed_at = 0 } = receipt;
    const state = stateOf(receipt);
    if (call_id !== undefined && isPending(receipt) && !(state === 'waiting' && queued.has(id)))
      calls.voidOnRecord(receipt, RESTARTED);
    const wasOnHost =
      state === 'claimed' && claimed_by === 'host' && lastClaim - claimed_at <= LONGEST_HOST_RUN;
    if (wasOnHost && verb !== 'look' && resolver.actionOf(receipt).kind !== 'prompt')
      unconfirmedRuns.add(receipt);
  }
  unconfirmedRuns.recover();
}

/** Raises the card of a call that was queued before a restart, or says why it cannot wait on. The queue must be unlocked. */
export function restoreQueued(uses: RecoveryUses, receipt: Receipt): Denial | undefined {
  const { queue, calls, resolver, decider, waiting, extensions } = uses;
  const { id, ts, role, amount_exact: amount } = receipt;
  const stored = stateOf(receipt) === 'waiting' ? queue.read(id) : undefined;
  if (!stored) return RESTARTED;
  const resolved = resolver.resolve(stored.badge, stored.request);
  const { verdict: now, report, folders } = decider.decideAgain(resolved, { receiptId: id, madeBy: id });
  if (now.kind === 'deny') return now;
  if (now.charges.money?.amount.toFixed() !== amount || resolved.role?.name !== role) return CHANGED;
  // It waits for the founder even if it would need no card today, because its agent was told that it has not run.
  const verdict: Ask = { needsOwnCard: false, warnings: [], ...now, kind: 'ask', through: 'queue' };
  const reservation = verdict.mandate && extensions().mandates.permit(resolved.call, verdict.mandate);
  const held = { receipt, masked: stored.input, openedAt: Date.parse(ts), reservation };
  waiting.announce(calls.add({ ...resolved, verdict, report, folders, ...held }));
  return undefined;
}
