// Decides the calls that a confined command makes with a program's sign-in.
import type { Denial } from '../../../engine/call.ts';
import type { ConfinedCall } from '../../../engine/confinement/confinement.ts';
import { Approvals, innerCommand, type InnerCall } from '../../../engine/confinement/inner-calls.ts';
import { hashInput } from '../../../engine/hashes.ts';
import type { Allow, Ask, Verdict } from '../../../engine/verdict.ts';
import type { InnerCalls } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { maskedInput, receiptFields, type DecidedCall } from './call-receipt.ts';
import type { Decider } from './decider.ts';
import type { ResolvedCall } from './resolver.ts';

export interface InnerCallUses {
  decider: Pick<Decider, 'decideInner'>;
  receipts: Pick<Receipts, 'open'>;
}

/** A script can be refused without end, and the receipts of ships are never removed. */
const MOST_DENIALS_KEPT = 20;

function unapproved({ ruling }: Verdict, { exposesSignIn }: InnerCall): Denial {
  const [concern] = ruling.concerns ?? [];
  const fallback = exposesSignIn ? 'It could show or move the sign-in' : 'It needs the founder';
  return {
    code: 'needs_human',
    reason: `${concern?.text ?? fallback}, and this command has no approval left for that.`,
  };
}

/** `stop` says why the confined command itself may no longer run. */
export function innerCallsOf(
  parent: DecidedCall<Ask | Allow> & { confined: ConfinedCall },
  stop: () => Denial | undefined,
  { decider, receipts }: InnerCallUses,
): InnerCalls {
  const { call, confined, folders } = parent;
  const approvals = new Approvals(confined, parent.verdict);
  const count = { calls: 0, denials: 0 };
  let isHeld: boolean | undefined;

  /** The founder approved its drift on a card, or it is inside the mandate with no credit for the sandbox. */
  const isParentChecked = (): boolean =>
    (isHeld ??=
      parent.verdict.mandate?.objection !== undefined ||
      decider.decideInner(parent, folders).verdict.mandate?.objection === undefined);

  function resolve(inner: InnerCall): ResolvedCall {
    const { startsIn } = confined.effects;
    const command = innerCommand(inner, startsIn.length === 1 ? startsIn[0] : undefined);
    const workdir = call.action.kind === 'shell' ? call.action.workdir : undefined;
    const input = { command };
    const own = { id: `${call.id}/${++count.calls}`, input, inputHash: hashInput(call.tool, input) };
    return { ...parent, call: { ...call, ...own, action: { kind: 'shell', command, workdir } } };
  }

  function record(decided: DecidedCall, denial: Denial | undefined): void {
    if (denial && ++count.denials > MOST_DENIALS_KEPT) return;
    const { ruling } = decided.verdict;
    const reason = `A confined command ran this with the program's sign-in. ${ruling.reason}`;
    const verdict: Verdict = denial
      ? { kind: 'deny', ...denial, ruling }
      : { kind: 'allow', reason, ruling, charges: {} };
    const whole = { ...decided, verdict };
    // No host reports on this call, and the receipt of the command that made it has the outcome.
    receipts.open({ ...receiptFields(whole, maskedInput(whole)), ...(!denial && { outcome: 'ok' }) });
  }

  function decide(inner: InnerCall): ReturnType<InnerCalls['decide']> {
    const resolved = resolve(inner);
    const isSeen = approvals.runsLike(inner).length > 0;
    let decided = decider.decideInner(resolved, folders);
    // A rule for exactly the whole command, or for a slot in it, need not fit the same run by itself.
    if (decided.verdict.mandate?.objection && isSeen && isParentChecked())
      decided = decider.decideInner(resolved, folders, false);
    const { verdict, report = confined.report } = decided;
    const isDenied = verdict.kind === 'deny' && verdict.code !== 'needs_human';
    const useShare = approvals.shareFor(inner, verdict, report);
    const denial = stop() ?? (isDenied ? verdict : useShare ? undefined : unapproved(verdict, inner));
    return {
      denial: denial && { code: denial.code, reason: denial.reason },
      report,
      isSeen,
      commit() {
        if (!denial) useShare?.();
        if (denial || !isSeen) record(decided, denial && { code: denial.code, reason: denial.reason });
      },
    };
  }

  return { decide, isParentChecked };
}
