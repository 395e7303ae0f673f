// What the founder should know when a draft or ship has been made before.
import { ago } from '../../../engine/text/ago.ts';
import { hashCall, type Judged } from './judged.ts';
import { LEDGER_SPAN } from './ledger.ts';
import type { GateParts } from './parts.ts';

export interface Repeat {
  /** `doubt` needs its own card, `warning` must be read before an approval, and `remark` is only shown. */
  kind: 'doubt' | 'warning' | 'remark';
  text: string;
}

/**
 * A command acts on whatever its folder holds at the time, so the same words seldom mean the same act: a second
 * `git push` sends other commits. An amount, though, is the same money twice.
 */
function isHostCommand({ call: { tool, input }, tool: { run }, decision }: Judged): boolean {
  return !run && !tool.includes('.') && !decision.money && typeof (input.command ?? input.code) === 'string';
}

export function repeatOf({ clock, doubts, ledger }: GateParts, judged: Judged): Repeat | undefined {
  const { inputHash, folder } = judged;
  const now = clock.now();
  const isCommand = isHostCommand(judged);
  const ownHash = isCommand ? hashCall(inputHash, folder) : undefined;
  // An older receipt does not say which folder it ran in, so it may have been this one.
  const isSameCall = (callHash: string | undefined): boolean =>
    !isCommand || callHash === undefined || callHash === ownHash;

  const doubt = doubts.list(inputHash).find(({ call_hash }) => isSameCall(call_hash));
  if (doubt) {
    const sent = ago(now - (doubt.claimed_at ?? now));
    const text = `The same call was sent ${sent} with no clear answer, so it may have run. Approving may do it twice.`;
    return { kind: 'doubt', text };
  }
  const shipments = ledger
    .shipments(inputHash, now - LEDGER_SPAN)
    .filter(({ callHash }) => isSameCall(callHash));
  const last = shipments.findLast(({ hasFailed }) => !hasFailed) ?? shipments.at(-1);
  if (!last) return undefined;
  const when = ago(now - last.at);
  if (isCommand)
    return { kind: 'remark', text: `The same command ${last.hasFailed ? 'failed' : 'ran'} ${when}.` };
  const text = last.hasFailed
    ? `The same call failed ${when}, and may have done part of its work.`
    : `This repeats a call that was already shipped ${when}.`;
  return { kind: 'warning', text };
}
