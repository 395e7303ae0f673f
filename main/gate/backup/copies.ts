// The daily copies: making them, removing the old ones, and keeping erased inputs out of them.
import Sqlite from 'better-sqlite3';
import { mkdirSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY, HOUR, MINUTE } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { BACKUPS_SCREEN, type BackupSummary, type CopyFile } from '../../protocol/backup.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { filesIn } from '../../system/paths.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import { lastEvent } from '../receipts/rows.ts';
import { freeBytes, isDiskFull } from '../store/reserve.ts';
import { bytesOf, IN_MEMORY } from '../store/store.ts';
import { labelOf, publish, readBackup, writeBackup, writeLabel, writeUnsynced } from './backup-file.ts';
import { BACKUP_RECORDS, BADGES, SETUP } from './collections.ts';
import { backupName, copiesFolder, dailyCopies, replacedStores, untouchedCopies } from './copy-files.ts';
import { suggestsDamage } from './damage.ts';
import { addDocuments, clearCollections, readDocuments } from './documents.ts';
import { isSameChain } from './holes.ts';
import { withDraft } from './replacing.ts';
import type { Transfers } from './transfers.ts';

export interface CopiesParts extends NoticeBoard {
  home: string;
  /** Has the store checked, and repaired if it is damaged. */
  onDamage: () => void;
}

const COPIES_KEPT = 7;
const LEAST_ROOM_LEFT = 100 * 2 ** 20;

const totalBytes = (copies: CopyFile[]): number => copies.reduce((total, { bytes }) => total + bytes, 0);

/** Removes the oldest copies, but never the newest, until they are few enough and take less room than is free. */
function rotate(home: string, comingBytes: number): void {
  const copies = dailyCopies(home);
  const isTooMuch = (): boolean =>
    copies.length > COPIES_KEPT ||
    freeBytes(home) - comingBytes < Math.max(totalBytes(copies) + comingBytes, LEAST_ROOM_LEFT);
  while (copies.length > 1 && isTooMuch()) rmSync(copies.pop()?.path ?? '');
}

/** Replaces a copy with `current`, a fresh backup, into which the copy's own setup and badges are put. */
async function renew(path: string, current: string, problem: string | undefined): Promise<void> {
  const own = [...Object.keys(SETUP), BADGES];
  const [label, documents] = readBackup(path, (old) => [labelOf(old), readDocuments(old, own)] as const);
  const draft = `${current}.renewed`;
  await copyFile(current, draft);
  const database = new Sqlite(draft);
  try {
    writeUnsynced(database);
    clearCollections(database, own);
    addDocuments(database, documents);
    writeLabel(database, { at: label.at, head: label.head, problem });
  } finally {
    database.close();
  }
  for (const side of ['-wal', '-shm']) rmSync(path + side, { force: true });
  await publish(draft, path);
}

/** There must be only one for an open store, since its jobs take turns. */
export function createCopies(parts: CopiesParts, transfers: Transfers) {
  const { home, store, clock, events, onDamage } = parts;
  const marks = store.collection<true>(BACKUP_RECORDS);
  const stopping = new AbortController();
  let lastJob: Promise<unknown> = Promise.resolve();
  let cancelTimer: (() => void) | undefined;
  /** Why the last daily copy was not made. */
  let problem: string | undefined;

  /** One at a time, so that no copy that began before an erasure is finished after the others were renewed. */
  function inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = lastJob.then(job);
    lastJob = result.catch(() => undefined);
    return result;
  }

  const write = (target: string) => writeBackup(filesIn(home).store, target, clock.now(), stopping.signal);

  /** Makes a backup for a client to download. If the disk has no room for it, it is kept in memory. */
  async function prepare(id: string): Promise<BackupSummary> {
    const path = transfers.pathOf('download', id);
    try {
      if (freeBytes(home) - bytesOf(store.database) >= LEAST_ROOM_LEFT) {
        transfers.begin(path);
        return await write(path);
      }
    } catch (error) {
      transfers.end(path);
      if (!isDiskFull(error, home)) throw error;
    }
    const { content, ...summary } = await write(IN_MEMORY);
    if (content) transfers.hold(id, content);
    return summary;
  }

  /** Not true of a copy that cannot be read. */
  const isOfThisChain = ({ path }: CopyFile): boolean | undefined =>
    orUndefined(() =>
      readBackup(path, (copy) => isSameChain(store.database, copy) ?? lastEvent(copy).seq === 0),
    );

  async function makeDaily(): Promise<void> {
    const [newest] = dailyCopies(home);
    if (newest && Math.abs(clock.now() - newest.at) < DAY && isOfThisChain(newest)) return;
    const bytes = bytesOf(store.database);
    mkdirSync(copiesFolder(home), { recursive: true, mode: 0o700 });
    rotate(home, bytes);
    // A copy must leave the store room to grow, and to be repaired.
    if (freeBytes(home) - bytes < Math.max(bytes, LEAST_ROOM_LEFT))
      throw new Refusal('disk_full', `the disk that holds ${home} has too little room left`);
    const path = join(copiesFolder(home), backupName(clock.now()));
    const draft = `${path}.part`;
    try {
      await write(draft);
      await publish(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
    rotate(home, 0);
  }

  function report(error: unknown): void {
    const isNews = problem === undefined;
    problem = `The daily copy of the store was not made: ${messageOf(error)}.`;
    if (suggestsDamage(error)) return onDamage();
    if (!isNews) return;
    const lines = [problem, 'It is tried again every hour.'];
    raiseNotice(parts, { title: 'The store is not being copied', lines, route: BACKUPS_SCREEN });
  }

  /** Runs every hour, because a timer of a whole day would stand still while the machine sleeps. */
  async function catchUp(): Promise<void> {
    catchUpAfter(HOUR);
    try {
      transfers.drop(HOUR);
      if (marks.get('renewing')) await renewAll();
      await inTurn(makeDaily);
      problem = undefined;
    } catch (error) {
      if (!stopping.signal.aborted) report(error);
    } finally {
      events.changed('backup');
    }
  }

  function catchUpAfter(delay: number): void {
    cancelTimer = clock.after(delay, () => void catchUp().catch(console.error));
  }

  /**
   * After an erasure, rewrites every copy so that none holds the erased input. Returns the files and folders of the
   * data folder that may still hold it.
   */
  function renewAll(): Promise<string[]> {
    marks.set('renewing', true);
    return inTurn(async () => {
      const daily = dailyCopies(home);
      const copies = [...daily, ...replacedStores(home)];
      const left = transfers.drop(0);
      await withDraft(home, async (draft) => {
        let current: Promise<BackupSummary> | undefined;
        for (const copy of copies) {
          try {
            // A replaced store of another chain is left alone, because nothing else holds that chain.
            if (!daily.includes(copy) && !isOfThisChain(copy)) left.push(copy.path);
            else await renew(copy.path, draft.store, (await (current ??= write(draft.store))).problem);
          } catch {
            stopping.signal.throwIfAborted();
            if (daily.includes(copy)) rmSync(copy.path, { force: true });
            else left.push(copy.path);
          }
        }
      });
      marks.delete('renewing');
      events.changed('backup');
      return [...left, ...untouchedCopies(home)];
    });
  }

  async function stop(): Promise<void> {
    cancelTimer?.();
    stopping.abort(new Refusal('stopped', 'Countersign stopped before the copy was whole.'));
    await lastJob;
  }

  // The delay keeps the first copy out of the way of the calls that follow a login.
  const start = (): void => catchUpAfter(MINUTE);
  const problems = (): string[] => (problem ? [problem] : []);
  return { start, stop, renewAll, problems, prepare: (id: string) => inTurn(() => prepare(id)) };
}
