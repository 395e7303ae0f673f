// Whether a path pattern in an effect rule takes in a file that a call uses.
import type { Disk } from '../effects/disk.ts';
import { LIMITS } from '../effects/effects.ts';
import { absolute, childOf, expandHome, foldName, isWithin, tidy } from '../effects/paths.ts';
import { mayMatchName } from '../effects/wildcards.ts';
import { compileGlob, hasWildcard, type Glob } from '../policy/glob.ts';
import { skipTest } from './files/skips.ts';
import type { FileUse } from './plain-effect.ts';

/** Where a rule's paths start from, and the disk that says what lies under a folder. */
export interface PathScope {
  disk: Disk;
  project?: string;
}

/** `null` stands for `**`. */
type Segment = Glob | null;

/** Searched only where a pattern names them, since they are large and hold nobody's own files. */
const VENDORED = new Set(['.git', 'node_modules', '.venv', 'venv', '__pycache__']);

const partsOf = (path: string, { foldsCase }: Disk): string[] =>
  (foldsCase ? foldName(path) : path).split('/').filter(Boolean);

/** A folder as a rule writes it, with links resolved. Undefined if it is relative and there is no project. */
export function folderInRule(written: string, { disk, project }: PathScope): string | undefined {
  const path = expandHome(disk.spell(written), disk.home);
  if (path.startsWith('/')) return disk.locate(tidy(path)).path;
  return project && disk.locate(tidy(absolute(path, project))).path;
}

/** A relative pattern matches at any depth under `top`, unless it starts with `./` or `../`, which mean the project. */
function segmentsOf(pattern: string, scope: PathScope, top: string): Segment[] | undefined {
  const { disk } = scope;
  const exactly = (path: string): Segment[] => partsOf(path, disk).map((part) => (name) => name === part);
  const compile = (path: string): Segment[] =>
    partsOf(path, disk).map((part) => (part === '**' ? null : compileGlob(part)));
  const spelled = disk.spell(pattern);
  if (!/^(?:[/~]|\.\.?(?:\/|$))/.test(spelled)) return [...exactly(top), null, ...compile(spelled)];
  const parts = spelled.split('/');
  const firstWild = parts.findIndex(hasWildcard);
  const fixed = firstWild < 0 ? parts : parts.slice(0, firstWild);
  const start = folderInRule(fixed.join('/') || '/', scope);
  if (start === undefined) return undefined;
  return [...exactly(start), ...compile(parts.slice(fixed.length).join('/'))];
}

/** The positions in the pattern that are open after `name`. The position past its end means that it has matched. */
function advance(segments: Segment[], positions: number[], name?: string): number[] {
  const next = new Set<number>();
  const reach = (position: number): void => {
    next.add(position);
    if (segments[position] === null) reach(position + 1);
  };
  for (const position of positions) {
    const segment = segments[position];
    // What lies under a matching folder matches too.
    if (name === undefined || !segment) reach(position);
    else if (segment(name)) reach(position + 1);
  }
  return [...next];
}

/** A folder that cannot be listed, or is too large to search, is taken to hold a match. */
function holdsMatch(segments: Segment[], use: FileUse, positions: number[], scope: PathScope): boolean {
  const { disk } = scope;
  const isSkipped = skipTest(use.skips ?? {}, scope);
  const { names, skipsHiddenFolders } = use.descent ?? {};
  const pending = [{ folder: use.path, positions }];
  let left = LIMITS.wildcardEntries;
  for (const { folder, positions: open } of pending) {
    const entries = disk.list(folder);
    if (!entries || (left -= entries.length) < 0) return true;
    for (const { name, kind } of entries) {
      const isFolder = kind === 'folder';
      if (isFolder && skipsHiddenFolders && name.startsWith('.')) continue;
      if (use.skips && isSkipped(childOf(folder, name), isFolder)) continue;
      const next = advance(segments, open, partsOf(name, disk)[0]);
      if (next.includes(segments.length) && (isFolder || mayMatchName(names, name))) return true;
      const isNamed = next.some((position) => !open.includes(position));
      if (isFolder && next.length > 0 && (isNamed || !VENDORED.has(name)))
        pending.push({ folder: childOf(folder, name), positions: next });
    }
  }
  return false;
}

/**
 * `some`: the use may touch a file that the pattern names, by its real or its written path, or under a folder.
 * `all`: everything that it really touches is named, which is what a rule that allows needs.
 */
export function pathMatches(
  pattern: string,
  use: FileUse,
  scope: PathScope,
  extent: 'some' | 'all',
): boolean {
  // To allow `build` must not allow a whole project that happens to lie under a folder of that name.
  const around = [scope.project, scope.disk.home].find((folder) => folder && isWithin(use.path, folder));
  const segments = segmentsOf(pattern, scope, (extent === 'all' && around) || '/');
  if (!segments) return false;
  const after = (path: string): number[] =>
    partsOf(path, scope.disk).reduce((open, name) => advance(segments, open, name), advance(segments, [0]));
  const positions = after(use.path);
  if (positions.includes(segments.length)) return true;
  if (extent === 'all') return false;
  if (use.spelled && after(use.spelled).includes(segments.length)) return true;
  return use.descent !== undefined && positions.length > 0 && holdsMatch(segments, use, positions, scope);
}
