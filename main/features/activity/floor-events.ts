import { tableOf } from '../../../engine/table.ts';
import type { FloorEvent, FloorVerdict } from '../../protocol/floor.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { scrubToolName } from './scrub.ts';

const VERDICTS = tableOf<FloorVerdict>({
  allowed: 'allowed',
  waiting: 'waiting',
  approved: 'approved',
  'denied handed_back NEEDS_HUMAN': 'denied',
});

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
