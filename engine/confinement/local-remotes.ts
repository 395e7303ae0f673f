// The remotes that are folders on this machine. Git reads and changes those itself, so the sandbox has to show them.
import type { Disk } from '../effects/disk.ts';
import { UNKNOWN, type ProgramRun } from '../effects/effects.ts';
import { absolute, fullPath, nameOf } from '../effects/paths.ts';
import { findUpwards } from '../effects/upwards.ts';
import { readGit } from '../safeguards/git/command.ts';
import { readGitConfig } from '../safeguards/indirect/git-config.ts';
import { setOf } from '../table.ts';
import { addressOf, connects } from './git-remotes.ts';

export interface LocalRemote {
  path: string;
  isPushedTo: boolean;
}

const GITS_OWN =
  setOf(`HEAD FETCH_HEAD ORIG_HEAD config description hooks info objects refs packed-refs reftable branches
  logs shallow lfs worktrees gc.log gc.pid git-daemon-export-ok`);

/**
 * A push to any other would change somebody's checkout. An agent can put a `HEAD` in any folder, so one that holds
 * anything but git's own files does not count.
 */
function isBareRepository(path: string, disk: Disk): boolean {
  const names = disk.list(path)?.map(({ name }) => name) ?? [];
  const hasEssentials = names.includes('HEAD') && names.includes('objects');
  return nameOf(path) !== '.git' && hasEssentials && names.every((name) => GITS_OWN.has(name));
}

function remotesOf({ program, argv, folder: start }: ProgramRun, disk: Disk): LocalRemote[] {
  if (program !== 'git') return [];
  const git = readGit(argv.slice(1));
  const folder = absolute(git.folder, start);
  if (!connects([git.subcommand, ...git.operands]) || folder.includes(UNKNOWN)) return [];
  const isPushedTo = git.subcommand === 'push';
  const config = readGitConfig(folder, disk);
  const [named = 'origin'] = git.operands;
  const url = (isPushedTo && config.get(`remote.${named}.pushurl`)) || config.get(`remote.${named}.url`);
  if (addressOf(url ?? named) !== undefined || named.includes(UNKNOWN)) return [];
  const from = (url && findUpwards(['.git'], folder, disk)?.folder) || folder;
  const { path } = disk.locate(fullPath((url ?? named).replace(/^file:\/\//, ''), from, disk));
  return isBareRepository(path, disk) ? [{ path, isPushedTo }] : [];
}

/** Those that the call's own git commands name. */
export const localRemotesOf = (runs: ProgramRun[], disk: Disk): LocalRemote[] =>
  runs.flatMap((run) => remotesOf(run, disk));
