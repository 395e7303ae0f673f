// Deleting, moving or overwriting the files in which git keeps a project's history.
import { nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { isDisposableFile } from './disposable.ts';
import { removes, type PlacedTouch, type Touch } from './touch.ts';
import { shown, someOf, subjectFor, VERB_OF_ACT, verbFor, type Finding } from './wording.ts';

const HISTORY = /\/\.git(?:$|\/(?:\*|HEAD|index|packed-refs|objects|refs|logs|modules|worktrees)(?:\/|$))/;

export const isInGitFolder = (path: string): boolean => /\/\.git(?:\/|$)/.test(path);

function harmsHistory(touch: Touch): boolean {
  const { act, path, descent } = touch;
  if (!removes(touch) && act !== 'overwrite') return false;
  return (
    descent?.names?.includes('.git') ||
    (HISTORY.test(path) && !(descent?.names ?? [nameOf(path)]).every(isDisposableFile))
  );
}

export function lostHistory(all: PlacedTouch[], context: ReportContext): Finding[] {
  const touches = all.filter((touch) => touch.place === 'project' && harmsHistory(touch));
  const [first] = touches;
  if (!first) return [];
  const paths = touches.map(({ path }) => (isInGitFolder(path) ? path : `${path}/.git`));
  const what = someOf([...new Set(paths)].map((path) => shown(path, context)));
  const part = paths.some((path) => nameOf(path) === '.git') ? 'the' : 'part of the';
  const text = `${verbFor(VERB_OF_ACT[first.act] ?? 'change', first.isGuess)} ${what}, ${part} repository's history`;
  return [[{ kind: 'discards_work', text, subject: subjectFor(first.act, touches, context) }, touches]];
}
