// What engine/decide.ts answers.
import type { Denial } from './call.ts';
import type { ConfinedBy } from './confinement/confinement.ts';
import type { MandateFinding } from './mandate/judge.ts';
import type { Money } from './policy/amount.ts';
import { unclassified, type Limit, type Ruling } from './policy/ruling.ts';

/** What is reserved when the verdict is committed, and given back if the call does not run after all. */
interface Charges {
  /** Counts toward the role's daily limit. */
  readonly money?: Money;
  /** The standing grant that loses one use, and `money` from its cap. */
  readonly grantId?: string;
  /** The mandate that names the call's ships. Their count is in the charge of its finding. */
  readonly namedBy?: string;
}

interface VerdictBase {
  /** The agent reads this, and the receipt keeps it. */
  readonly reason: string;
  /** What the role policy alone says, with the call's verb, rule and amount. */
  readonly ruling: Ruling;
  /** The drift that the job's mandate found, and what it would charge to its budget. Absent if it was not asked. */
  readonly mandate?: MandateFinding;
  /** Set when the command may run only in the sandbox. */
  readonly confinedBy?: ConfinedBy;
  /** Confinement is asked for, and approving the command lets it run outside the sandbox. */
  readonly leavesSandbox?: true;
}

export interface Deny extends VerdictBase, Readonly<Denial> {
  readonly kind: 'deny';
}

export interface Ask extends VerdictBase {
  readonly kind: 'ask';
  /** The agent waits for a new `card`, or for the one that an identical call raised, or leaves the call in the `queue`. */
  readonly through: 'card' | 'shared-card' | 'queue';
  /** Only a click on this call's card will do: no standing grant covers it. */
  readonly needsOwnCard: boolean;
  /** The limit to which an approval makes one exception. */
  readonly exception?: Limit;
  /** What the founder must read before approving. */
  readonly warnings: readonly string[];
  /** When the same command last ran, in words. */
  readonly lastRun?: string;
  readonly charges: Charges;
}

export interface Allow extends VerdictBase {
  readonly kind: 'allow';
  readonly charges: Charges;
}

export type Verdict = Deny | Ask | Allow;

/** The verdict on a call that could not be put to `decide`. */
export function denyOutright(tool: string, { code, reason }: Denial): Deny {
  return { kind: 'deny', code, reason, ruling: unclassified(tool, { kind: 'deny', code, reason }) };
}

/** How much of the founder's say a call needs: none, a named ship, a grant or a card, its own card, or an exception to a limit. */
function approvalNeeded(verdict: Ask | Allow): number {
  const { grantId, namedBy } = verdict.charges;
  if (verdict.kind === 'allow') return grantId === undefined ? Number(namedBy !== undefined) : 2;
  if (verdict.exception) return 4;
  return verdict.needsOwnCard ? 3 : 2;
}

/** What the founder was asked about, without what may drift harmlessly, such as a count of files. */
const mattersOf = ({ ruling }: Ask | Allow): string[] =>
  (ruling.concerns ?? []).map(({ hazard, text }) => hazard?.subject ?? text);

/** Whether the approval that `earlier` had, or waits for, is enough for `later`. */
export function isCoveredBy(later: Ask | Allow, earlier: Ask | Allow): boolean {
  const amountOf = ({ charges }: Ask | Allow): string | undefined => charges.money?.amount.toFixed();
  // A script or an alias can be rewritten while its card waits, and the card would then tell of something else.
  const shown = new Set(mattersOf(earlier));
  return (
    approvalNeeded(later) <= approvalNeeded(earlier) &&
    amountOf(later) === amountOf(earlier) &&
    later.confinedBy === earlier.confinedBy &&
    mattersOf(later).every((matter) => shown.has(matter))
  );
}

/** Whether the call may run only on a claim: a ship, money, or anything that the founder has a say in. */
export function needsClaim(verdict: Ask | Allow): boolean {
  const { verb, money, unreadable } = verdict.ruling;
  return verb === 'ship' || money !== undefined || unreadable !== undefined || approvalNeeded(verdict) > 0;
}
