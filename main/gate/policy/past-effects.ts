// What a past call did, for the safeguards and effect rules of a replay.
import { isDeepStrictEqual as same } from 'node:util';
import type { Call } from '../../../engine/call.ts';
import type { Analysis } from '../../../engine/decide.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { judgesEffects } from '../../../engine/policy/safeguard-settings.ts';
import { reportIn, type Receipt } from '../../protocol/receipt.ts';
import { analyseCall } from '../calls/analysis.ts';
import type { Machines } from '../machines.ts';

export interface PastEffects {
  /** Under the policy in force, and under the next. */
  analyses: [Analysis, Analysis];
  /** They were worked out on the disk as it is now, and not as it was. */
  isFromToday?: boolean;
  /** The receipt keeps too little to say all that the call did. */
  isPartial?: boolean;
}

/** The inputs that effects are read from. */
const SOURCES = ['command', 'code', 'data', 'patch', 'path', 'url'];
/** How an outline ends a text that it cut, or stands in for one that it left out. */
const CUT_TEXT = /…$|^\[(?:[\d,]+ characters?|queued)\]$/;

function isCut({ input }: Call, receipt: Receipt): boolean {
  const isCutText = (key: string): boolean => typeof input[key] === 'string' && CUT_TEXT.test(input[key]);
  return !receipt.input || '…' in input || SOURCES.some(isCutText);
}

/** The receipt's own effects are used where they will do, since they were worked out on the disk of that time. */
export function pastEffects(
  { call, receipt }: { call: Call; receipt: Receipt },
  [current, next]: [Policy, Policy],
  machines: Machines,
): PastEffects {
  if (!judgesEffects(current) && !judgesEffects(next)) return { analyses: [{}, {}] };
  const machine = machines.of({ profile: call.profile, remote: call.isOnOtherMachine });
  const stored = { report: reportIn(receipt), disk: machine.disk };
  const hasAll = stored.report !== undefined && !receipt.effects_cut;
  const hasSameTables = same(current.file.programs ?? {}, next.file.programs ?? {});
  if (hasAll && hasSameTables) return { analyses: [stored, stored] };
  const isPartial = isCut(call, receipt);
  if (!receipt.input || (isPartial && stored.report)) return { analyses: [stored, stored], isPartial };

  const before = analyseCall(call, machine, current);
  const after = hasSameTables ? before : analyseCall(call, machine, next);
  if (hasAll && same(before.report, after.report)) return { analyses: [stored, stored] };
  const isFromToday = before.effects.runs.length + before.effects.files.length > 0;
  return { analyses: [before, after], isFromToday, isPartial };
}
