// A JavaScript or PHP project's manifest, and the packages of its workspace.
import { UNKNOWN } from '../../effects/effects.ts';
import { absolute, childOf, nameOf, tidy } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import { expandWildcards } from '../../effects/wildcards.ts';
import { compileGlob } from '../../policy/glob.ts';
import { jsonMembers, membersOf, textsIn, yamlMembers } from './documents.ts';
import type { Sources } from './lead.ts';

export interface Package {
  folder: string;
  members: Map<string, unknown>;
  scripts: Map<string, unknown>;
  isFromDisk: boolean;
}

const MOST_PACKAGES = 100;
const MOST_ENTRIES = 2000;

function packageIn(folder: string, sources: Sources, manifest: string): Package | undefined {
  const file = sources.textOf(childOf(folder, manifest));
  if (!file) return undefined;
  const members = jsonMembers(file.text);
  const scripts = membersOf(members.get('scripts') ?? members.get('tasks'));
  return { folder, members, scripts, isFromDisk: file.isFromDisk };
}

export function nearestPackage(
  folder: string,
  sources: Sources,
  manifest = 'package.json',
): Package | undefined {
  // The disk does not show a manifest that the call itself writes.
  const own = packageIn(folder, sources, manifest);
  const above = own ? undefined : findUpwards([manifest], folder, sources.disk);
  return above ? packageIn(above.folder, sources, manifest) : own;
}

function workspacePatterns({ folder, members }: Package, sources: Sources): string[] {
  const listed = members.get('workspaces');
  if (listed) return textsIn(Array.isArray(listed) ? listed : membersOf(listed).get('packages'));
  const text = sources.textOf(childOf(folder, 'pnpm-workspace.yaml'))?.text;
  return text ? textsIn(yamlMembers(text, sources).get('packages')) : [];
}

/** A filter names a package or its folder. One that selects by changes or dependencies may take in any. */
function isSelected(filter: string, { folder, members }: Package, root: string): boolean {
  if (/^!|\.\.\.|[[{]/.test(filter) || filter.includes(UNKNOWN)) return true;
  const [name = ''] = textsIn(members.get('name'));
  const path = tidy(absolute(filter, root));
  return (
    [name, nameOf(name)].some(compileGlob(filter)) ||
    compileGlob(path)(folder) ||
    folder.startsWith(`${path}/`)
  );
}

/** The packages of the workspace around `start` that any of `filters` selects, or all of them if there is none. */
export function workspacePackages(start: Package, filters: string[], sources: Sources): Package[] {
  let root = start;
  let patterns = workspacePatterns(root, sources);
  if (patterns.length === 0) {
    root = nearestPackage(tidy(`${start.folder}/..`), sources) ?? start;
    patterns = workspacePatterns(root, sources);
  }
  const budget = { entries: MOST_ENTRIES };
  return patterns
    .flatMap((pattern) => expandWildcards(pattern, root.folder, sources.disk, budget) ?? [])
    .slice(0, MOST_PACKAGES)
    .flatMap((path) => packageIn(tidy(absolute(path, root.folder)), sources, 'package.json') ?? [])
    .filter(
      (each) => filters.length === 0 || filters.some((filter) => isSelected(filter, each, root.folder)),
    );
}
