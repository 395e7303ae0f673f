// Package caches. A session sees what the real ones hold, and what it adds to them ends with it.
import { existsSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Disk } from '../../../../../engine/effects/disk.ts';
import { isWithin, realPath } from '../../../../../engine/effects/paths.ts';
import { cachesIn } from '../../../../../engine/safeguards/files/known-folders.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { SandboxPrograms } from '../findings.ts';
import { CACHE_VARIABLES } from '../../cache-variables.ts';
import type { Mount } from '../../mounts.ts';
import type { ConfinedCommand, Part } from '../../part.ts';
import { LinuxSession } from '../session.ts';

/** A program is sent here when its cache does not exist, or is not in its usual place. */
const OWN_CACHES = '/var/tmp/countersign-caches';

const cachesOf = new WeakMap<LinuxSession, Mount[]>();

/** `pyenv rehash` and the like run after every install, and fail it if they cannot write. */
const SHIMS = ['.pyenv/shims', '.rbenv/shims', '.asdf/shims', '.local/share/mise/shims'];
/** No variable moves only these. Each is made if the folder above it exists. */
const MADE = ['.cache', '.cargo/registry', '.cargo/git', '.m2/repository', '.ivy2/cache'];

function existing(folders: string[], disk: Disk): string[] {
  const found = folders.map((folder) => disk.locate(folder));
  return found.flatMap(({ path, kind }) => (kind === 'folder' && !isWithin(disk.home, path) ? path : []));
}

/**
 * The overlays are mounted once, for all of a session's commands. They lie in /dev/shm, because a mount under the home
 * folder would keep a command from having an overlay there. Where overlays fail, the session's caches start empty.
 */
export async function startWithCaches(
  programs: SandboxPrograms,
  folder: string,
  disk: Disk,
): Promise<LinuxSession> {
  for (const name of MADE) orUndefined(() => mkdirSync(join(disk.home, name), 0o700));
  const shims = existing(
    SHIMS.map((name) => join(disk.home, name)),
    disk,
  );
  const caches = [...existing(cachesIn(disk.home), disk), ...shims].map((path, index) => {
    const [upper = '', work = ''] = ['upper', 'work'].map((name) => join(folder, 'caches', `${index}`, name));
    for (const each of [upper, work]) mkdirSync(each, { recursive: true });
    return { path, upper, work, name: `${index}` };
  });
  const views = caches.length > 0 ? orUndefined(() => mkdtempSync('/dev/shm/countersign-')) : undefined;
  let overlaid: LinuxSession | undefined;
  if (views) {
    const options = caches.flatMap(({ path, upper, work, name }) => [
      ...['--overlay-src', path],
      ...['--overlay', upper, work, join(views, name)],
    ]);
    overlaid = await LinuxSession.start(programs, folder, ['--tmpfs', views, ...options]).catch(
      () => undefined,
    );
    void Promise.resolve(overlaid?.ended).then(() => orUndefined(() => rmdirSync(views)));
  }
  const session = overlaid ?? (await LinuxSession.start(programs, folder));
  const sourceOf = ({ name, upper }: (typeof caches)[number]): string =>
    overlaid && views ? join(views, name) : upper;
  cachesOf.set(
    session,
    caches
      .filter(({ path }) => overlaid ?? !shims.includes(path))
      .map((cache) => ({ kind: 'writable', path: cache.path, from: sourceOf(cache) })),
  );
  return session;
}

export function cachesFor({
  session,
  hostVariables,
  machine: { disk },
}: ConfinedCommand<LinuxSession>): Required<Pick<Part, 'mounts' | 'variables'>> {
  const mounts = (cachesOf.get(session) ?? []).filter(({ path }) => existsSync(path));
  const elsewhere = Object.entries(CACHE_VARIABLES).filter(([name, usual]) => {
    const path = realPath(hostVariables[name] ?? usual, disk);
    return !mounts.some((mount) => isWithin(path, mount.path));
  });
  return { mounts, variables: Object.fromEntries(elsewhere.map(([name]) => [name, join(OWN_CACHES, name)])) };
}
