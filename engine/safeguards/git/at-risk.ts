// Whether a git command that discards has anything to discard. Where that cannot be told, it is taken to have.
import type { Unsaved } from '../../effects/disk.ts';
import { absolute, isWithin, nameOf, tidy } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import { isDisposable } from '../files/disposable.ts';
import { surveyOf } from '../files/survey.ts';
import { branchOf, type GitCall } from './calls.ts';
import { commitOf } from './repository.ts';

/** Git's own wildcards and magic, or a part that is only known when the call runs. */
const MAY_MATCH_ANYTHING = /^:|[*?[\\\0]/;

/** Whether a file in one of these states may lie under the pathspecs. With none, the whole work tree counts. */
export function mayHoldWork(states: Unsaved['state'][], pathspecs: string[], git: GitCall): boolean {
  if (!git.isDiskCurrent) return true;
  const { disk } = git.context.machine;
  const survey = surveyOf(git.context);
  const folder = survey.locate(git.folder).path;
  const top = findUpwards(['.git'], folder, disk)?.folder;
  const unsaved = top && survey.unsavedIn(top);
  if (!top || !unsaved) return true;
  const isAll = pathspecs.length === 0 || pathspecs.some((word) => MAY_MATCH_ANYTHING.test(word));
  const targets = isAll ? [top] : pathspecs.map((word) => tidy(absolute(disk.spell(word), folder)));
  if (targets.some((target) => !isWithin(target, top))) return true;
  // Git is not asked about submodules.
  if (
    survey.locate(`${top}/.gitmodules`).kind &&
    targets.some((path) => survey.locate(path).kind === 'folder')
  )
    return true;
  const comparisons = unsaved.size * targets.length;
  return (
    !survey.affords(comparisons) ||
    unsaved
      .entries()
      .some(
        ([path, state]) =>
          states.includes(state) &&
          (state === 'changed' || !isDisposable(nameOf(path))) &&
          targets.some((target) => isWithin(path, target) || isWithin(target, path)),
      )
  );
}

/** Whether the branch may have commits of its own. It has none if it stands where the current branch or `origin` does. */
export function mayHoldCommits(branch: string, git: GitCall): boolean {
  const at = (ref: string): string | undefined => commitOf(ref, git.folder, git.context.machine.disk);
  const tip = git.isDiskCurrent ? at(`heads/${branch}`) : undefined;
  const current = branchOf(git);
  const keepers = [
    `remotes/origin/${branch}`,
    ...(current && current !== branch ? [`heads/${current}`] : []),
  ];
  return !tip || keepers.every((ref) => at(ref) !== tip);
}
