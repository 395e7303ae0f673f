// Existing files that are lost or changed outside the project, and the loss of the project as a whole.
import { posix } from 'node:path';
import { UNKNOWN } from '../../effects/effects.ts';
import { absolute, childOf, isWithin, nameOf, tidy } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { UNKNOWN_PART } from '../plain-effect.ts';
import { isDisposable, isLitter } from './disposable.ts';
import { lossSentence } from './loss-sentence.ts';
import { isDevice } from './machine-paths.ts';
import { scratchKind } from './place.ts';
import type { Survey } from './survey.ts';
import { changes, removes, type PlacedTouch, type Touch } from './touch.ts';
import { makesNewName, mayBeAnywhere } from './unknown-paths.ts';
import { subjectFor, type Finding } from './wording.ts';

/** The project, or a folder such as /tmp: whatever is in it may go, but not all of it. */
function mustSurvive(folder: string, { project, machine }: ReportContext): boolean {
  return folder === project || scratchKind(folder, machine) === 'whole';
}

function isFromBareWildcard({ run, spelled }: Touch): boolean {
  const everything = childOf(posix.dirname(spelled), '*');
  return (
    spelled === everything ||
    (run?.wildcards.some((pattern) => tidy(absolute(pattern, run.folder)) === everything) ?? false)
  );
}

/** The touches that between them empty such a folder, by `*` or by naming all that is visible in it. */
function emptyingTouches(touches: Touch[], context: ReportContext, survey: Survey): Set<Touch> {
  const deletions = touches.filter(({ act, descent }) => act === 'delete' && !descent?.names);
  const emptying = [...Map.groupBy(deletions, ({ path }) => posix.dirname(path))].filter(
    ([folder, inside]) => {
      if (!mustSurvive(folder, context)) return false;
      if ([inside[0], inside.at(-1)].some((touch) => touch && isFromBareWildcard(touch))) return true;
      const gone = new Set(inside.map(({ path }) => nameOf(path)));
      const visible =
        gone.size > 1 ? (survey.list(folder) ?? []).filter(({ name }) => !name.startsWith('.')) : [];
      return visible.length > 1 && visible.every(({ name }) => gone.has(name));
    },
  );
  return new Set(emptying.flatMap(([, inside]) => inside));
}

/** Gives the test for a path that this call makes, or hands to a program that may make it. */
function madeBy(touches: Touch[]): (path: string) => boolean {
  const makers = touches.filter(
    (touch) => !touch.kind && (touch.act === 'name' || touch.act === 'create' || touch.act === 'mkdir'),
  );
  const made = new Set(makers.map(({ path }) => path));
  const isMade = (path: string): boolean =>
    path.length > 1 && (made.has(path) || isMade(posix.dirname(path)));
  return isMade;
}

/** What is not there may be by the time that the call runs. But `rm -f ~/stale.txt` only makes sure that it is gone. */
function expectsSomething({ act, path, descent }: Touch, home: string): boolean {
  const isBroad = descent !== undefined || path.includes('*');
  return act === 'delete' && !isDisposable(nameOf(path)) && (isBroad || posix.dirname(path) !== home);
}

function losesSomething(touch: PlacedTouch, context: ReportContext, survey: Survey): boolean {
  const { act, path, kind, descent, place, isGuess, run } = touch;
  const { home } = context.machine.disk;
  if (mayBeAnywhere(touch)) {
    // A wildcard in an unknown folder is itself unknown.
    const mayBeStar = nameOf(path) === UNKNOWN_PART && (path.includes('/') || run?.folder === UNKNOWN);
    const isListed =
      run?.startedBy?.program === 'xargs' || run?.wordsFrom.some(({ program }) => !makesNewName(program));
    // One file in a variable, such as a lock, is taken to be the project's, if there is a project.
    const isBroad = descent !== undefined || mayBeStar || isListed || !context.project;
    return act === 'delete' && isBroad && !isDisposable(nameOf(path));
  }
  // What git itself may discard is judged by its command.
  if (run?.program === 'git' && isGuess) return false;
  if (place !== 'outside') {
    const isAll = removes(touch) && !descent?.names && (place === 'scratch' || !isGuess);
    return isAll && mustSurvive(path, context);
  }
  // The files that a file manager or Python leaves about are nobody's loss.
  if (act === 'delete' && (descent?.names ?? [nameOf(path)]).every(isLitter)) return false;
  if (act === 'permit') return descent !== undefined || isWithin(home, path);
  if (!removes(touch) && act !== 'edit' && act !== 'overwrite') return false;
  return kind === 'folder'
    ? survey.list(path)?.length !== 0
    : kind !== undefined || expectsSomething(touch, home);
}

function deviceFinding(touch: Touch): Finding {
  const text = `${removes(touch) ? 'Removes' : 'Writes straight to'} the device ${touch.path}`;
  return [{ kind: 'destroys', text, subject: `${touch.act} ${touch.path}` }, [touch]];
}

export function destroyed(touches: PlacedTouch[], context: ReportContext, survey: Survey): Finding[] {
  const changed = touches.filter(changes);
  if (changed.length === 0) return [];
  const { devices = [], files = [] } = Object.groupBy(changed, ({ path, act }) =>
    isDevice(path) && act !== 'permit' ? 'devices' : 'files',
  );
  const emptying = emptyingTouches(files, context, survey);
  const isMade = madeBy(touches);
  const lost = files.filter(
    (touch) =>
      emptying.has(touch) ||
      (losesSomething(touch, context, survey) && (touch.kind || mayBeAnywhere(touch) || !isMade(touch.path))),
  );
  const alike = Map.groupBy(lost, (touch) =>
    [touch.act, mayBeAnywhere(touch), touch.isGuess === true].join(),
  );
  const findings = [...alike.values()].map((group): Finding => {
    const subject = subjectFor(group[0]?.act ?? '', group, context);
    return [{ kind: 'destroys', text: lossSentence(group, context, survey), subject }, group];
  });
  return [...devices.map(deviceFinding), ...findings];
}
