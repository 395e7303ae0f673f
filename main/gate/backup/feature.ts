import { randomUUID } from 'node:crypto';
import { Refusal } from '../../../engine/errors.ts';
import type { Restored, RestoreReview } from '../../protocol/backup.ts';
import { askingProfile } from '../callers.ts';
import type { Handlers } from '../command.ts';
import type { Feature } from '../feature.ts';
import { isDiskFull } from '../store/reserve.ts';
import { readBackup, type BackupFile } from './backup-file.ts';
import { Copies, type CopiesParts } from './copies.ts';
import { backupName, copiesFolder, dailyCopies, replacedStores } from './copy-files.ts';
import { restoreBackup, type RestoreParts } from './restore.ts';
import { reviewRestore } from './restore-plan.ts';
import { endTransfer, findUpload, readChunk, transferPath, writeChunk } from './transfers.ts';

export function backupFeature(parts: CopiesParts & RestoreParts) {
  const { home, store, clock } = parts;
  const copies = new Copies(parts);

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

  function dailyCopy(path: string): BackupFile {
    if (dailyCopies(home).some((copy) => copy.path === path)) return { path };
    throw new Refusal('forbidden', 'An agent can ask only for one of the daily copies to be restored.');
  }

  function copyOrUpload(path: string): BackupFile {
    const copy = [...dailyCopies(home), ...replacedStores(home)].find((each) => each.path === path);
    const file = copy ?? findUpload(home, path);
    if (!file)
      throw new Refusal('not_found', 'Countersign does not hold that backup any more. Choose it again.');
    return file;
  }

  const review = (file: BackupFile): RestoreReview =>
    readBackup(file, (backup) => reviewRestore(file.name ?? file.path, store.database, backup));

  const restoring = (find: (path: string) => BackupFile) => ({
    describe({ path }: { path: string }) {
      const { at, fingerprint, ...text } = review(find(path));
      return text;
    },
    async run({ path, fingerprint }: { path: string; fingerprint?: string }): Promise<Restored> {
      const file = find(path);
      const reviewed = review(file);
      const backup = { path, name: file.name ?? path, fingerprint: fingerprint ?? reviewed.fingerprint };
      const restored = await needingRoom('restore', () => restoreBackup(parts, backup));
      if (findUpload(home, path)) endTransfer(path);
      return restored;
    },
  });

  return {
    commands: {
      'backup.list': () => ({
        dataFolder: home,
        hasStore: !store.database.memory,
        folder: copiesFolder(home),
        daily: dailyCopies(home),
        replaced: replacedStores(home),
        problem: copies.problem,
        suggestedName: backupName(clock.now()),
      }),
      async 'backup.prepare'() {
        const id = randomUUID();
        return {
          id,
          ...(await needingRoom('backup', () => copies.prepare(transferPath(home, 'download', id)))),
        };
      },
      'backup.download': async ({ id, offset }) => ({
        base64: await readChunk(transferPath(home, 'download', id), offset),
      }),
      async 'backup.upload'(chunk) {
        const path = transferPath(home, 'upload', chunk.name);
        await needingRoom('restore', () => writeChunk(path, chunk));
        return { path };
      },
      'backup.review': ({ path }) => review(copyOrUpload(path)),
      'backup.restore': restoring(copyOrUpload),
      'backup.restoreDaily': restoring(dailyCopy),
    } satisfies Handlers,
    renewCopies: () => copies.renewAll(),
    gaps: (caller) => (copies.problem && !askingProfile(caller) ? [copies.problem] : []),
    start: () => copies.start(),
    stop: () => copies.stop(),
  } satisfies Feature & { renewCopies: unknown };
}
