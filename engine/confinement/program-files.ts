// The files that a job's programs may change freely, and those that they make by the way.
import type { Disk } from '../effects/disk.ts';
import { absolute, isWithin, nameOf, tidy } from '../effects/paths.ts';
import type { CompiledMandate } from '../mandate/check.ts';
import { placeOf } from '../mandate/path-rules.ts';
import type { Machine } from '../protection/machine.ts';
import { isLitter } from '../safeguards/files/disposable.ts';
import { SCRATCH_FOLDERS } from '../safeguards/files/known-folders.ts';
import { MACHINE_PATHS, SYSTEM } from '../safeguards/files/machine-paths.ts';
import { isObeyedByHosts } from './obeyed.ts';

/** A path that a command may change, or with `isFolder`, one in which it may change something. */
export interface Reach {
  path: string;
  isFolder: boolean;
}

/** Programs make these unasked, and do without them. Even `git status` rewrites the index. */
export const BY_PRODUCT = /\/(?:__pycache__|\.(?:pytest|mypy|ruff)_cache)(?:\/|$)|\/\.git\/index$/;

/** The part of a rule's path before its first wildcard or slot. */
export function reachOf(place: string, workdir: string): Reach {
  const at = place.search(/[*?]|<n>|<date>/);
  const spelled = at < 0 ? place : place.slice(0, place.lastIndexOf('/', at) + 1);
  return { path: tidy(absolute(spelled, workdir)), isFolder: at >= 0 };
}

/** Whether it is a start-up file, a schedule, a service or the like. */
export const startsPrograms = (path: string, disk: Disk): boolean =>
  (MACHINE_PATHS.find(path, disk)?.value ?? SYSTEM) !== SYSTEM;

/** Whether `program_writes` covers the path. Its wildcards reach neither what hosts obey nor the machine's start-up files. */
export function isProgramFile(
  path: string,
  { programWrites, base }: CompiledMandate,
  machine: Machine,
): boolean {
  if (!programWrites.covers(placeOf(path, base))) return false;
  const [spelled = '/'] = programWrites.places
    .map((place) => reachOf(place, base.workdir).path)
    .filter((reach) => isWithin(path, reach))
    .sort((one, other) => other.length - one.length);
  const names = path.slice(spelled.length).split('/');
  return (
    !names.some((name) => isObeyedByHosts(name, machine)) &&
    (!startsPrograms(path, machine.disk) || startsPrograms(spelled, machine.disk))
  );
}

/** Whether a change that no rule allows can be dropped without telling anyone. */
export function isByProduct(path: string, workplace: string | undefined, machine: Machine): boolean {
  if (BY_PRODUCT.test(path) || isLitter(nameOf(path))) return true;
  // Packages are often published with their authors' own agent settings.
  const [, inPackages] = path.split(/\/(?:node_modules|site-packages)\/(.*)/s);
  if (inPackages?.split('/').some((name) => isObeyedByHosts(name, machine))) return true;
  return (
    SCRATCH_FOLDERS.find(path, machine.disk)?.value === 'cache' && !(workplace && isWithin(path, workplace))
  );
}
