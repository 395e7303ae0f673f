// What a past call did, for the safeguards and effect rules of a replay.
import { isDeepStrictEqual as same } from 'node:util';
import type { Call } from '../../../engine/call.ts';
import type { Analysis } from '../../../engine/decide.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { judgesEffects } from '../../../engine/policy/safeguard-settings.ts';
import { isFileUse, type EffectReport, type PlainEffect } from '../../../engine/safeguards/plain-effect.ts';
import { reportIn, type Receipt } from '../../protocol/receipt.ts';
import { analyseCall } from '../calls/analysis.ts';
import type { Machines } from '../machines.ts';

export interface PastEffects {
  /** Under the policy in force, and under the next. */
  analyses: [Analysis, Analysis];
  /** Judging them takes the disk as it is now, and not as it was. */
  isFromToday?: boolean;
  /** The receipt does not say where the call was made. */
  isFolderGuessed?: boolean;
  /** Judging it may well look at other files than those that the call met. */
  isUncertain?: boolean;
  /** The receipt keeps too little to say all that the call did. */
  isPartial?: boolean;
}

const UNKNOWN_PROJECT = '(some project)';

/** The inputs that effects are read from. */
const SOURCES = ['command', 'code', 'data', 'patch', 'path', 'url'];
/** How an outline ends a text that it cut, or stands in for one that it left out. */
const CUT_TEXT = /…$|^\[(?:[\d,]+ characters?|queued)\]$/;

function isCut({ input, action }: Call, receipt: Receipt): boolean {
  // Any input of a tool that no host describes may hold a path, an address or a statement.
  const keys = action.kind === 'unknown' || action.kind === 'remote' ? Object.keys(input) : SOURCES;
  const isCutText = (key: string): boolean => typeof input[key] === 'string' && CUT_TEXT.test(input[key]);
  return !receipt.input || '…' in input || keys.some(isCutText);
}

const mayChangeFiles = (effect: PlainEffect): boolean =>
  effect.does === 'run'
    ? effect.program === 'git'
    : effect.does === 'change' || effect.does === 'delete' || effect.does === 'create';

const namesPaths = (policy: Policy): boolean =>
  [policy, ...policy.roles.values()].some(({ effectRules }) => effectRules.some(({ path }) => path));

/** A receipt names a folder that a call went through, but not the files in it, which a rule's `path` is matched against. */
function needsFolders(
  { effects }: EffectReport,
  policies: Policy[],
): Pick<PastEffects, 'isFromToday' | 'isUncertain'> {
  const folders = policies.some(namesPaths) ? effects.filter((each) => isFileUse(each) && each.descent) : [];
  return { isFromToday: folders.length > 0, isUncertain: folders.some(mayChangeFiles) };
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
  const asStored: PastEffects = {
    analyses: [stored, stored],
    ...(stored.report && needsFolders(stored.report, [current, next])),
  };
  const hasSameTables = same(current.file.programs ?? {}, next.file.programs ?? {});
  if (hasAll && hasSameTables) return asStored;
  const isPartial = isCut(call, receipt);
  if (!receipt.input || (isPartial && stored.report)) return { ...asStored, isPartial };

  // Receipts of the first release name no folder. Most calls are made in a project, so an empty one stands in.
  const isFolderGuessed = !stored.report && !receipt.cwd;
  const folders = isFolderGuessed ? [`${machine.disk.home}/${UNKNOWN_PROJECT}`] : undefined;
  const before = analyseCall(call, machine, current, folders);
  const after = hasSameTables ? before : analyseCall(call, machine, next, folders);
  if (hasAll && same(before.report, after.report)) return asStored;
  const isFromToday = before.effects.runs.length + before.effects.files.length > 0;
  const isUncertain = (isFolderGuessed && isFromToday) || before.report.effects.some(mayChangeFiles);
  return { analyses: [before, after], isFromToday, isFolderGuessed, isUncertain, isPartial };
}
