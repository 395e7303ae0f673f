// What a confined command sees of the disk, as bubblewrap's options.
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

function optionsFor(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case 'readable':
      return ['--ro-bind-try', mount.from ?? path, path];
    case 'writable':
      return ['--bind', mount.from ?? path, path];
    case 'empty':
      return ['--tmpfs', path];
    case 'masked':
      // No device can be opened on this mount. Programs that look for an optional file, such as .env, pass over it.
      return ['--ro-bind', '/dev/null', path];
    case 'overlay': {
      const { upper } = mount;
      return [
        '--overlay-src',
        path,
        ...(upper ? ['--overlay', upper.folder, upper.work] : ['--tmp-overlay']),
        path,
      ];
    }
  }
}

/** In the order in which they are made. */
function inOrder(mounts: Mount[]): Mount[] {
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

export function mountOptions(mounts: Mount[]): string[] {
  const ordered = inOrder(mounts);
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--bind', '/proc', '/proc'],
    ...ordered.flatMap(optionsFor),
    // Last, because the mounts below such a folder need their mount points made in it.
    ...ordered.flatMap(({ kind, path }) => (kind === 'empty' ? ['--remount-ro', path] : [])),
  ];
}
