// The parts that sentences about files are made of.
import { posix } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import { sha256 } from '../../hashes.ts';
import type { ReportContext } from '../context.ts';
import type { Hazard } from '../plain-effect.ts';
import { openingVerb, shownPath } from '../sentences.ts';
import type { Act, Touch } from './touch.ts';

/** A hazard, with every touch that has a part in it. A rule must allow each of them to lift it. */
export type Finding = [hazard: Hazard, touches: Touch[]];

const MOST_NAMED = 3;
const THOUSANDS = new Intl.NumberFormat('en');

export const shown = (path: string, { machine: { disk }, project }: ReportContext): string =>
  shownPath(path, { home: disk.home, project });

export const fileCount = (count: number): string =>
  `${THOUSANDS.format(count)} file${count === 1 ? '' : 's'}`;

/** "Deletes", or "May delete". */
export function verbFor(verb: string, isGuess: boolean | undefined): string {
  return isGuess ? `May ${verb}` : openingVerb(verb);
}

export const VERB_OF_ACT: Partial<Record<Act, string>> = {
  create: 'create',
  mkdir: 'create',
  append: 'add to',
  edit: 'edit',
  overwrite: 'overwrite',
  permit: 'change the permissions of',
  delete: 'delete',
  move: 'move',
};

/** The deepest folder that holds every one of the paths. */
export function commonFolder(paths: string[]): string {
  let folder = posix.dirname(paths[0] ?? '/');
  for (const path of paths)
    while (folder.length > 1 && !isWithin(path, folder)) folder = posix.dirname(folder);
  return folder;
}

/** "a", "a and b", or "a and 4 more". */
export function someOf([first = '', ...rest]: string[]): string {
  if (rest.length === 0) return first;
  return `${first} and ${rest.length === 1 ? rest[0] : `${THOUSANDS.format(rest.length)} more`}`;
}

/** Many paths are told apart by a hash, so that allowing one set of them allows no other. */
export function subjectFor(verb: string, touches: Touch[], context: ReportContext): string {
  const names = touches.map(({ path, descent, isGuess }) => {
    const selected = descent?.names?.join('|') ?? (descent && isGuess ? '…' : undefined);
    return shown(path, context) + (selected === undefined ? '' : `/**/${selected}`);
  });
  const distinct = [...new Set(names)].sort();
  if (distinct.length <= MOST_NAMED) return `${verb} ${distinct.join(', ')}`;
  const folder = shown(commonFolder(touches.map(({ path }) => path)), context);
  const mark = distinct.some((name) => name.includes('…')) ? '…' : sha256(distinct.join('\n')).slice(0, 12);
  return `${verb} files in ${folder} (${mark})`;
}
