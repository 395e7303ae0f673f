// The files under a folder that a search leaves unread.
import { compileGlob } from '../../policy/glob.ts';
import type { Disk } from '../../effects/disk.ts';
import { nameOf } from '../../effects/paths.ts';

export interface Skips {
  /** Those whose names start with a dot. */
  hidden?: true;
  /** Those that git ignores. */
  ignored?: true;
  /** Files, but not folders, whose names match one of these wildcards. */
  names?: string[];
}

interface Scope {
  disk: Disk;
  project?: string;
}

const ignoredByScope = new WeakMap<Scope, Set<string>>();

/** Git is asked once for all the rules that judge a call. Where it cannot say, nothing counts as ignored. */
function ignoredIn(scope: Scope): Set<string> {
  let ignored = ignoredByScope.get(scope);
  if (!ignored) {
    const unsaved = (scope.project && scope.disk.unsavedIn?.(scope.project)) || [];
    ignored = new Set(unsaved.filter(({ state }) => state === 'ignored').map(({ path }) => path));
    ignoredByScope.set(scope, ignored);
  }
  return ignored;
}

/** Gives the test for an entry that the search passes over. */
export function skipTest(
  { hidden, ignored, names = [] }: Skips,
  scope: Scope,
): (path: string, isFolder?: boolean) => boolean {
  const excluded = names.map(compileGlob);
  return (path, isFolder) => {
    const name = nameOf(path);
    if (hidden && name.startsWith('.')) return true;
    if (!isFolder && excluded.some((matches) => matches(name))) return true;
    return ignored === true && ignoredIn(scope).has(path);
  };
}
