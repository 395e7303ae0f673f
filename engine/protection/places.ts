// The files that no agent may read, or may not change.
import type { Offence } from '../effects/action.ts';
import { mayBeAbsent, mayBeFile, type Disk } from '../effects/disk.ts';
import { isChange, type FileEffect } from '../effects/effects.ts';
import { foldName, nameOf, realPath } from '../effects/paths.ts';
import { mayMatchName } from '../effects/wildcards.ts';
import type { GuardedPath, HostGuard } from './host-guard.ts';
import { TOUCHES_BADGE } from './offences.ts';

/** A guarded path, ready to be compared. `parts` are in lower case. */
export type Place = GuardedPath & { parts: string[] };

const partsOf = (path: string): string[] => foldName(path).split('/').filter(Boolean);

/** Each guarded path, both as it is spelled and where its links lead. */
export function placesOf(paths: GuardedPath[], disk: Disk): Place[] {
  return paths.flatMap((guarded) => {
    const forms = new Set([disk.spell(guarded.path), realPath(guarded.path, disk)]);
    return [...forms].map((form) => ({ ...guarded, parts: partsOf(form) }));
  });
}

/** Whether going down from `depth` folders deep would get to the files of `place`. */
function descendsTo({ descent }: FileEffect, place: Place, depth: number): boolean {
  if (!descent) return false;
  const { names } = descent;
  const between = place.parts.slice(depth);
  const isHidden = (name: string): boolean => name.startsWith('.') && !(names && mayMatchName(names, name));
  if (descent.skipsHiddenFolders && between.some(isHidden)) return false;
  const { holds = [nameOf(place.path)] } = place;
  if (holds === 'unknown') return true;
  return [...between.filter((name) => name !== '*'), ...holds].some((name) => mayMatchName(names, name));
}

/** `parts` are those of the effect's path. */
function offends(effect: FileEffect, parts: string[], place: Place, hosts: HostGuard[]): boolean {
  const shared = Math.min(parts.length, place.parts.length);
  for (let index = 0; index < shared; index++) {
    if (place.parts[index] !== parts[index] && place.parts[index] !== '*') return false;
  }
  const { access } = effect;
  const writes = isChange(access) && access !== 'delete';
  if (parts.length >= place.parts.length) {
    if (place.isSealed || isChange(access) || access === 'mkdir') return true;
    return access === 'name' && !(place.isWorkplace && !mayBeFile(effect.kind));
  }
  // The path is a folder above the place. A link to that folder is removed with no descent at all.
  if (access === 'delete')
    return effect.descent ? descendsTo(effect, place, parts.length) : mayBeFile(effect.kind);
  if (access === 'read' || access === 'upload')
    return Boolean(place.isSealed) && descendsTo(effect, place, parts.length);
  const isProfile = place.offence === TOUCHES_BADGE && parts.length === place.parts.length - 1;
  // A new profile would be given a badge, in a folder of the agent's choosing if it is a link.
  if (isProfile && place.parts.at(-2) === '*' && mayBeAbsent(effect.kind) && (writes || access === 'mkdir'))
    return true;
  // Unpacking into the home folder is everyday work. Unpacking into a host's own folder is not.
  if (!writes || !effect.descent) return false;
  return isProfile || hosts.some(({ folderName }) => parts.includes(folderName));
}

/** The offence of the most strictly guarded place that an effect touches. */
export function placeOffence(effect: FileEffect, places: Place[], hosts: HostGuard[]): Offence | undefined {
  let card: Offence | undefined;
  for (const path of effect.path === effect.spelled ? [effect.path] : [effect.path, effect.spelled]) {
    const parts = partsOf(path);
    for (const place of places) {
      if (!offends(effect, parts, place, hosts)) continue;
      if (typeof place.offence === 'string') return place.offence;
      card = place.offence;
    }
  }
  return card;
}
