// Chooses the path rules that stand for the files that a job was seen to use.
import { nameOf } from '../effects/paths.ts';
import type { FileFootprint } from './footprint.ts';
import type { PathFamily, RuleName } from './mandate.ts';
import { folderOf, inFolder, isOutside } from './path-rules.ts';
import { globMatcher, literalGlob, slotsFor } from './patterns.ts';
import { INERT_NAME, partsToSpell } from './secret-paths.ts';
import { neighboursOf } from './violation.ts';

export interface PathUse {
  family: PathFamily;
  access: FileFootprint['access'];
  place: string;
  tree: boolean;
  run: string;
}

/** If this many file names each occur in one run only, the job's names change from run to run, and it gets a glob. */
const ENOUGH_FOR_A_GLOB = 3;
const MOST_ALLOWANCES = 3;
const REPORT_NAME = /\.(?:md|txt|rst|html)$/i;

const spansRuns = (uses: PathUse[]): boolean => uses.some(({ run }) => run !== uses[0]?.run);
const isInSubfolder = (place: string): boolean => !isOutside(place) && place.includes('/');

/** `scripts` are files that the job runs, which no glob may make writable. */
export function pathLearner(uses: PathUse[], scripts: string[]): (use: PathUse) => RuleName[] {
  const slots = slotsFor(uses.map(({ place }) => literalGlob(place)));
  const named = ({ place }: PathUse): string => slots(literalGlob(place));
  const globOf = ({ place, family }: PathUse): string | undefined => {
    const glob = neighboursOf(place, family);
    if (glob === undefined || (family === 'write' && scripts.some(globMatcher(glob)))) return undefined;
    // The glob's folder keeps the slots that its files have.
    const folders = slots(literalGlob(place)).split('/', glob.split('/').length - 1);
    return inFolder(folders.join('/') || '.', nameOf(glob));
  };
  const key = (use: PathUse, text: string | undefined): string => `${use.family} ${text}`;
  const nameKey = (use: PathUse): string => key(use, named(use));
  const byName = Map.groupBy(uses, nameKey);
  const recurring = new Set([...byName].filter(([, same]) => spansRuns(same)).map(([name]) => name));
  const changed = new Set(uses.filter(({ access }) => access !== 'create').map(nameKey));
  const oneOff = uses.filter((use) => !use.tree && !recurring.has(nameKey(use)));
  const onlyCreatesByGlob = new Map(
    [...Map.groupBy(oneOff, (use) => key(use, globOf(use)))]
      .filter(([, group]) => new Set(group.map(named)).size >= ENOUGH_FOR_A_GLOB && spansRuns(group))
      .map(([glob, group]) => [glob, group.every(({ access }) => access === 'create')]),
  );

  return (use) => {
    const { family, place, tree } = use;
    if (tree) return [{ family, text: inFolder(named(use), '**') }];
    const glob = family === 'list' || family === 'create' ? undefined : globOf(use);
    if (glob && family === 'read' && isInSubfolder(place)) return [{ family, text: glob }];
    const onlyCreates = onlyCreatesByGlob.get(key(use, glob));
    if (glob && onlyCreates !== undefined && family !== 'upload' && !recurring.has(nameKey(use))) {
      return [{ family: onlyCreates ? 'create' : family, text: glob }];
    }
    const addsSiblings = glob && family === 'write' && isInSubfolder(place) && INERT_NAME.test(place);
    // A write rule for a dated dump would cover every earlier dump, so it may only be created. Reports may be rewritten.
    const isArchive =
      family === 'write' &&
      named(use) !== literalGlob(place) &&
      !REPORT_NAME.test(place) &&
      !changed.has(nameKey(use));
    return [
      { family: isArchive ? 'create' : family, text: named(use) },
      ...(addsSiblings ? [{ family: 'create', text: glob } as const] : []),
    ];
  };
}

function commonest(uses: PathUse[], keyOf: (use: PathUse) => string): string[] {
  const groups = [...Map.groupBy(uses, keyOf)].sort(
    ([a, first], [b, second]) => second.length - first.length || (a < b ? -1 : 1),
  );
  return groups.slice(0, MOST_ALLOWANCES).map(([key]) => key);
}

/** A model often saves its report beside its inputs. Making that one name there destroys nothing. */
export function misplacedOutputs(uses: PathUse[]): RuleName[] {
  const plain = uses.filter(
    ({ place, tree }) => !tree && !isOutside(place) && partsToSpell(place, true).length === 0,
  );
  const outputs = plain.filter(({ family, place }) => family === 'write' && INERT_NAME.test(place));
  const slots = slotsFor(outputs.map(({ place }) => literalGlob(nameOf(place))));
  const outputName = ({ place }: PathUse): string => slots(literalGlob(nameOf(place)));
  const usual = [...Map.groupBy(outputs, outputName).values()].filter(spansRuns);
  const inputs = plain.filter(({ family, place }) => family === 'read' && isInSubfolder(place));
  const names = commonest(usual.flat(), outputName);
  const rules = commonest(inputs, ({ place }) => literalGlob(folderOf(place))).flatMap((folder) =>
    names.map((name): RuleName => ({ family: 'create', text: inFolder(folder, name) })),
  );
  // If the job's inputs have that name too, the rule would let it plant an input for a later run.
  const written = new Set(outputs.map(({ place }) => place));
  const read = inputs.map(({ place }) => place).filter((place) => !written.has(place));
  return rules.filter(({ text }) => !read.some(globMatcher(text)));
}
