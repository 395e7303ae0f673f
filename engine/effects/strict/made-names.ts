// A loop over a wildcard takes its turns from the disk, which does not show the names that the call itself makes.
import type { FileEffect } from '../effects.ts';
import { childOf, isWithin } from '../paths.ts';
import type { Recorder } from '../recorder.ts';
import { nameMatcher } from '../wildcards.ts';

export interface Wildcard {
  pattern: string;
  folder: string;
}

const firstPart = (path: string): string => path.split('/', 1)[0] ?? '';
const makesNames = ({ access, descent }: FileEffect): boolean =>
  access === 'create' || access === 'mkdir' || (access === 'overwrite' && descent !== undefined);

/** Whether the call may make a name that the wildcard matches. */
export function mayMakeMatch({ pattern, folder }: Wildcard, recorder: Recorder): boolean {
  const { files } = recorder.effects;
  recorder.step(files.length >> 4);
  const start = pattern.slice(0, pattern.lastIndexOf('/', pattern.search(/[*?[]/)) + 1);
  const fixed = recorder.locate(start || '.', folder).path;
  const matches = nameMatcher(firstPart(pattern.slice(start.length)));
  return files
    .filter(makesNames)
    .some(({ path, descent }) =>
      isWithin(fixed, path)
        ? descent !== undefined
        : isWithin(path, fixed) && matches(firstPart(path.slice(childOf(fixed, '').length))),
    );
}
