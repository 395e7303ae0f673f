// What a confined command cannot see: credentials, the gate, the hosts' settings, and the sockets of other programs.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { workplaceOf } from '../../../engine/confinement/confinement.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { childOf, isWithin } from '../../../engine/effects/paths.ts';
import { storesIn } from '../../../engine/safeguards/files/credential-paths.ts';
import { isFileUse } from '../../../engine/safeguards/plain-effect.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { CredentialSearch } from './credential-search.ts';
import type { Mount } from './mounts.ts';
import type { ConfinedCommand, PartMaker } from './part.ts';
import { settingsOnly } from './settings-only.ts';

/** The session bus, the display, Docker and the SSH agent listen in these. The sandbox has a /tmp of its own. */
const SOCKET_FOLDERS = ['/run', '/var/run'];
const TEMPORARY_FOLDERS = ['/tmp', '/var/tmp'];
const SYSTEM_STORES = [
  '/etc/shadow',
  '/etc/gshadow',
  '/etc/ssl/private',
  '/etc/wireguard',
  '/etc/kubernetes',
];
/** Other agents' sign-ins and settings, and the display's cookie. */
const ALSO_IN_HOME = ['.claude.json', '.local/share/opencode', '.Xauthority'];
/** NixOS keeps its programs behind this link. */
const SYSTEM_PROGRAMS = '/run/current-system';
/** Each mount costs time. Past this many, the folders that hold credentials are hidden whole. */
const MOST_MASKED = 40;

/** The real paths of those that exist. Most do not, and to ask first is several times quicker than to catch the errors. */
export const realOf = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).flatMap((path) => orUndefined(() => realpathSync.native(path)) ?? [])),
];
const liesIn = (path: string, folders: string[]): boolean => folders.some((folder) => isWithin(path, folder));

/** `pattern` may have `*` for any one name. */
function expand(folder: string, pattern: string, disk: Disk): string[] {
  const below = (path: string, name: string): string[] =>
    (name === '*' ? (disk.list(path) ?? []).map((entry) => entry.name) : [name]).map((each) =>
      childOf(path, each),
    );
  return pattern.split('/').reduce((paths, name) => paths.flatMap((path) => below(path, name)), [folder]);
}

/** A host keeps its shell's environment, keys and all, in its temporary folder. */
function hostFolders({
  machine: { hosts, disk },
  hostVariables: { TMPDIR = '/tmp' },
}: ConfinedCommand): string[] {
  const isApart =
    TMPDIR.startsWith('/') &&
    !TEMPORARY_FOLDERS.includes(posix.resolve(TMPDIR)) &&
    !isWithin(disk.home, TMPDIR);
  return [...hosts.flatMap(({ folders }) => folders), ...(isApart ? [TMPDIR] : [])];
}

/** What the command needs, in case it lies in a folder that is hidden. */
function neededBy(command: ConfinedCommand): string[] {
  const { machine, hostVariables, report } = command;
  const { disk, hosts } = machine;
  const programs = (hostVariables.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
  const skills = hosts.flatMap(({ folders, programs: patterns }) =>
    folders.flatMap((folder) => patterns.flatMap((pattern) => expand(folder, pattern, disk))),
  );
  const notes = report.effects.flatMap((effect) =>
    isFileUse(effect) && effect.place === 'scratch' && !liesIn(effect.path, TEMPORARY_FOLDERS)
      ? effect.path
      : [],
  );
  return [
    SYSTEM_PROGRAMS,
    ...realOf([disk.home, workplaceOf(command) ?? disk.home, ...programs, ...skills, ...notes]),
  ];
}

/** The files that the founder has let this very call read as credentials, or change. */
function approvedReads({ approved }: ConfinedCommand): string[] {
  return approved.flatMap(({ effect, hazard }) =>
    isFileUse(effect) &&
    (hazard?.kind === 'reads_credentials' || (effect.does === 'change' && !effect.descent))
      ? effect.path
      : [],
  );
}

/** Replaces files by the folders above them, deepest first, until few enough are left. */
function fewEnough(files: string[], needed: string[]): string[] {
  let paths = files;
  const depthOf = (path: string): number => path.split('/').length;
  for (let depth = Math.max(0, ...files.map(depthOf)); paths.length > MOST_MASKED && depth > 2; depth--) {
    const raised = paths.map((path) => {
      const folder = posix.dirname(path);
      const mustStay = needed.some((each) => isWithin(each, folder)) || isWithin(folder, needed[0] ?? '/');
      return depthOf(path) === depth && !mustStay ? folder : path;
    });
    paths = [...new Set(raised)];
  }
  return paths;
}

/** `listeningSockets` are hidden too, where the sandbox would let a command connect to them. */
export function readsPart(listeningSockets = (): string[] => []): PartMaker {
  const credentials = new CredentialSearch();
  return async (command) => {
    const { disk, dataFolder } = command.machine;
    const workplace = workplaceOf(command);
    const own = realOf([dataFolder, ...SOCKET_FOLDERS, ...hostFolders(command)]);
    const outOfSight = [...own, ...TEMPORARY_FOLDERS];
    // A needed path may not be a hidden folder itself, as a workdir of ~/.hermes would be.
    const needed = neededBy(command).filter(
      (path) => !outOfSight.includes(path) && !isWithin(path, own[0] ?? ''),
    );
    const shown = needed.filter((path) => liesIn(path, outOfSight));
    const isInSight = (path: string): boolean => {
      const above = [...outOfSight, ...shown].filter((folder) => folder !== path && isWithin(path, folder));
      return !outOfSight.includes(above.sort((one, other) => other.length - one.length)[0] ?? '');
    };

    const roots = [...new Set([workplace ?? disk.home, disk.home])];
    const found = await Promise.all(roots.map((root) => credentials.under(root, [...own, ...roots], disk)));
    const stores = [
      ...storesIn(disk.home),
      ...ALSO_IN_HOME.map((name) => childOf(disk.home, name)),
      ...SYSTEM_STORES,
    ];
    const approved = approvedReads(command);
    const files = fewEnough(realOf(found.flat()), [workplace ?? '/nonexistent', ...needed]);
    const secret = realOf([...stores, ...files, ...listeningSockets().filter(isInSight)]).filter(
      (path) => isInSight(path) && !liesIn(path, approved),
    );
    const outermost = secret.filter(
      (path) => !secret.some((other) => other !== path && isWithin(path, other)),
    );
    const hide = (path: string): Mount =>
      settingsOnly(command, path) ?? { path, kind: statSync(path).isDirectory() ? 'empty' : 'masked' };
    const readable = [
      ...shown.filter((path) => !isInSight(path)),
      ...approved.filter((path) => liesIn(path, outermost)),
    ];
    return {
      mounts: [
        ...[...own.filter(isInSight), ...outermost].map(hide),
        ...readable.map((path): Mount => ({ path, kind: 'readable' })),
      ],
    };
  };
}
