import type { FloorCall } from '../main/protocol/floor.ts';
import { DESK, type Tally, type WorkerFrame } from './frame.ts';

// A denial's own reason can quote a path, an address or a link, so the Floor words it from the code alone.
const CAUSES = new Map([
  ['unknown_role', 'no role'],
  ['no_grant', 'not its job'],
  ['not_owned', 'not its own'],
  ['per_call', 'over the limit'],
  ['per_day', "over today's limit"],
  ['refused', 'founder said no'],
  ['expired', 'no answer'],
  ['needs_human', 'nobody to ask'],
  ['overflow', 'too many cards'],
]);

export function causeOf({ code }: FloorCall): string | undefined {
  return code && (CAUSES.get(code) ?? code.replaceAll('_', ' '));
}

export function describeCall(call: FloorCall): string {
  if (call.verdict === 'denied') return `${call.tool} DENIED${call.code ? `: ${causeOf(call)}` : ''}`;
  return `${call.tool} ${call.verdict === 'waiting' ? 'waits for the founder' : call.verdict}`;
}

/** What the picture shows of a worker, for a screen reader or a terminal without colour. */
export function describeWorker(worker: WorkerFrame, halted: boolean): string {
  const call = worker.waiting ?? worker.stamp ?? (halted || worker.spot === DESK ? undefined : worker.memo);
  if (call) return describeCall(call);
  if (halted) return 'halted';
  if (worker.speech) return `says "${worker.speech}"`;
  return worker.thinking ? 'thinking' : 'at its desk';
}

export function describeTally({ allowed, approved, denied, waiting }: Tally): string {
  return `${allowed} allowed, ${approved} approved, ${denied} denied, ${waiting} waiting`;
}
