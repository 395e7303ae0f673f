import type { Receipt } from '../main/protocol/receipt.ts';
import { scrubToolName } from './scrub.ts';

export interface Member {
  profile: string;
  role?: string;
}

export type Verdict = 'allowed' | 'waiting' | 'approved' | 'denied';

export interface FloorCall {
  receipt: string;
  tool: string;
  verdict: Verdict;
  code?: string;
}

/** All that the Floor knows. It has no field for an input, a reason, a principal, a URL or a session. */
export type FloorEvent = { at: number } & (
  | (Member & { kind: 'join' | 'think' | 'think_end' })
  | (Member & { kind: 'say'; text: string })
  | (Member & { kind: 'call'; call: FloorCall })
  | { kind: 'halt' }
  | { kind: 'resume' }
);

const VERDICTS = new Map<string, Verdict>([
  ['allowed', 'allowed'],
  ['waiting', 'waiting'],
  ['approved', 'approved'],
  ['denied', 'denied'],
  ['handed_back', 'denied'],
  ['NEEDS_HUMAN', 'denied'],
]);

/** What the Floor shows of a receipt as it stood at `at`, if anything. */
export function eventOf(receipt: Receipt, at: number): FloorEvent | undefined {
  const { decision, profile } = receipt;
  // A `resume` that names a role ends that role's pause, and not a halt.
  if (decision === 'halt' || (decision === 'resume' && !receipt.role)) return { kind: decision, at };
  const verdict = VERDICTS.get(decision);
  if (!verdict || !profile) return undefined;
  const { id, tool, code } = receipt;
  const call = { receipt: id, tool: scrubToolName(tool), verdict, code: code ?? undefined };
  return { kind: 'call', at, profile, role: receipt.via ?? receipt.role, call };
}
