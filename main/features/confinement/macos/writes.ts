// What a confined command may change on macOS. Nothing can be staged there, so the rules become the kernel's own, and
// it refuses a change as it is made.
import type { ConfinedCall } from '../../../../engine/confinement/confinement.ts';
import { grantsOf } from '../../../../engine/confinement/grants.ts';
import { openFoldersOf } from '../../../../engine/confinement/open-folders.ts';
import { reachOf } from '../../../../engine/confinement/program-files.ts';
import { WriteRules } from '../../../../engine/confinement/writes.ts';
import { isChange } from '../../../../engine/effects/effects.ts';
import { absolute, childOf, isWithin } from '../../../../engine/effects/paths.ts';
import type { CompiledMandate } from '../../../../engine/mandate/check.ts';
import { placeOfRule } from '../../../../engine/mandate/path-rules.ts';
import { globMatcher } from '../../../../engine/mandate/patterns.ts';
import { scratchKind } from '../../../../engine/safeguards/files/place.ts';
import { allow, deny, foldersAbove, keepAsTheyAre, literal, ofType, regex, subpath } from './profile.ts';

/** Not removing, which a mandate allows by rules of its own. */
const WRITING = 'file-write-create file-write-data file-write-mode file-write-times file-write-xattr';
/** Past this many entries under one rule, the rule is left out, since its exceptions cannot all be known. */
const MOST_ENTRIES = 20_000;

/** A wildcard stands for no hidden name, and for none that would pass for an option. */
const NAME = '[^/.-][^/]*';
const SLOTS = new Map([
  ['**/', `(${NAME}/)*`],
  ['**', `(${NAME}/)*${NAME}`],
  ['/*', `/${NAME}`],
  ['*', '[^/]*'],
  ['?', '[^/]'],
  ['<n>', '[0-9]+'],
  ['<date>', '[0-9][0-9TWZ_: -]*'],
]);
const escaped = (text: string): string => text.replace(/[.[\]\\(){}*+?|^$]/g, '\\$&');
const inAnyCase = (source: string): string =>
  source.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
/** New files that an agent or git would obey. Those that exist are asked about one by one. */
const OBEYED = inAnyCase(
  String.raw`/((agents|claude|gemini|hermes|soul|skill|memory)\.md|opencode\.jsonc?|\.(mcp\.json|claude|codex|gemini|hermes|opencode)(/.*)?|\.git/(config|hooks/.*))$`,
);

function asFilter(glob: string): string {
  const tokens = glob.split(/(\*\*\/?|\/\*(?!\*)|[*?]|<n>|<date>)/);
  return tokens.length === 1
    ? literal(glob)
    : regex(`^${tokens.map((token) => SLOTS.get(token) ?? escaped(token)).join('')}$`);
}

/** Those that exist and fit the pattern. Undefined if they cannot all be listed. */
function filesFitting(glob: string, { machine: { disk } }: ConfinedCall): string[] | undefined {
  const { path, isFolder } = reachOf(glob, '/');
  if (!isFolder) return disk.locate(path).kind ? [path] : [];
  const [fits, depth] = [globMatcher(glob), glob.includes('**') ? Infinity : glob.split('/').length];
  const [folders, files] = [[path], [] as string[]];
  let count = 0;
  for (const folder of folders) {
    const entries = disk.list(folder);
    if (!entries || (count += entries.length) > MOST_ENTRIES) return undefined;
    for (const { name, kind } of entries) {
      const entry = childOf(folder, name);
      if (kind !== 'folder' && fits(entry)) files.push(entry);
      if (kind === 'folder' && !name.startsWith('.') && entry.split('/').length < depth) folders.push(entry);
    }
  }
  return files;
}

function underMandate(
  confined: ConfinedCall,
  { mandate, base }: CompiledMandate,
  rules: WriteRules,
): string[] {
  const globsOf = (...families: string[]): string[] =>
    mandate.rules.flatMap(({ family, text }) =>
      families.includes(family) ? absolute(placeOfRule(text, base), base.workdir) : [],
    );
  // The budget is left out of it: the kernel cannot count, so it would refuse either all or nothing.
  const refuses = (path: string, does: 'overwrite' | 'delete'): boolean => {
    const verdict = rules.judge({ path, does, kind: 'file' }, confined.run && structuredClone(confined.run));
    return verdict.is !== 'allowed' && !(verdict.is === 'refused' && verdict.isOverBudget);
  };
  function statementsFor(globs: string[], operations: string, does: 'overwrite' | 'delete'): string[] {
    const listed = globs.flatMap((glob) => {
      const files = filesFitting(glob, confined);
      return files ? { filter: ofType('REGULAR-FILE', asFilter(glob)), files } : [];
    });
    const refused = listed.flatMap(({ files }) => files).filter((path) => refuses(path, does));
    return [
      ...allow(
        operations,
        listed.map(({ filter }) => filter),
      ),
      ...deny(operations, refused.map(literal)),
    ];
  }

  const programs = globsOf('program_writes');
  const isTree = (glob: string): boolean =>
    /^[^*?<]*\/\*\*$/.test(glob) && rules.isProgramFile(`${glob.slice(0, -2)}.hidden`);
  const files = [...globsOf('write', 'create'), ...programs.filter((glob) => !isTree(glob))];
  const folders = [...files, ...programs].flatMap((glob) => {
    const { path, isFolder } = reachOf(glob, '/');
    return [...foldersAbove(path).map(literal), ...(isFolder ? [literal(path), asFilter(`${path}/**`)] : [])];
  });
  return [
    ...allow(
      'file-write-create',
      folders.map((filter) => ofType('DIRECTORY', filter)),
    ),
    ...statementsFor(files, WRITING, 'overwrite'),
    ...statementsFor(globsOf('delete'), 'file-write-unlink', 'delete'),
    ...allow(
      'file-write*',
      programs.filter(isTree).map((glob) => subpath(glob.slice(0, -3))),
    ),
    ...deny('file-write*', [regex(OBEYED)]),
  ];
}

/** The changes that the call itself shows: those that were checked or approved, and a chat's temporary files. */
function shownByCall(confined: ConfinedCall): string[] {
  const { mandate, effects, machine } = confined;
  const temporary = effects.files.filter(
    ({ path, access }) =>
      !mandate && (isChange(access) || access === 'mkdir') && scratchKind(path, machine) === 'inside',
  );
  const granted = grantsOf(confined);
  const folders = granted.flatMap(({ path }) => foldersAbove(path));
  return [
    ...allow(
      'file-write-create',
      folders.map((folder) => ofType('DIRECTORY', literal(folder))),
    ),
    ...allow('file-write*', [
      ...granted.map(({ path, tree }) => (tree ? subpath(path) : literal(path))),
      ...temporary.map(({ path }) => subpath(path)),
    ]),
  ];
}

export function writeStatements(confined: ConfinedCall): string[] {
  const { machine, mandate } = confined;
  const { disk, places } = machine;
  const rules = new WriteRules(confined, new Set());
  const { folders, pins: held, repository } = openFoldersOf(confined, rules);
  const pins = held.map(({ path }) => path);
  // A linked work tree's own folder lies in one that is pinned.
  const linked = repository && repository.own !== repository.common ? [repository.own] : [];
  const guarded = places.map(({ path }) => disk.locate(path).path);
  const ofAnyProfile = guarded.filter((path) => path.includes('*'));
  return [
    ...(mandate ? underMandate(confined, mandate, rules) : []),
    ...allow('file-write*', folders.map(subpath)),
    ...keepAsTheyAre(pins),
    ...allow('file-write*', linked.map(subpath)),
    ...keepAsTheyAre(pins.filter((pin) => linked.some((own) => isWithin(pin, own)))),
    ...shownByCall(confined),
    ...keepAsTheyAre(guarded),
    ...deny('file-write*', ofAnyProfile.flatMap((glob) => [glob, `${glob}/**`]).map(asFilter)),
  ];
}
