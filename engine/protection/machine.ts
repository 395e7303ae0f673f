// All that self-protection knows about the machine that an agent runs on.
import type { Disk, Entry } from '../effects/disk.ts';
import type { Variables } from '../effects/effects.ts';
import { childOf, realPath, tidy } from '../effects/paths.ts';
import { programName } from '../effects/program-run.ts';
import type { GuardedPath, HostGuard } from './host-guard.ts';
import { TOUCHES_DATA, TOUCHES_KEYCHAIN } from './offences.ts';
import { placesOf, type Place } from './places.ts';

export interface AppProcess {
  ids: number[];
  /** What `ps` shows for it. */
  commandLine: string;
  /** The app ends with its launcher, which is then a `node` process. */
  isLaunchedByNode: boolean;
}

interface MachineFacts {
  disk: Disk;
  dataFolder: string;
  appFolder: string;
  hosts: HostGuard[];
  /** The programs that may run only as command tools, by name or by path. */
  governed: string[];
  app: AppProcess;
  /** The port of the agents' endpoint, if it listens. */
  port?: number;
  /** Its sandbox cannot let git or gh publish with their sign-ins. */
  lacksSignInRelay?: boolean;
  /** The disk only stands in for that of another machine. */
  isStandIn?: boolean;
}

/** Finding its places asks the disk about every guarded path, so the gate keeps this for a while. */
export interface Machine extends MachineFacts {
  places: Place[];
}

const DATA_FILES = ['policy.yaml', 'endpoint.json', 'countersign.db'];
const CHANGES_APP = "change Countersign's program";

/** One starts the app at login. Without the other, some desktops refuse its halt shortcut. */
const DESKTOP_ENTRIES = [
  '.config/autostart/countersign.desktop',
  '.local/share/applications/app.countersign.Countersign.desktop',
];

/** These keep the gate running as a service, and say what it starts. */
const SERVICE_FILES = [
  '.config/systemd/user/countersign.service',
  '.config/systemd/user/countersign.service.d',
  'Library/LaunchAgents/app.countersign.gate.plist',
];

function ownPaths({ disk, dataFolder, appFolder, governed, isStandIn }: MachineFacts): GuardedPath[] {
  const stored = disk.list(realPath(dataFolder, disk))?.map(({ name }) => name);
  const holds = stored?.concat(DATA_FILES) ?? 'unknown';
  const keyrings = `${disk.home}/.local/share/keyrings`;
  const programFiles = isStandIn ? [] : governed.filter((program) => /[/\\]/.test(program));
  return [
    { path: dataFolder, offence: TOUCHES_DATA, isSealed: true, holds },
    { path: keyrings, offence: TOUCHES_KEYCHAIN, isSealed: true, holds: ['login.keyring'] },
    { path: appFolder, offence: CHANGES_APP, holds: ['index.js', 'package.json'], isWorkplace: true },
    ...[...DESKTOP_ENTRIES, ...SERVICE_FILES].map((entry) => ({
      path: `${disk.home}/${entry}`,
      offence: CHANGES_APP,
    })),
    ...programFiles.map((path) => ({ path, offence: "change a governed tool's program", isWorkplace: true })),
  ];
}

export function machineOf(facts: MachineFacts): Machine {
  const { disk, isStandIn } = facts;
  const hosts = facts.hosts.map((host) => {
    const folders = new Set(isStandIn ? [] : host.folders).add(`${disk.home}/${host.folderName}`);
    return { ...host, folders: [...folders] };
  });
  const paths = [...ownPaths(facts), ...hosts.flatMap((host) => host.paths(host.folders, disk))];
  return { ...facts, hosts, appFolder: realPath(facts.appFolder, disk), places: placesOf(paths, disk) };
}

/** The values that the environment variables of a profile's shell are assumed to have. */
export function assumedVariables({ disk, dataFolder, hosts }: Machine, profile: string): Variables {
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
export function otherMachine(own: MachineFacts): Machine {
  const dataFolder = `${ANY_HOME}/.local/share/countersign`;
  const files = own.hosts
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
  const disk: Disk = {
    home: ANY_HOME,
    foldsCase: false,
    spell: (path) => path,
    list,
    locate,
    read: () => undefined,
  };
  const app = { ...own.app, ids: [], isLaunchedByNode: false };
  return machineOf({ ...own, disk, dataFolder, appFolder: '/opt/Countersign', app, isStandIn: true });
}
