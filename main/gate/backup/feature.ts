import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { z } from 'zod';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { command, type RequestText } from '../command.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../feature.ts';
import { isDiskFull } from '../store/reserve.ts';
import { labelOf, readBackup, type WrittenBackup } from './backup-file.ts';
import { copiesOf } from './copies.ts';
import { backupName, copiesFolder, dailyCopies, replacedStores } from './copy-files.ts';
import { suggestsDamage } from './damage.ts';
import { restoreBackup, type Reopen } from './restore.ts';
import { describeRestore, fingerprintOf } from './restore-plan.ts';

const wholePath = z.string().max(4096).refine(isAbsolute, 'It must be a whole path');

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export function backupFeature(core: Core, reopen: Reopen) {
  const { home, store, clock } = core;
  const copies = copiesOf(core);

  async function create(given: string, replace: boolean): Promise<WrittenBackup> {
    if (store.database.memory) throw new Refusal('not_found', `${home} holds nothing to back up yet.`);
    const path = isFolder(given) || given.endsWith(sep) ? join(given, backupName(clock.now())) : given;
    const folder = dirname(path);
    if (!isFolder(folder)) throw new Refusal('invalid_input', `There is no folder ${folder}.`);
    if ((realpathSync(folder) + sep).startsWith(realpathSync(home) + sep))
      throw new Refusal('invalid_input', `Keep a backup outside ${home}, so that it outlasts that folder.`);
    if (existsSync(path) && !replace)
      throw new Refusal('exists', `${path} exists already. Choose another name, or replace it with --force.`);
    try {
      return await copies.writeTo(path);
    } catch (error) {
      if (error instanceof Refusal || suggestsDamage(error)) throw error;
      const cause = isDiskFull(error, folder) ? 'its disk is full' : messageOf(error);
      throw new Refusal('backup_failed', `The backup could not be written to ${path}: ${cause}.`);
    }
  }

  function review(path: string, caller: Caller): RequestText & { at: number; fingerprint: string } {
    // A badge reads no files, and an error would tell it what is at a path.
    if (caller.kind === 'badge' && !dailyCopies(home).some((copy) => copy.path === path))
      throw new Refusal('forbidden', 'An agent can ask only for one of the daily copies to be restored.');
    return readBackup(path, (backup) => ({
      ...describeRestore(path, store.database, backup),
      at: labelOf(backup).at,
      fingerprint: fingerprintOf(backup),
    }));
  }

  return {
    commands: {
      'backup.list': command({
        access: 'local',
        input: z.object({}),
        run: () => ({
          folder: copiesFolder(home),
          daily: dailyCopies(home),
          replaced: replacedStores(home),
          problem: copies.problem,
          suggestedName: backupName(clock.now()),
        }),
      }),
      /** Given a folder, it names the file itself. */
      'backup.create': command({
        access: 'local',
        input: z.object({ path: wholePath, replace: z.boolean().default(false) }),
        run: ({ path, replace }) => create(path, replace),
      }),
      'backup.review': command({
        access: 'local',
        input: z.object({ path: wholePath }),
        run: ({ path }, caller) => review(path, caller),
      }),
      /** `fingerprint` is from the review, and makes sure that the file is still the same. */
      'backup.restore': command({
        access: 'loosen',
        input: z.object({ path: wholePath, fingerprint: z.string().optional() }),
        describe({ path }, caller) {
          const { at, fingerprint, ...text } = review(path, caller);
          return text;
        },
        run({ path, fingerprint }, caller) {
          const reviewed = review(path, caller);
          return restoreBackup(core, reopen, path, fingerprint ?? reviewed.fingerprint);
        },
      }),
    },
    gaps: (caller) => (copies.problem && caller.kind !== 'badge' ? [copies.problem] : []),
    start: () => copies.start(),
    stop: () => copies.stop(),
  } satisfies Feature;
}
