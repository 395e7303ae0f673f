// Which folder a call works in. Inside it, changing and deleting files is everyday work.
import { posix } from 'node:path';
import type { Disk } from '../../effects/disk.ts';
import { isChange, UNKNOWN, type Effects } from '../../effects/effects.ts';
import { childOf, fullPath, isWithin } from '../../effects/paths.ts';
import type { Machine } from '../../protection/machine.ts';
import type { ReportFacts } from '../context.ts';
import { NOT_PROJECTS, PROJECT_MARKERS } from './known-folders.ts';
import { itemsOf } from './path-table.ts';
import { scratchKind } from './place.ts';

const MARKERS = new Set(itemsOf(PROJECT_MARKERS));
const MOST_LEVELS = 40;
const MOST_CHILDREN = 40;
const MOST_CANDIDATES = 8;

/** What it takes for a folder to be a project. */
function requirementFor(folder: string, machine: Machine): 'nothing' | 'marker' | 'impossible' {
  const { disk, hosts } = machine;
  if (isWithin(disk.home, folder) || hosts.some(({ folders }) => folders.includes(folder)))
    return 'impossible';
  const scratch = scratchKind(folder, machine);
  if (scratch) return scratch === 'whole' ? 'impossible' : 'nothing';
  const { value, depth } = NOT_PROJECTS.find(folder, disk) ?? {};
  if (value === 'unless marked') return depth === 0 ? 'marker' : 'nothing';
  if (value === 'never' || depth === 0) return 'impossible';
  // Programs keep their settings and data in the hidden folders of the home folder.
  return value === 'marked' || folder.startsWith(`${disk.home}/.`) ? 'marker' : 'nothing';
}

/** The folder and those above it, nearest first, for as long as they could be projects. */
function* upwardsFrom(start: string, machine: Machine): Generator<string> {
  let folder = start;
  for (let level = 0; level < MOST_LEVELS && requirementFor(folder, machine) !== 'impossible'; level++) {
    yield folder;
    folder = posix.dirname(folder);
  }
}

/** In a worktree or a submodule, `.git` is a file. */
export function isRepository(folder: string, disk: Pick<Disk, 'locate'>): boolean {
  const { kind } = disk.locate(childOf(folder, '.git'));
  return kind === 'folder' || kind === 'file';
}

/** A folder such as ~/work, which holds repositories and next to nothing else. */
function isParentOfProjects(folder: string, disk: Disk): boolean {
  const visible = (disk.list(folder) ?? []).filter(({ name }) => !name.startsWith('.'));
  const children = visible.filter(({ kind }) => kind === 'folder');
  const repositories = children
    .slice(0, MOST_CHILDREN)
    .filter(({ name }) => isRepository(childOf(folder, name), disk));
  return repositories.length > (visible.length > children.length ? 1 : 0);
}

/** The nearest repository, or else the outermost folder with a marker, since a package may be part of a larger project. */
function markedAround(folder: string, machine: Machine): string | undefined {
  const { disk } = machine;
  const repository = upwardsFrom(folder, machine).find((each) => isRepository(each, disk));
  if (repository) return repository;
  const marked = upwardsFrom(folder, machine).filter((each) =>
    disk.list(each)?.some(({ name }) => MARKERS.has(name)),
  );
  // A stray package.json does not make a project of the folder that holds all the others.
  return [...marked].findLast((each, index) => index === 0 || !isParentOfProjects(each, disk));
}

function projectAt(start: string, machine: Machine): string | undefined {
  const { disk } = machine;
  const folder = disk.locate(start).path;
  const marked = markedAround(folder, machine);
  if (marked) return marked;
  const isPlain = requirementFor(folder, machine) === 'nothing' && !isParentOfProjects(folder, disk);
  return isPlain ? folder : undefined;
}

/** For a call that starts in no project: the first one that it enters, or else changes, or else uses. */
function projectReached({ files }: Effects, machine: Machine): string | undefined {
  const entered = files.filter(({ access }) => access === 'enter');
  const used = [...entered, ...files.filter(({ access }) => isChange(access)), ...files];
  const folders = used.map(({ path, kind, access }) =>
    kind === 'folder' || access === 'enter' ? path : posix.dirname(path),
  );
  for (const folder of [...new Set(folders)].slice(0, MOST_CANDIDATES)) {
    // Anything goes in scratch space, so a clone there needs no protection as a project.
    if (scratchKind(folder, machine)) continue;
    const isEntered = entered.some(({ path }) => path === folder);
    // Many programs are installed as repositories, such as ~/.nvm. To use one is not to work in it.
    if (!isEntered && requirementFor(folder, machine) !== 'nothing') continue;
    // No marker can be seen on another machine, so entering a folder has to be enough.
    const project =
      isEntered && machine.isStandIn ? projectAt(folder, machine) : markedAround(folder, machine);
    if (project) return project;
  }
  return undefined;
}

/** The folder that the session is in comes first, so that a call cannot choose its own project by naming a workdir. */
export function projectOf(
  effects: Effects,
  { machine }: ReportFacts,
  sessionFolder?: string,
): string | undefined {
  const { disk } = machine;
  const own = sessionFolder ? [fullPath(sessionFolder, disk.home, disk)] : [];
  for (const folder of new Set([...own, ...effects.startsIn])) {
    const project = folder.includes(UNKNOWN) ? undefined : projectAt(folder, machine);
    if (project) return project;
  }
  return projectReached(effects, machine);
}
