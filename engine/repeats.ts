// What the founder should know when a draft or ship has been made before.
import type { Call } from './call.ts';
import { hashCall } from './hashes.ts';
import { ago } from './text/ago.ts';

/** A run of the same tool with the same input. */
export interface EarlierRun {
  /** How long ago it was claimed. */
  age: number;
  /** Absent on an older receipt, which does not say in which folder it ran. */
  callHash?: string;
  outcome: 'ran' | 'failed' | 'unconfirmed';
}

interface Repeat {
  /** `unconfirmed` needs its own card, `warning` must be read before an approval, and `remark` is only shown. */
  kind: 'unconfirmed' | 'warning' | 'remark';
  text: string;
}

const ACTS_ON_FOLDER = new Set<Call['action']['kind']>(['read', 'write', 'search', 'keystrokes']);

/**
 * A command acts on whatever its folder holds at the time, so the same words seldom mean the same act: a second
 * `git push` sends other commits. The same goes for a file tool. An amount, though, is the same money twice.
 */
const isHostCommand = ({ action, input, runsInApp }: Call): boolean =>
  !runsInApp &&
  (ACTS_ON_FOLDER.has(action.kind) ||
    (action.kind !== 'remote' && typeof (input.command ?? input.code) === 'string'));

/** Takes the earlier runs oldest first. */
export function repeatOf(call: Call, hasAmount: boolean, earlier: EarlierRun[]): Repeat | undefined {
  const isCommand = !hasAmount && isHostCommand(call);
  const same = earlier.filter(
    ({ callHash }) =>
      !isCommand || callHash === undefined || callHash === hashCall(call.inputHash, call.folder),
  );
  const unconfirmed = same.find(({ outcome }) => outcome === 'unconfirmed');
  if (unconfirmed) {
    const text = `The same call was sent ${ago(unconfirmed.age)} with no clear answer, so it may have run. Approving may do it twice.`;
    return { kind: 'unconfirmed', text };
  }
  const last = same.findLast(({ outcome }) => outcome === 'ran') ?? same.at(-1);
  if (!last) return undefined;
  const when = ago(last.age);
  if (isCommand) return { kind: 'remark', text: `The same command ${last.outcome} ${when}.` };
  const text =
    last.outcome === 'failed'
      ? `The same call failed ${when}, and may have done part of its work.`
      : `This repeats a call that was already shipped ${when}.`;
  return { kind: 'warning', text };
}
