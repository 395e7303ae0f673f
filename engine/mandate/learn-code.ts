// A job that works on code touches other source files each time, so it is given its source tree, and not those files.
import type { Observation } from './footprint.ts';
import type { PathUse } from './learn-paths.ts';
import type { NotedRule } from './mandate.ts';
import { folderOf, inFolder, isOutside, placeOf, type PathBase } from './path-rules.ts';
import { globMatcher, literalGlob, withAllSlots } from './patterns.ts';
import { partsToSpell, SOURCE_CODE, TEST_FOLDER } from './secret-paths.ts';
import { variesByRun } from './variation.ts';

export interface CodeWork {
  /** Its runs changed different source files that were there before. */
  edits: boolean;
  /** Its runs read, staged or changed different source files. */
  studies: boolean;
  allowances: NotedRule[];
}

type SourceUse = Pick<PathUse, 'run' | 'place'>;

/** A change to code is many small edits, so the largest one that was seen says little about the next. */
export const editingBudget = (mostSeen: number): number => Math.max(30, 3 * mostSeen);

const isSource = ({ place }: SourceUse): boolean =>
  SOURCE_CODE.test(place) && !isOutside(place) && partsToSpell(place, true).length === 0;

const varies = (uses: SourceUse[]): boolean =>
  variesByRun(uses.map(({ run, place }) => ({ run, text: withAllSlots(place) })));

const distinct = (uses: SourceUse[], part: (place: string) => string): string[] => [
  ...new Set(uses.map(({ place }) => part(place))),
];
const typeOf = (place: string): string => `*${place.slice(place.lastIndexOf('.'))}`;
const topOf = (place: string): string =>
  place.includes('/') ? literalGlob(place.split('/', 1)[0] ?? '') : '.';

/** The types that were edited, under each top folder that was, and under the folders of tests that the job used. */
function sourceGlobs(edited: SourceUse[], used: SourceUse[]): string[] {
  const atTop = edited.filter(({ place }) => topOf(place) === '.');
  const testFolders = distinct(used, topOf).filter((folder) => TEST_FOLDER.test(folder));
  const folders = [...distinct(edited, topOf).filter((folder) => folder !== '.'), ...testFolders];
  return [
    ...folders.flatMap((folder) => distinct(edited, typeOf).map((type) => `${folder}/**/${type}`)),
    // Build scripts and settings lie at the top too, so one file there does not open the rest.
    ...(varies(atTop) ? distinct(atTop, typeOf) : []),
  ];
}

/** The files that the job handed to `git add` or to a test runner. */
function namedIn({ run, footprint }: Observation, base: PathBase, slot: string): SourceUse[] {
  return footprint.commands
    .flatMap((command) =>
      command.by === 'arguments' && command.forms?.some((form) => form.endsWith(slot)) ? command.named : [],
    )
    .map(({ path, isFolder }) => ({ run, place: placeOf(path, base) + (isFolder ? '/' : '') }));
}

/** `scripts` are the files that the job ran. */
export function codeWorkIn(
  observations: Observation[],
  uses: PathUse[],
  scripts: string[],
  base: PathBase,
): CodeWork {
  const sources = uses.filter((use) => !use.tree && isSource(use));
  const written = sources.filter(({ family }) => family === 'write');
  const created = new Set(written.filter(({ access }) => access === 'create').map(({ place }) => place));
  const ownScripts = written.filter(({ place }) => scripts.includes(place));
  const isInput = ({ place }: SourceUse): boolean => !created.has(place) && !scripts.includes(place);
  const named = (slot: string) => observations.flatMap((observation) => namedIn(observation, base, slot));

  const edited = written.filter(isInput);
  const edits = varies(edited);
  const stages = varies(named('<paths>').filter(isSource));
  const read = sources.filter((use) => use.family === 'read' && isInput(use));
  // A run that read no source differs from one that did.
  const everyRun = observations.map(({ run }) => ({ run, place: '' }));
  const studies =
    edits || stages || (distinct(read, withAllSlots).length > 1 && varies([...read, ...everyRun]));

  // A glob must not make a script writable that the job only runs, or it could no longer run it.
  const fixedScripts = scripts.filter((script) => !ownScripts.some(({ place }) => place === script));
  const rules = (family: 'write' | 'create', globs: string[], note: string): NotedRule[] =>
    globs.filter((glob) => !fixedScripts.some(globMatcher(glob))).map((text) => ({ family, text, note }));
  const tree = edits
    ? sourceGlobs(
        written.filter(({ place }) => !scripts.includes(place)),
        [...sources, ...named('<tests>')],
      )
    : [];
  const scriptNames = varies(ownScripts)
    ? distinct(ownScripts, (place) => inFolder(literalGlob(folderOf(place)), typeOf(place)))
    : [];
  // A job that writes a script each run looks up the code that the script calls.
  const writesScripts = new Set(ownScripts.map(({ run }) => run)).size > 1;
  const libraries = writesScripts ? distinct(ownScripts, (place) => `**/${typeOf(place)}`) : [];
  const readable = edits || stages ? ['**'] : libraries;
  const allowances = [
    ...rules('write', tree, 'the source tree that the job edits'),
    ...rules('create', scriptNames, 'the script that the job writes under a new name each run'),
    ...readable.map((text): NotedRule => ({
      family: 'read',
      text,
      note: 'the code that the job works with',
    })),
  ];
  return { edits, studies, allowances };
}
