// Chooses the `program_writes` and `program_hosts` rules that stand for what a job's programs touched.
import { nameOf } from '../effects/paths.ts';
import type { Machine } from '../protection/machine.ts';
import type { CallFootprint, Observation } from './footprint.ts';
import { sortRules, type MandateRule, type RuleName } from './mandate.ts';
import { mayOfferHost, mayOfferPath } from './offered.ts';
import { folderOf, inFolder, isOutside, placeOf, type PathBase } from './path-rules.ts';
import { literalGlob, slotsFor } from './patterns.ts';
import { ProgramPaths } from './program-rules.ts';
import type { ProgramChange, Sighting } from './program-use.ts';
import { extensionOf } from './violation.ts';

export type WatchedObservation = Observation & { sighting?: Sighting };

/** `name` is the place as a rule, with slots for what varies. */
type Use = ProgramChange & { place: string; name: string; call: WatchedObservation };

/** So many names in one run, each of which no other run used, are names that the program makes up. */
const ENOUGH_NEW_NAMES = 3;
/** A program that rewrites so many files of one type, as a formatter does, will rewrite others. */
const ENOUGH_REWRITES = 8;

/** Whether the call runs a program whose effects the analysis cannot know. */
export const runsUnknownCode = ({ tool, unanalysable, commands, files, needs }: CallFootprint): boolean =>
  tool === 'terminal' &&
  !needs?.isAll &&
  (unanalysable !== undefined ||
    commands.some(({ by }) => by !== 'options') ||
    files.some(({ access }) => access === 'run'));

const countOf = (uses: Use[], keyOf: (use: Use) => unknown): number => new Set(uses.map(keyOf)).size;
const runsIn = (uses: Use[]): number => countOf(uses, ({ call }) => call.run);

/** A glob for made-up names. It keeps the words that they all begin with, and their type. */
export function globFor(names: string[]): string {
  const [first = ''] = names;
  const words = first.slice(0, first.length - extensionOf(first).length).match(/^\.|[^._-]+[._-]/g) ?? [];
  const starts = words.map((_, index) => words.slice(0, index + 1).join(''));
  const start = starts.findLast((each) => names.every((name) => name.startsWith(each))) ?? '';
  return `${start}*${extensionOf(first)}`;
}

function madeUpNames(uses: Use[], base: PathBase): [Use, string][] {
  const byName = Map.groupBy(uses, ({ name }) => name);
  const oneOff = uses.filter(({ name, how }) => how !== 'changed' && runsIn(byName.get(name) ?? []) === 1);
  const alike = Map.groupBy(oneOff, ({ name, how }) =>
    [folderOf(name), extensionOf(name), how === 'folder'].join(),
  );
  return [...alike.values()].flatMap((group) => {
    const names = [...new Set(group.map(({ name }) => nameOf(name)))];
    if (names.length < (runsIn(group) > 1 ? 2 : ENOUGH_NEW_NAMES)) return [];
    const glob = globFor(names);
    return group.flatMap((use): [Use, string][] => {
      const folder = folderOf(use.name);
      // These folders hold much that is not the program's, so its names there must have something in common.
      const isShared = folder === '.' || folder === base.home;
      const isTooWide = isShared && (use.how === 'folder' ? glob.startsWith('*') : glob === '*');
      return isTooWide ? [] : [[use, inFolder(folder, glob)]];
    });
  });
}

function rewrittenTypes(uses: Use[]): [Use, string][] {
  const typed = uses.filter(({ how, place }) => how === 'changed' && !isOutside(place) && extensionOf(place));
  const globOf = ({ name }: Use): string =>
    `${name.replace(/\/.*/s, '/**/').replace(/^[^/]*$/, '')}*${extensionOf(name)}`;
  return [...Map.groupBy(typed, globOf)]
    .filter(([, group]) => countOf(group, ({ name }) => name) >= ENOUGH_REWRITES)
    .flatMap(([glob, group]) => group.map((use): [Use, string] => [use, glob]));
}

function writeRules(uses: Use[], base: PathBase): Map<string, Use[]> {
  const globs = new Map([...madeUpNames(uses, base), ...rewrittenTypes(uses)]);
  const compiled = new Map<string, ProgramPaths>();
  const covers = (text: string, { place, how }: Use): boolean => {
    const paths = compiled.get(text) ?? new ProgramPaths([text], base);
    compiled.set(text, paths);
    return how === 'folder' ? paths.coversTree(place) : paths.covers(place);
  };
  const ruleOf = (use: Use): string => {
    const asRule = (name: string): string => (use.how === 'folder' ? inFolder(name, '**') : name);
    const glob = globs.get(use);
    // A wildcard does not stand for a hidden name.
    return glob && covers(asRule(glob), use) ? asRule(glob) : asRule(use.name);
  };
  const isAttributed = (group: Use[]): boolean => runsIn(group) > 1 || group.some(({ isFar }) => !isFar);
  const own = [...Map.groupBy(uses, ruleOf)].filter(([, group]) => isAttributed(group));
  const trees = own
    .map(([text]) => text)
    .filter((text) => text.endsWith('/**'))
    .sort((first, second) => first.length - second.length || (first < second ? -1 : 1));
  const widest = new Map(
    own.flatMap(([text, group]) =>
      group.map((use) => [use, trees.find((tree) => covers(tree, use)) ?? text] as const),
    ),
  );
  return Map.groupBy(widest.keys(), (use) => widest.get(use) ?? use.name);
}

/** The hosts that the call's own requests name are left out, since those have narrower rules. */
function hostsOf({ footprint, sighting }: WatchedObservation, machine: Machine): string[] {
  const named = footprint.requests.map(({ host }) =>
    host.replace(/^(?:127\.0\.0\.1|\[::1\])(?=:|$)/, 'localhost'),
  );
  return (sighting?.hosts ?? []).filter((host) => !named.includes(host) && mayOfferHost(host, machine));
}

function withEvidence(rule: RuleName, needing: Pick<Use, 'call'>[]): MandateRule {
  const calls = [...new Set(needing.map(({ call }) => call))];
  return { ...rule, seen: calls.length, fromHistory: calls.filter(({ fromHistory }) => fromHistory).length };
}

export function learnProgramRules(
  calls: WatchedObservation[],
  base: PathBase,
  machine: Machine,
): MandateRule[] {
  const changes = calls.flatMap((call) =>
    [...(call.footprint.needs?.changes ?? []), ...(call.sighting?.changes ?? [])]
      .filter(({ path }) => mayOfferPath(path, base.workdir, machine))
      .map((change) => ({ ...change, call, place: placeOf(change.path, base) })),
  );
  const slots = slotsFor(changes.map(({ place }) => literalGlob(place)));
  const uses = changes.map((change) => ({ ...change, name: slots(literalGlob(change.place)) }));
  const contacts = calls.flatMap((call) => hostsOf(call, machine).map((host) => ({ host, call })));
  return sortRules([
    ...[...writeRules(uses, base)].map(([text, group]) =>
      withEvidence({ family: 'program_writes', text }, group),
    ),
    ...[...Map.groupBy(contacts, ({ host }) => host)].map(([text, group]) =>
      withEvidence({ family: 'program_hosts', text }, group),
    ),
  ]);
}
