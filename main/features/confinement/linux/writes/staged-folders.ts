// Chooses the folders whose changes are staged.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { workplaceOf } from '../../../../../engine/confinement/confinement.ts';
import type { WriteRules } from '../../../../../engine/confinement/writes.ts';
import { childOf, isWithin, realPath } from '../../../../../engine/effects/paths.ts';
import type { Machine } from '../../../../../engine/protection/machine.ts';
import { storesIn } from '../../../../../engine/safeguards/files/credential-paths.ts';
import { scratchKind } from '../../../../../engine/safeguards/files/place.ts';
import type { ConfinedCommand } from '../../part.ts';
import { statOf } from './files.ts';
import type { Bindings } from './pins.ts';

/** An `overlay` is quicker, but the kernel refuses one on a folder with a mount under it. See `Stage` for a `copy`. */
export type Staging = 'overlay' | 'copy';

export const SHARED_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm'];
const KERNEL_FOLDER = /^\/(?:$|(?:proc|sys|dev(?!\/shm\/)|run(?!\/media\/))(?:\/|$))/;
const MOST_STAGED = 64;
/** A folder that is staged by copying takes a mount for each of its entries. */
const MOST_ENTRIES = 400;

/** The file has octal escapes for spaces and the like. */
const mountPoints = (): string[] =>
  [...readFileSync('/proc/self/mountinfo', 'utf8').matchAll(/^(?:\S+ ){4}(\S+)/gm)].map(([, path = '']) =>
    path.replace(/\\(\d{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8))),
  );

/** The gate's and the hosts' own folders. */
export const privateFolders = ({ dataFolder, hosts, disk }: Machine): string[] =>
  [dataFolder, ...hosts.flatMap(({ folders }) => folders)].map((folder) => realPath(folder, disk));

/** To stage it would bring back into sight what reads.ts hides. */
function isHidden(folder: string, { machine, hostVariables }: ConfinedCommand): boolean {
  if (KERNEL_FOLDER.test(folder) || folder === hostVariables.TMPDIR) return true;
  if (storesIn(machine.disk.home).some((store) => isWithin(folder, store))) return true;
  const own = privateFolders(machine);
  if (!own.some((each) => isWithin(folder, each))) return false;
  const names = folder.toLowerCase().split('/').slice(1);
  const isOnTheWay = (parts: string[]): boolean =>
    names.slice(0, parts.length).every((name, index) => parts[index] === name || parts[index] === '*');
  const touchesSealed = machine.places.some(({ parts, isSealed }) => isSealed && isOnTheWay(parts));
  return own.includes(folder) || (touchesSealed && !scratchKind(folder, machine));
}

/** The outermost folders in which something may be changed. A file whose folder cannot be staged is bound by itself. */
export function foldersToStage(
  command: ConfinedCommand,
  rules: WriteRules,
  bindings: Bindings,
  hasOverlays: boolean,
): [string, Staging][] {
  const { disk } = command.machine;
  const workdir = command.mandate && workplaceOf(command);
  const staged = new Map<string, Staging>();
  let mounts: string[] | undefined;

  function stagingOf(folder: string): Staging | undefined {
    if (isHidden(folder, command)) return undefined;
    mounts ??= mountPoints();
    if (hasOverlays && !mounts.some((mount) => mount !== folder && isWithin(mount, folder))) return 'overlay';
    return (disk.list(folder)?.length ?? Infinity) <= MOST_ENTRIES ? 'copy' : undefined;
  }

  /** Other mounts lie on the home folder and the workdir, and would cover an overlay from above. */
  const isInOverlay = (path: string): boolean =>
    [...staged].some(
      ([folder, staging]) =>
        staging === 'overlay' &&
        folder !== path &&
        isWithin(path, folder) &&
        (folder === workdir || !(isWithin(disk.home, folder) || (workdir && isWithin(workdir, folder)))),
    );

  // All of the workdir is staged, so that the agent can be told what was refused there. A home folder is too much for that.
  const isOwnFolder = workdir && !isWithin(disk.home, workdir) && !SHARED_FOLDERS.includes(workdir);
  if (isOwnFolder && statOf(workdir) && stagingOf(workdir) === 'overlay') staged.set(workdir, 'overlay');
  const reaches = [...rules.reaches];
  for (const { path, isFolder } of reaches) {
    const pin = bindings.above(path);
    if (pin ? pin.kind === 'writable' || !rules.isGranted(path) : isInOverlay(path)) continue;
    let folder = isFolder ? path : posix.dirname(path);
    while (folder !== '/' && !statOf(folder)?.isDirectory()) folder = posix.dirname(folder);
    if (SHARED_FOLDERS.includes(folder) || staged.size >= MOST_STAGED) continue;
    const staging =
      pin && !isWithin(folder, pin.path) ? undefined : (staged.get(folder) ?? stagingOf(folder));
    if (staging) staged.set(folder, staging);
    if (isFolder && folder === path && staging !== 'overlay' && hasOverlays && !isHidden(folder, command)) {
      const below = (disk.list(folder) ?? []).flatMap(({ name, kind }) =>
        kind === 'folder' ? childOf(folder, name) : [],
      );
      reaches.push(...below.filter((each) => rules.mayReach(each)).map((each) => ({ path: each, isFolder })));
    }
    const stats = !staging && statOf(path);
    if (
      stats &&
      stats.isFile() &&
      stats.nlink === 1 &&
      rules.judge({ path, does: 'overwrite', kind: 'file' }).is === 'allowed'
    )
      bindings.bind(path);
  }
  return [...staged].filter(([folder]) => bindings.above(folder) !== undefined || !isInOverlay(folder));
}
