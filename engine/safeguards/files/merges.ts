// A folder that is copied onto another replaces only the files that have the same names.
import { childOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import type { Survey } from './survey.ts';
import type { PlacedTouch, Touch } from './touch.ts';

const MOST_FILES = 200;

/** The files that the copy writes, where its source is small and can be listed. Otherwise it only may overwrite. */
function writesOf(
  merge: PlacedTouch,
  source: Touch | undefined,
  context: ReportContext,
  survey: Survey,
): PlacedTouch[] {
  const found = source?.kind === 'folder' ? survey.filesUnder(source.path, { most: MOST_FILES }) : undefined;
  if (!source || !found?.isComplete) return [{ ...merge, isGuess: true }];
  return found.files.map((file) => {
    const spelled = childOf(merge.path, file.slice(source.path.length + 1));
    const { path, kind } = context.machine.disk.locate(spelled);
    return { ...merge, act: kind ? 'overwrite' : 'create', path, spelled, kind, descent: undefined };
  });
}

export function withMergesSpelledOut(
  touches: PlacedTouch[],
  context: ReportContext,
  survey: Survey,
): PlacedTouch[] {
  return touches.flatMap((touch, index) => {
    const { act, kind, place, path } = touch;
    if (act !== 'overwrite' || kind !== 'folder' || place !== 'outside') return [touch];
    const source = touches
      .slice(Math.max(0, index - 2), index)
      .find((each) => each.act === 'read' && each.to === path);
    return writesOf(touch, source, context, survey);
  });
}
