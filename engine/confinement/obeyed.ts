// The files that would make an unconfined git, or an agent's host, do what a confined command wrote into them.
import { posix } from 'node:path';
import type { Disk } from '../effects/disk.ts';
import { absolute, childOf, foldName, fullPath, isWithin, nameOf } from '../effects/paths.ts';
import type { Machine } from '../protection/machine.ts';
import { gitFolder } from '../safeguards/git/repository.ts';
import { readGitConfig } from '../safeguards/indirect/git-config.ts';

const OBEYED_BY_GIT =
  /\/\.git\/(?:(?:modules|worktrees)\/.*\/)?(?:config|config\.worktree|commondir|hooks\/.*(?<!\.sample))$/s;
const INSTRUCTIONS = /^(?:agents|claude(?:\.local)?|gemini|\.?hermes)\.md$/;
const MCP_SERVERS = '.mcp.json';
const OPENCODE_SETTINGS = ['opencode.json', 'opencode.jsonc'];

/** Anything but a folder that is named `.git` sends git to other settings, and so may a link inside one. */
export function isObeyedByGit(path: string, kind: string): boolean {
  const folded = foldName(path);
  if (kind === 'folder') return false;
  return (
    folded.endsWith('/.git') || (kind === 'link' && folded.includes('/.git/')) || OBEYED_BY_GIT.test(folded)
  );
}

/** Whether a host takes settings or instructions from a file or folder of this name. */
export function isObeyedByHosts(name: string, { hosts }: Machine): boolean {
  const folded = foldName(name);
  return (
    [MCP_SERVERS, ...OPENCODE_SETTINGS].includes(folded) ||
    INSTRUCTIONS.test(folded) ||
    hosts.some((host) => host.folderName === folded)
  );
}

/** What must stay as it is in a folder that a command can change directly. */
export interface Pin {
  path: string;
  /** What takes its place while it does not exist, so that it cannot be made. Without this, it may be made. */
  standIn?: 'folder' | { text: string };
}

export interface Repository {
  /** The folder that holds the config, the hooks and the objects. */
  common: string;
  /** The folder that holds `HEAD`. In a linked work tree it lies inside the other. */
  own: string;
}

/** A command can write a `.git` file that names any repository, so the repository has to name the work tree too. */
export function repositoryAt(folder: string, disk: Disk): Repository | undefined {
  const real = (path: string, from: string): string => disk.locate(absolute(path, from)).path;
  const found = gitFolder(folder, disk);
  const own = found && real(found, '/');
  if (!own || disk.locate(childOf(own, 'HEAD')).kind !== 'file') return undefined;
  if (nameOf(own) === '.git') return isWithin(folder, posix.dirname(own)) ? { own, common: own } : undefined;
  const record = disk.read(childOf(own, 'gitdir'))?.trim();
  const workTree = record ? posix.dirname(record) : readGitConfig(folder, disk).get('core.worktree');
  if (!workTree || !isWithin(folder, real(workTree, own))) return undefined;
  const common = record ? posix.dirname(posix.dirname(own)) : own;
  return disk.locate(childOf(common, 'objects')).kind === 'folder' ? { own, common } : undefined;
}

export function gitPins(folder: string, { own, common }: Repository, disk: Disk): Pin[] {
  const included: string[] = [];
  const config = readGitConfig(folder, { ...disk, read: (path) => (included.push(path), disk.read(path)) });
  const hooks = config.get('core.hookspath');
  const empty = { text: '' };
  const settingsIn = (each: string): Pin[] => [
    // This file would send git to another folder's config and hooks. The stand-in sends it to the same folder.
    { path: childOf(each, 'commondir'), standIn: { text: './\n' } },
    {
      path: childOf(each, 'config.worktree'),
      standIn: config.has('extensions.worktreeconfig') ? empty : undefined,
    },
  ];
  return [
    { path: childOf(common, 'config'), standIn: empty },
    { path: childOf(common, 'hooks'), standIn: 'folder' },
    ...[...new Set([common, own])].flatMap(settingsIn),
    // These hold the settings of submodules and of other work trees.
    ...['modules', 'worktrees'].map((name) => ({ path: childOf(common, name) })),
    ...(own === common ? [] : [{ path: childOf(own, 'gitdir') }]),
    ...(hooks ? [{ path: fullPath(hooks, folder, disk), standIn: 'folder' as const }] : []),
    ...included.map((path) => ({ path })),
  ];
}

/** The hosts' project settings, and whatever self-protection guards in the project. */
export function projectPins(project: string, { hosts, places, dataFolder, disk }: Machine): Pin[] {
  const settings = hosts.flatMap((host) => (host.fileOffence ? childOf(project, host.folderName) : []));
  const links = settings.flatMap((folder) =>
    (disk.list(folder) ?? []).flatMap(({ name, kind }) =>
      kind === 'link' ? disk.locate(childOf(folder, name)).path : [],
    ),
  );
  const guarded = [dataFolder, ...hosts.flatMap(({ folders }) => folders), ...places.map(({ path }) => path)];
  const paths = [
    ...settings,
    childOf(project, MCP_SERVERS),
    ...guarded.filter((path) => isWithin(path, project)),
  ];
  const isLinked = disk.locate(childOf(project, '.git')).kind === 'file';
  return [
    ...paths.map((path): Pin => ({ path, standIn: 'folder' })),
    ...[
      ...links,
      ...OPENCODE_SETTINGS.map((name) => childOf(project, name)),
      ...(isLinked ? [childOf(project, '.git')] : []),
    ].map((path) => ({ path })),
  ];
}
