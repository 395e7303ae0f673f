// What a confined command sees of the disk.
import { isWithin } from '../../../engine/effects/paths.ts';

/** Where no mount says otherwise, everything can be read and nothing changed. A deeper mount lies over those above it. */
export type Mount = { path: string } & (
  | { kind: 'readable' | 'writable'; from?: string }
  /** A folder that shows only the mounts below it, and cannot be changed. */
  | { kind: 'empty' }
  /** A file that cannot be opened. */
  | { kind: 'masked' }
  /** Changes go to `upper`. Without it, they are lost when the command ends. */
  | { kind: 'overlay'; upper?: { folder: string; work: string } }
);

/** Of several mounts at one path, the last of these holds. */
const PRECEDENCE: Mount['kind'][] = ['readable', 'writable', 'overlay', 'empty', 'masked'];

/** In the order in which they are made. */
export function inOrder(mounts: Mount[]): Mount[] {
  const byPrecedence = mounts.toSorted(
    (one, other) => PRECEDENCE.indexOf(one.kind) - PRECEDENCE.indexOf(other.kind),
  );
  return [...new Map(byPrecedence.map((mount) => [mount.path, mount])).values()].sort(
    (one, other) => one.path.length - other.path.length,
  );
}

/** The mount through which the command sees a path. */
export const mountAt = (mounts: Mount[], path: string): Mount | undefined =>
  inOrder(mounts).findLast((mount) => isWithin(path, mount.path));
