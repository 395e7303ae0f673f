// The daily copies: making them, removing the old ones, and keeping erased inputs out of them.
import Database from 'better-sqlite3';
import { mkdirSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY, HOUR, MINUTE } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { BACKUPS_SCREEN, type BackupSummary, type CopyFile } from '../../protocol/backup.ts';
import { filesIn } from '../../system/paths.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import { lastEvent } from '../receipts/rows.ts';
import { freeBytes } from '../store/reserve.ts';
import { labelOf, publish, readBackup, writeBackup, writeLabel, writeUnsynced } from './backup-file.ts';
import { BACKUP_RECORDS, BADGES, SETUP } from './collections.ts';
import { backupName, copiesFolder, dailyCopies, replacedStores, untouchedCopies } from './copy-files.ts';
import { suggestsDamage } from './damage.ts';
import { addDocuments, clearCollections, readDocuments } from './documents.ts';
import { isSameChain } from './holes.ts';
import { withDraft } from './replacing.ts';
import { beginTransfer, dropTransfers } from './transfers.ts';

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

/** Gives `copy` the receipts and records of `current`, and leaves it its own setup and badges. */
async function renew(copy: CopyFile, current: string, problem: string | undefined): Promise<void> {
  const own = [...Object.keys(SETUP), BADGES];
  const { label, documents } = readBackup(copy, (old) => ({
    label: labelOf(old),
    documents: readDocuments(old, own),
  }));
  const draft = `${current}.renewed`;
  await copyFile(current, draft);
  const database = new Database(draft);
  try {
    writeUnsynced(database);
    clearCollections(database, own);
    addDocuments(database, documents);
    writeLabel(database, { at: label.at, head: label.head, problem });
  } finally {
    database.close();
  }
  for (const side of ['-wal', '-shm']) rmSync(copy.path + side, { force: true });
  await publish(draft, copy.path);
}

/** There must be only one for an open store, since its jobs take turns. */
export class Copies {
  readonly #parts: CopiesParts;
  readonly #stopping = new AbortController();
  #lastJob: Promise<unknown> = Promise.resolve();
  #cancelTimer?: () => void;
  /** Why the last daily copy was not made. */
  problem: string | undefined;

  constructor(parts: CopiesParts) {
    this.#parts = parts;
  }

  /** One at a time, so that no copy that began before an erasure is finished after the others were renewed. */
  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#lastJob.then(job);
    this.#lastJob = result.catch(() => undefined);
    return result;
  }

  #write(path: string): Promise<BackupSummary> {
    const { home, clock } = this.#parts;
    return writeBackup(filesIn(home).store, path, clock.now(), this.#stopping.signal);
  }

  /** Writes a backup for a client to download. */
  prepare(path: string): Promise<BackupSummary> {
    return this.#inTurn(() => {
      beginTransfer(path);
      return this.#write(path);
    });
  }

  /** False also for a copy that cannot be read. */
  #isOfThisChain(file: CopyFile): boolean {
    const { database } = this.#parts.store;
    try {
      return readBackup(file, (copy) => isSameChain(database, copy) ?? lastEvent(copy).seq === 0);
    } catch {
      return false;
    }
  }

  async #makeDaily(): Promise<void> {
    const { home, clock, store } = this.#parts;
    const [newest] = dailyCopies(home);
    if (newest && Math.abs(clock.now() - newest.at) < DAY && this.#isOfThisChain(newest)) return;
    const pragma = (name: string): number => store.database.pragma(name, { simple: true }) as number;
    const bytes = pragma('page_count') * pragma('page_size');
    mkdirSync(copiesFolder(home), { recursive: true, mode: 0o700 });
    rotate(home, bytes);
    // A copy must leave the store room to grow, and to be repaired.
    if (freeBytes(home) - bytes < Math.max(bytes, LEAST_ROOM_LEFT))
      throw new Refusal('disk_full', `the disk that holds ${home} has too little room left`);
    await this.#write(join(copiesFolder(home), backupName(clock.now())));
    rotate(home, 0);
  }

  #report(error: unknown): void {
    const isNews = this.problem === undefined;
    this.problem = `The daily copy of the store was not made: ${messageOf(error)}.`;
    if (suggestsDamage(error)) return this.#parts.onDamage();
    if (!isNews) return;
    const lines = [this.problem, 'It is tried again every hour.'];
    raiseNotice(this.#parts, { title: 'The store is not being copied', lines, route: BACKUPS_SCREEN });
  }

  /** Runs every hour, because a timer of a whole day would stand still while the machine sleeps. */
  async #catchUp(): Promise<void> {
    const { home, store, events } = this.#parts;
    this.#catchUpAfter(HOUR);
    try {
      dropTransfers(home, store, HOUR);
      if (store.collection(BACKUP_RECORDS).get('renewing')) await this.renewAll();
      await this.#inTurn(() => this.#makeDaily());
      this.problem = undefined;
    } catch (error) {
      if (!this.#stopping.signal.aborted) this.#report(error);
    } finally {
      events.changed('backup');
    }
  }

  #catchUpAfter(delay: number): void {
    const report = (error: unknown): void => console.error(messageOf(error));
    this.#cancelTimer = this.#parts.clock.after(delay, () => void this.#catchUp().catch(report));
  }

  /**
   * After an erasure, rewrites every copy so that none holds the erased input. Returns the files and folders of the
   * data folder that may still hold it.
   */
  renewAll(): Promise<string[]> {
    const { home, store, events } = this.#parts;
    const marks = store.collection<true>(BACKUP_RECORDS);
    marks.set('renewing', true);
    return this.#inTurn(async () => {
      const daily = dailyCopies(home);
      const copies = [...daily, ...replacedStores(home)];
      const left = dropTransfers(home, store, 0);
      await withDraft(home, async (draft) => {
        let current: Promise<BackupSummary> | undefined;
        for (const copy of copies) {
          try {
            // A replaced store of another chain is left alone, because nothing else holds that chain.
            if (!daily.includes(copy) && !this.#isOfThisChain(copy)) left.push(copy.path);
            else await renew(copy, draft.store, (await (current ??= this.#write(draft.store))).problem);
          } catch {
            this.#stopping.signal.throwIfAborted();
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

  start(): void {
    // The delay keeps the first copy out of the way of the calls that follow a login.
    this.#catchUpAfter(MINUTE);
  }

  async stop(): Promise<void> {
    this.#cancelTimer?.();
    this.#stopping.abort(new Refusal('stopped', 'Countersign stopped before the copy was whole.'));
    await this.#lastJob;
  }
}
