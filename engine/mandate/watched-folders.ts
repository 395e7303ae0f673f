// Where to look for what a command's programs changed.
import type { Disk } from '../effects/disk.ts';
import { absolute, childOf, expandHome, isWithin, tidy } from '../effects/paths.ts';
import { NOT_PROJECTS, SCRATCH_FOLDERS } from '../safeguards/files/known-folders.ts';
import type { CallFootprint } from './footprint.ts';
import { folderOf } from './path-rules.ts';

/** A folder to look in, and how many levels of it. */
export interface WatchedFolder {
  path: string;
  levels: number;
  /** The job does not name it, so someone else may well change it. */
  isFar?: true;
}

const MOST_NAMED = 8;
const MOST_FAR = 30;
const MOST_SCRIPTS = 4;
/** Programs keep their state in folders of their own name in these. */
const STATE_FOLDERS = ['.local/share', '.local/state', '.config', 'Library/Application Support'];
/** Other programs write in these all the time, and macOS asks the user before it lets anyone look. */
const BUSY = /^(?:\..*|Library|AppData|snap|Desktop|Documents|Downloads|Pictures|Movies|Music)$/;

/** The command and the scripts that it runs, which is where a folder that it uses is likely to be spelled. */
function textOf(command: string, { files }: CallFootprint, start: string, disk: Disk): string {
  const scripts = files.filter(({ access }) => access === 'run').map(({ path }) => path);
  if (/\bmake\b/.test(command)) scripts.push(childOf(start, 'Makefile'));
  return [command, ...scripts.slice(0, MOST_SCRIPTS).map((path) => disk.read(path))].join('\n');
}

/** The folders of the paths that begin with `/`, `~/`, `$HOME/` or `../` in a text. */
function foldersIn(text: string, start: string, disk: Disk): string[] {
  const spelled =
    text.replace(/\$\{?HOME\}?/g, '~').match(/(?<![\w/.:}$)-])(?:~|\.\.)?(?:\/[\w.@+-]+)+/g) ?? [];
  return [...new Set(spelled)].slice(0, 50).map((path) => tidy(absolute(expandHome(path, disk.home), start)));
}

/** `named` are the paths that the mandate names, without their patterns. */
export function watchedFolders(
  {
    command,
    footprint,
    workdir,
    named,
  }: { command: string; footprint: CallFootprint; workdir: string; named: string[] },
  disk: Disk,
): WatchedFolder[] {
  const { home } = disk;
  const text = textOf(command, footprint, footprint.endsIn[0] ?? workdir, disk);
  const nearestFolder = (written: string): string => {
    const { path, kind } = disk.locate(written);
    if (kind === 'folder') return path;
    // Something that is not there yet may be a folder that the command makes.
    return kind || disk.locate(folderOf(path)).kind ? folderOf(path) : nearestFolder(folderOf(path));
  };
  const isOwnPlace = (path: string): boolean =>
    !isWithin(home, path) &&
    SCRATCH_FOLDERS.find(path, disk)?.depth !== 0 &&
    NOT_PROJECTS.find(path, disk)?.value !== 'never';
  const paths = [workdir, ...footprint.endsIn, ...named, ...foldersIn(text, workdir, disk)];
  const candidates = [...new Set(paths.filter((path) => path.startsWith('/')).map(nearestFolder))].filter(
    isOwnPlace,
  );
  const near = candidates
    .filter(
      (path) => path === workdir || !candidates.some((other) => other !== path && isWithin(path, other)),
    )
    .slice(0, MOST_NAMED)
    .map((path): WatchedFolder => {
      // A folder such as ~/Documents or ~/code holds much that is not the job's.
      const isShared =
        NOT_PROJECTS.find(path, disk)?.depth === 0 || (path !== workdir && isWithin(workdir, path));
      return isShared && path !== workdir ? { path, levels: 2, isFar: true } : { path, levels: Infinity };
    });

  const words = new Set(text.toLowerCase().match(/[a-z][\w-]+/g));
  const isMentioned = (name: string): boolean => words.has(name.toLowerCase().replace(/^\./, ''));
  const foldersOf = (folder: string, levelsOf: (name: string) => number): WatchedFolder[] =>
    (disk.list(folder) ?? [])
      .filter(({ kind, name }) => kind === 'folder' && levelsOf(name) > 0)
      .map(({ name }) => ({ path: childOf(folder, name), levels: levelsOf(name), isFar: true }));
  const isHolder = (name: string): boolean => /^(?:\.local|\.config|Library|AppData)$/.test(name);
  const far = [
    { path: home, levels: 1, isFar: true } as const,
    ...STATE_FOLDERS.flatMap((name) => foldersOf(childOf(home, name), (each) => (isMentioned(each) ? 3 : 0))),
    ...foldersOf(home, (name) => (isMentioned(name) && !isHolder(name) ? 3 : Number(!BUSY.test(name)))),
  ].filter(({ path }) => !near.some((other) => isWithin(path, other.path)));
  return [...near, ...far.sort((one, other) => other.levels - one.levels).slice(0, MOST_FAR)];
}
