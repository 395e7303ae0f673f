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
import { createTransfers } from './transfers.ts';

export function backupFeature(parts: CopiesParts & RestoreParts) {
  const { home, store, clock } = parts;
  const transfers = createTransfers(home, store);
  const copies = createCopies(parts, transfers);

  async function needingRoom<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!isDiskFull(error, home)) throw error;
      throw new Refusal(
        'disk_full',
        `The disk that holds ${home} has no room for the restore. Nothing was changed.`,
      );
    }
  }

  const reviewFile = (path: string, name: string): RestoreReview =>
    readBackup(path, (backup) => reviewRestore(name, store.database, backup), name);

  function review(path: string): RestoreReview {
    const isCopy = [...dailyCopies(home), ...replacedStores(home)].some((copy) => copy.path === path);
    const name = isCopy ? path : transfers.uploadName(path);
    if (name === undefined)
      throw new Refusal('not_found', 'Countersign does not hold that backup any more. Choose it again.');
    return reviewFile(path, name);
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
        return { id, ...(await copies.prepare(id)) };
      },
      'backup.download': async ({ id, offset }) => ({
        base64: (await transfers.readChunk(id, offset)).toString('base64'),
      }),
      'backup.upload': async (chunk) => ({
        path: await needingRoom(() => transfers.writeChunk(chunk, (path) => reviewFile(path, chunk.name))),
      }),
      'backup.review': ({ path }) => review(path),
      'backup.restore': {
        describe({ path }) {
          const { title, lines, warnings, diff } = review(path);
          return { title, lines, warnings, diff };
        },
        async run({ path, fingerprint }) {
          const reviewed = review(path);
          const backup = { path, name: reviewed.name, fingerprint: fingerprint ?? reviewed.fingerprint };
          const restored = await needingRoom(() => restoreBackup(parts, backup));
          if (transfers.uploadName(path) !== undefined) transfers.end(path);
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
