// Chooses the folders that get an overlay.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { workplaceOf } from '../../../../engine/confinement/confinement.ts';
import type { Reach, WriteRules } from '../../../../engine/confinement/writes.ts';
import { childOf, isWithin, realPath } from '../../../../engine/effects/paths.ts';
import { storesIn } from '../../../../engine/safeguards/files/credential-paths.ts';
import { scratchKind } from '../../../../engine/safeguards/files/place.ts';
import type { ConfinedCommand } from '../part.ts';
import { statOf } from './files.ts';
import type { Bindings } from './pins.ts';
import { SHARED_FOLDERS } from './temporary.ts';

const KERNEL_FOLDER = /^\/(?:proc|sys|dev(?!\/shm\/)|run(?!\/media\/))(?:\/|$)/;
/** Each costs about a millisecond. */
const MOST_STAGED = 24;

/** The file has octal escapes for spaces and the like. */
const mountPoints = (): string[] =>
  [...readFileSync('/proc/self/mountinfo', 'utf8').matchAll(/^(?:\S+ ){4}(\S+)/gm)].map(([, path = '']) =>
    path.replace(/\\(\d{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8))),
  );

/** An overlay there would bring back into sight what reads.ts hides. */
function isHidden(folder: string, command: ConfinedCommand): boolean {
  const { machine } = command;
  const { disk, dataFolder, hosts } = machine;
  const liesIn = (folders: string[]): boolean =>
    folders.some((each) => isWithin(folder, realPath(each, disk)));
  const stores = storesIn(disk.home).filter((store) => isWithin(folder, store));
  if (KERNEL_FOLDER.test(folder) || stores.length > 0 || liesIn([dataFolder])) return true;
  if (!liesIn(hosts.flatMap(({ folders }) => folders))) return false;
  const names = folder.toLowerCase().split('/').slice(1);
  const holdsGuarded = machine.places.some(
    ({ parts, isSealed }) =>
      isSealed && names.every((name, index) => [name, '*'].includes(parts[index] ?? '')),
  );
  const isHostFolder = hosts.some(({ folders }) => folders.some((each) => realPath(each, disk) === folder));
  return isHostFolder || (holdsGuarded && !scratchKind(folder, machine));
}

/**
 * The outermost folders in which something may be changed. The kernel refuses an overlay on a folder that has a mount
 * under it, so there the sub-folders that rules lead into are taken, and a file that a rule names is bound by itself.
 */
export function foldersToStage(
  command: ConfinedCommand,
  rules: WriteRules,
  bindings: Bindings,
  hasOverlays: boolean,
): string[] {
  const { disk } = command.machine;
  const workdir = command.mandate && workplaceOf(command);
  // The whole workdir is staged so that the agent can be told what was refused there. A home folder is too much for that.
  const own = workdir && !isWithin(disk.home, workdir) ? [{ path: workdir, isFolder: true }] : [];
  const reaches: Reach[] = [...own, ...rules.reaches()];
  const staged: string[] = [];
  let mounts: string[] | undefined;

  for (const { path, isFolder } of reaches) {
    const pin = bindings.above(path);
    if (pin?.kind === 'writable' || (pin && !rules.isGranted(path))) continue;
    if (!pin && staged.some((each) => isWithin(path, each))) continue;
    let folder = isFolder ? path : posix.dirname(path);
    while (folder !== '/' && !statOf(folder)?.isDirectory()) folder = posix.dirname(folder);
    if (SHARED_FOLDERS.includes(folder)) continue;
    mounts ??= mountPoints();
    const isCrossed = mounts.some((mount) => mount !== folder && isWithin(mount, folder));
    const isAbovePin = pin !== undefined && !isWithin(folder, pin.path);
    if (hasOverlays && !isCrossed && !isAbovePin && !isHidden(folder, command)) {
      if (!staged.includes(folder)) staged.push(folder);
    } else if (!isFolder) {
      const stats = statOf(path);
      const isAllowed =
        stats?.isFile() && rules.judge({ path, does: 'overwrite', kind: 'file' }).is === 'allowed';
      if (isAllowed && stats?.nlink === 1) bindings.bind(path);
    } else if (isCrossed && folder === path && reaches.length < 100 * MOST_STAGED) {
      const below = (disk.list(folder) ?? []).flatMap(({ name, kind }) =>
        kind === 'folder' ? childOf(folder, name) : [],
      );
      reaches.push(...below.filter((each) => rules.mayReach(each)).map((each) => ({ path: each, isFolder })));
    }
  }
  const isInner = (folder: string): boolean =>
    !bindings.above(folder) && staged.some((other) => other !== folder && isWithin(folder, other));
  return staged.filter((folder) => !isInner(folder)).slice(0, MOST_STAGED);
}
