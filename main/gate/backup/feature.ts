import { randomUUID } from 'node:crypto';
import { Refusal } from '../../../engine/errors.ts';
import type { RestoreReview } from '../../protocol/backup.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { Handlers } from '../command.ts';
import type { Feature } from '../feature.ts';
import { isDiskFull } from '../store/reserve.ts';
import { readBackup } from './backup-file.ts';
import { createCopies, type CopiesParts } from './copies.ts';
import { backupName, copiesFolder, dailyCopies, replacedStores } from './copy-files.ts';
import { restoreBackup, type RestoreParts } from './restore.ts';
import { reviewRestore } from './restore-plan.ts';
import { endTransfer, readChunk, transferPath, uploadName, writeChunk } from './transfers.ts';

export function backupFeature(parts: CopiesParts & RestoreParts) {
  const { home, store, clock } = parts;
  const copies = createCopies(parts);

  async function needingRoom<T>(purpose: 'backup' | 'restore', work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!isDiskFull(error, home)) throw error;
      throw new Refusal(
        'disk_full',
        `The disk that holds ${home} has no room for the ${purpose}. Nothing was changed.`,
      );
    }
  }

  function review(path: string): RestoreReview {
    const isCopy = [...dailyCopies(home), ...replacedStores(home)].some((copy) => copy.path === path);
    const name = isCopy ? path : uploadName(home, path);
    if (name === undefined)
      throw new Refusal('not_found', 'Countersign does not hold that backup any more. Choose it again.');
    return readBackup(path, (backup) => reviewRestore(name, store.database, backup), name);
  }

  return {
    commands: {
      'backup.list': () => ({
        dataFolder: home,
        hasStore: !store.database.memory,
        folder: copiesFolder(home),
        daily: dailyCopies(home),
        replaced: replacedStores(home),
        problem: copies.problems()[0],
        suggestedName: backupName(clock.now()),
      }),
      async 'backup.prepare'() {
        const id = randomUUID();
        const summary = await needingRoom('backup', () => copies.prepare(transferPath(home, 'download', id)));
        return { id, ...summary };
      },
      'backup.download': async ({ id, offset }) => ({
        base64: await readChunk(transferPath(home, 'download', id), offset),
      }),
      async 'backup.upload'(chunk) {
        const path = transferPath(home, 'upload', chunk.name);
        await needingRoom('restore', () => writeChunk(path, chunk));
        return { path };
      },
      'backup.review': ({ path }) => review(path),
      'backup.restore': {
        describe({ path }) {
          const { title, lines, warnings, diff } = review(path);
          return { title, lines, warnings, diff };
        },
        async run({ path, fingerprint }) {
          const reviewed = review(path);
          const backup = { path, name: reviewed.name, fingerprint: fingerprint ?? reviewed.fingerprint };
          const restored = await needingRoom('restore', () => restoreBackup(parts, backup));
          if (uploadName(home, path) !== undefined) endTransfer(path);
          return restored;
        },
      },
    } satisfies Handlers,
    renewCopies: copies.renewAll,
    gaps: (caller) => (askingProfile(caller) ? [] : copies.problems()),
    start: copies.start,
    stop: copies.stop,
  } satisfies Feature & { renewCopies: unknown };
}
