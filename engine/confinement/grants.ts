// The changes that a confined command needs no further rule for, because its call showed them and was permitted.
import { isChange } from '../effects/effects.ts';
import { isWithin } from '../effects/paths.ts';
import { footprintOf, type FileFootprint } from '../mandate/footprint.ts';
import { partsToSpell } from '../mandate/secret-paths.ts';
import { SCRATCH_FOLDERS } from '../safeguards/files/known-folders.ts';
import { isFileUse, UNKNOWN_PART, type FileUse, type PlainEffect } from '../safeguards/plain-effect.ts';
import type { ConfinedCall } from './confinement.ts';

/** One thing that a command has done to one path. */
export interface Change {
  path: string;
  does: 'create' | 'overwrite' | 'delete';
  /** Of what is there afterwards, or of what is deleted. `special` is a pipe, a socket or a device. */
  kind: 'file' | 'folder' | 'link' | 'special';
  /** Where a link leads, as it is written. */
  target?: string;
  /** Only its time has changed. */
  isTouch?: boolean;
  /** What was there has been moved to a name that the job may write. */
  isMoved?: boolean;
  /** It holds what another file held, so it is not the run's own work. */
  isArrival?: boolean;
  /** This very command created it. */
  isOwn?: boolean;
}

export type Grant = FileFootprint & { isApproved?: true };

const ACCESS_OF: Partial<Record<FileUse['does'], Grant['access']>> = {
  create: 'create',
  change: 'overwrite',
  delete: 'delete',
};

function grantOf(effect: PlainEffect): Grant[] {
  if (!isFileUse(effect) || effect.path.includes(UNKNOWN_PART)) return [];
  const access = ACCESS_OF[effect.does];
  return access
    ? [{ access, path: effect.path, isApproved: true, ...(effect.descent && { tree: true }) }]
    : [];
}

/** A mandate has checked and charged the files of its call. A chat has the files on its card, and the host's notes. */
export function grantsOf({ mandate, call, effects, report, approved, machine }: ConfinedCall): Grant[] {
  if (mandate) {
    const { files } = footprintOf(call.tool, effects, machine.disk);
    const changed = files.filter(({ access }) => isChange(access) || access === 'mkdir');
    return [...changed, ...approved.flatMap(({ effect }) => grantOf(effect))];
  }
  const isNamedNote = (effect: PlainEffect): boolean =>
    isFileUse(effect) &&
    effect.place === 'scratch' &&
    !SCRATCH_FOLDERS.find(effect.path, machine.disk) &&
    effects.files.some(({ path }) => path === effect.path);
  return report.effects.filter((effect) => approved.length > 0 || isNamedNote(effect)).flatMap(grantOf);
}

export function grantCovers(grant: Grant, { path, does, kind, isMoved }: Change): boolean {
  const isBelow = path !== grant.path;
  if (isBelow && !(grant.tree && isWithin(path, grant.path))) return false;
  if (does === 'delete')
    return grant.access === 'delete' && (!grant.moved || Boolean(isMoved) || kind !== 'file');
  if (grant.access === 'delete' || (grant.access === 'mkdir' && kind !== 'folder')) return false;
  if (!isBelow) return true;
  const mayOverwrite = does === 'create' || grant.access !== 'create';
  return (
    grant.isApproved ?? (mayOverwrite && partsToSpell(path.slice(grant.path.length + 1), true).length === 0)
  );
}
