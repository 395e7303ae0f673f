// Existing files that are lost or changed outside the project, and the loss of the project as a whole.
import { posix } from 'node:path';
import { childOf, isWithin, nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { UNKNOWN_PART } from '../plain-effect.ts';
import { isDisposable } from './disposable.ts';
import { isDevice } from './machine-paths.ts';
import { scratchKind } from './place.ts';
import { MOST_COUNTED, type Survey } from './survey.ts';
import { changes, removes, type PlacedTouch, type Touch } from './touch.ts';
import {
  commonFolder,
  fileCount,
  shown,
  someOf,
  subjectFor,
  VERB_OF_ACT,
  verbFor,
  type Finding,
} from './wording.ts';

const isNowhereKnown = ({ path }: Touch): boolean => path.startsWith(UNKNOWN_PART);

/** The project, or a folder such as /tmp: whatever is in it may go, but not all of it. */
function mustSurvive(folder: string, { project, machine }: ReportContext): boolean {
  return folder === project || scratchKind(folder, machine) === 'whole';
}

/** The touches that between them remove all that is visible in such a folder, as `rm -rf *` does. */
function sweepsOf(touches: PlacedTouch[], context: ReportContext, survey: Survey): Set<Touch> {
  const deletions = touches.filter(({ act, descent }) => act === 'delete' && !descent?.names);
  const sweeps = [...Map.groupBy(deletions, ({ path }) => posix.dirname(path))].filter(([folder, inside]) => {
    // With no disk to expand it against, the wildcard is still in the path.
    const isWildcard = inside.some(({ path }) => nameOf(path) === '*');
    if ((inside.length < 2 && !isWildcard) || !mustSurvive(folder, context)) return false;
    const gone = new Set(inside.map(({ path }) => path));
    const visible = survey.list(folder)?.filter(({ name }) => !name.startsWith('.')) ?? [];
    return isWildcard || (visible.length > 1 && visible.every(({ name }) => gone.has(childOf(folder, name))));
  });
  return new Set(sweeps.flatMap(([, inside]) => inside));
}

/** Whether the path is one that this call makes, or hands to a program that may make it. */
function madeBy(touches: Touch[]): (path: string) => boolean {
  const made = new Set(
    touches
      .filter((touch) => !touch.kind && !removes(touch) && touch.act !== 'permit')
      .map(({ path }) => path),
  );
  const isMade = (path: string): boolean =>
    path.length > 1 && (made.has(path) || isMade(posix.dirname(path)));
  return isMade;
}

function losesSomething(touch: PlacedTouch, context: ReportContext, survey: Survey): boolean {
  const { act, path, kind, descent, place, isGuess } = touch;
  if (isNowhereKnown(touch)) {
    const isBroad =
      descent !== undefined || nameOf(path) === '*' || touch.run?.startedBy?.program === 'xargs';
    return act === 'delete' && isBroad && !isDisposable(nameOf(path));
  }
  if (place !== 'outside') {
    const isAll = removes(touch) && !descent?.names && (place === 'scratch' || !isGuess);
    return isAll && mustSurvive(path, context) && touch.run?.program !== 'rmdir';
  }
  if (act === 'permit') return descent !== undefined || isWithin(context.machine.disk.home, path);
  if (!removes(touch) && act !== 'edit' && act !== 'overwrite') return false;
  if (kind === 'folder') return touch.run?.program !== 'rmdir' && survey.list(path)?.length !== 0;
  // A folder that is not there may be by the time that the call runs, and nobody deletes one for nothing.
  return (
    kind !== undefined || (act === 'delete' && !isDisposable(nameOf(path)) && isDeliberate(touch, context))
  );
}

/** Unlike `rm -f ~/stale.txt`, which only makes sure. */
function isDeliberate({ path, descent }: Touch, { machine: { disk } }: ReportContext): boolean {
  return descent !== undefined || path.includes('*') || posix.dirname(path) !== disk.home;
}

function countOf(touches: Touch[], survey: Survey): { count: number; isComplete: boolean } {
  const files = new Set<string>();
  let isComplete = true;
  for (const { path, kind, descent } of touches) {
    if (kind === 'file') files.add(path);
    else if (kind === 'unknown') isComplete = false;
    else if (kind) {
      const found = survey.filesUnder(path, { names: descent?.names, most: MOST_COUNTED - files.size });
      for (const file of found.files) files.add(file);
      isComplete &&= found.isComplete;
    }
  }
  return { count: files.size, isComplete };
}

/** "214 files in ~/Documents". */
function whatIsLost(touches: Touch[], context: ReportContext, survey: Survey): string {
  const paths = [...new Set(touches.map(({ path }) => path))];
  const names = paths.map((path) => shown(path, context));
  const isGuess = touches.some((touch) => touch.isGuess);
  const selected = touches[0]?.descent?.names;
  if (paths.length <= 2 && touches.every(({ kind }) => kind === 'file')) return someOf(names);
  if (touches.every(({ kind }) => !kind) && !selected && !isGuess)
    return `${someOf(names)}, if there by then`;
  const isOfFolders = paths.length <= 2 && touches.every(({ kind }) => kind !== 'file');
  const where = isOfFolders ? someOf(names) : shown(commonFolder(paths), context);
  const { count, isComplete } = countOf(touches, survey);
  const named = selected ? ` named ${someOf(selected)}` : '';
  if (count === 0 || (isGuess && (!isComplete || touches[0]?.act === 'overwrite')))
    return `${isGuess ? '' : 'any '}files${named} in ${where}`;
  const bound = isGuess ? 'up to ' : isComplete ? '' : count >= MOST_COUNTED ? 'more than ' : 'at least ';
  return `${bound}${fileCount(count)}${named} in ${where}`;
}

function sentence(touches: Touch[], context: ReportContext, survey: Survey): string {
  const [first] = touches;
  const verb = VERB_OF_ACT[first?.act ?? 'delete'] ?? 'change';
  if (!first || isNowhereKnown(first)) return `May ${verb} any files: the path is only known when it runs`;
  if (touches.length === 1 && first.path === context.project)
    return `${verbFor(verb, false)} the whole project, ${shown(first.path, context)}`;
  const isGuess = touches.some((touch) => touch.isGuess || touch.kind === 'unknown');
  const isOneMove = touches.length === 1 && first.act === 'move' && first.to && !first.descent?.names;
  if (isOneMove)
    return `${verbFor(verb, isGuess)} ${shown(first.path, context)} to ${shown(first.to ?? '', context)}`;
  if (
    touches.length === 1 &&
    (first.kind === 'unknown' || !(first.descent ?? removes(first))) &&
    first.act !== 'overwrite'
  )
    return `${verbFor(verb, isGuess)} ${shown(first.path, context)}`;
  return `${verbFor(verb, isGuess)} ${whatIsLost(touches, context, survey)}`;
}

export function destroyed(touches: PlacedTouch[], context: ReportContext, survey: Survey): Finding[] {
  const changed = touches.filter(changes);
  if (changed.length === 0) return [];
  const sweeps = sweepsOf(changed, context, survey);
  const isMade = madeBy(touches);
  const { devices = [], files = [] } = Object.groupBy(changed, ({ path }) =>
    isDevice(path) ? 'devices' : 'files',
  );
  const lost = files.filter(
    (touch) =>
      sweeps.has(touch) || (losesSomething(touch, context, survey) && (touch.kind || !isMade(touch.path))),
  );
  const groups = Map.groupBy(
    lost,
    (touch) => `${touch.act} ${isNowhereKnown(touch)} ${touch.isGuess === true}`,
  );
  return [
    ...devices
      .filter(({ act }) => act !== 'permit')
      .map((touch): Finding => [
        {
          kind: 'destroys',
          text: `Writes straight to the device ${touch.path}`,
          subject: `overwrite ${touch.path}`,
        },
        [touch],
      ]),
    ...[...groups.values()].map((group): Finding => [
      {
        kind: 'destroys',
        text: sentence(group, context, survey),
        subject: subjectFor(group[0]?.act ?? '', group, context),
      },
      group,
    ]),
  ];
}
