// Says what is lost, with a count that is true: "Deletes 214 files in ~/Documents".
import type { ReportContext } from '../context.ts';
import { MOST_COUNTED, type Survey } from './survey.ts';
import type { Touch } from './touch.ts';
import { mayBeAnywhere } from './unknown-paths.ts';
import { commonFolder, fileCount, shown, someOf, VERB_OF_ACT, verbFor } from './wording.ts';

/** Undefined where a number would say nothing. */
function amountOf(touches: Touch[], isGuess: boolean, survey: Survey): string | undefined {
  const files = new Set<string>();
  let isComplete = true;
  for (const { path, kind, descent } of touches) {
    if (files.size > MOST_COUNTED) break;
    const found =
      kind === 'folder'
        ? survey.filesUnder(path, { names: descent?.names, most: MOST_COUNTED + 1 })
        : undefined;
    for (const file of kind === 'file' ? [path] : (found?.files ?? [])) files.add(file);
    isComplete &&= found?.isComplete ?? kind !== 'unknown';
  }
  if (isGuess)
    return isComplete && files.size > 1 && files.size <= MOST_COUNTED
      ? `up to ${fileCount(files.size)}`
      : undefined;
  if (files.size > MOST_COUNTED) return `more than ${fileCount(MOST_COUNTED)}`;
  return files.size === 0 ? undefined : `${isComplete ? '' : 'at least '}${fileCount(files.size)}`;
}

function whatIsLost(touches: Touch[], isGuess: boolean, context: ReportContext, survey: Survey): string {
  const paths = [...new Set(touches.map(({ path }) => path))];
  const named = someOf(paths.map((path) => shown(path, context)));
  const selected = [...new Set(touches.flatMap(({ descent }) => descent?.names ?? []))];
  const kinds = new Set(touches.map(({ kind }) => kind));
  const isFew = paths.length <= 2;
  if (selected.length === 0 && kinds.size === 1) {
    if (kinds.has(undefined))
      return isGuess ? named : `${named}, if ${paths.length > 1 ? 'they exist' : 'it exists'}`;
    if (
      isFew &&
      touches.every(({ kind, descent, act }) => kind !== 'folder' || (!descent && act === 'permit'))
    )
      return named;
  }
  const where = isFew && !kinds.has('file') ? named : shown(commonFolder(paths), context);
  // An archive or a copy replaces only the files that it has itself, so a count of all would mislead.
  const amount = isGuess && touches[0]?.act === 'overwrite' ? undefined : amountOf(touches, isGuess, survey);
  const isAllSelected = touches.every(({ descent }) => descent?.names);
  return `${amount ?? (isGuess ? 'files' : 'any files')}${isAllSelected ? ` matching ${someOf(selected)}` : ''} in ${where}`;
}

/** The touches are all of one act. */
export function lossSentence(touches: Touch[], context: ReportContext, survey: Survey): string {
  const [first] = touches;
  if (!first || mayBeAnywhere(first)) return 'May delete any files: the path is only known when it runs';
  const isGuess = touches.some((touch) => touch.isGuess || touch.kind === 'unknown');
  const verb = verbFor(VERB_OF_ACT[first.act] ?? 'change', isGuess);
  if (touches.length === 1 && !first.descent?.names) {
    const path = shown(first.path, context);
    if (first.path === context.project) return `${verb} the whole project, ${path}`;
    if (first.act === 'move' && first.to) return `${verb} ${path} to ${shown(first.to, context)}`;
  }
  return `${verb} ${whatIsLost(touches, isGuess, context, survey)}`;
}
