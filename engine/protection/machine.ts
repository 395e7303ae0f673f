// All that self-protection knows about the machine that an agent runs on.
import type { Disk, Entry } from '../effects/disk.ts';
import { childOf, realPath, tidy } from '../effects/paths.ts';
import { programName } from '../effects/run.ts';
import type { HostGuard } from './host-guard.ts';
import { placesOf, type Installation, type Place } from './places.ts';

export interface AppProcess {
  ids: number[];
  /** What `ps` shows for it. */
  commandLine: string;
  /** The app ends with its launcher, which is then a `node` process. */
  isLaunchedByNode: boolean;
}

/** Finding this asks the disk about every guarded path, so the gate keeps it for a while. */
export interface GuardedDisk extends Installation {
  disk: Disk;
  places: Place[];
  /** It is not the gate's own disk, but a stand-in for one that is out of reach. */
  isStandIn?: boolean;
}

export interface Machine extends GuardedDisk {
  /** The values that the agent's environment variables are assumed to have. */
  variables: Record<string, string>;
  /** The names of the programs that may run only as command tools. */
  governed: string[];
  app: AppProcess;
  /** The endpoint's. */
  port?: number;
}

export function guardedDisk(disk: Disk, given: Installation): GuardedDisk {
  const withUsualFolder = (host: HostGuard): HostGuard => ({
    ...host,
    folders: [...new Set([...host.folders, `${disk.home}/${host.folderName}`])],
  });
  const installation = { ...given, hosts: given.hosts.map(withUsualFolder) };
  const appFolder = realPath(given.appFolder, disk);
  return { ...installation, appFolder, disk, places: placesOf(installation, disk) };
}

export function assumedVariables(
  { disk, dataFolder, hosts }: GuardedDisk,
  profile: string,
): Machine['variables'] {
  const variables = {
    COUNTERSIGN_HOME: disk.spell(dataFolder),
    XDG_DATA_HOME: `${disk.home}/.local/share`,
    LOCALAPPDATA: `${disk.home}/AppData/Local`,
    APPDATA: `${disk.home}/AppData/Roaming`,
    USERPROFILE: disk.home,
    USER: programName(disk.home),
  };
  for (const host of hosts)
    Object.assign(variables, host.variables?.({ profile, disk, folders: host.folders }));
  return variables;
}

const ANY_HOME = '/home/~';
const withAnyHome = (path: string): string =>
  tidy(path).replace(/^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/, ANY_HOME);

/** A profile on another machine is judged by spelling, against the places where things usually are. */
export function standInDisk(hosts: HostGuard[]): GuardedDisk {
  const dataFolder = `${ANY_HOME}/.local/share/countersign`;
  const files = hosts
    .flatMap(({ folderName, usualFiles }) => usualFiles.map((file) => `${ANY_HOME}/${folderName}/${file}`))
    .concat(`${dataFolder}/policy.yaml`);

  function list(folder: string): Entry[] {
    const start = childOf(withAnyHome(folder), '');
    const entries = new Map<string, Entry>();
    for (const path of files.filter((file) => file.startsWith(start))) {
      const [name = '', ...below] = path.slice(start.length).split('/');
      entries.set(name, { name, kind: below.length > 0 ? 'folder' : 'file' });
    }
    return [...entries.values()];
  }

  const locate: Disk['locate'] = (spelled) => {
    const path = withAnyHome(spelled);
    return { path, kind: files.includes(path) ? 'file' : list(path).length > 0 ? 'folder' : undefined };
  };
  const disk: Disk = { home: ANY_HOME, foldsCase: false, spell: (path) => path, list, locate };
  const usualHosts = hosts.map((host) => ({ ...host, folders: [] }));
  const installation = { dataFolder, appFolder: '/opt/Countersign', programFiles: [], hosts: usualHosts };
  return { ...guardedDisk(disk, installation), isStandIn: true };
}
