// The daily copies: making them, removing the old ones, and keeping erased inputs out of them.
import Database from 'better-sqlite3';
import { mkdirSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Core } from '../core.ts';
import { raiseNotice } from '../notices.ts';
import { filesIn } from '../../system/paths.ts';
import { freeBytes } from '../store/reserve.ts';
import {
  labelOf,
  LABELS,
  lastEvent,
  publish,
  readBackup,
  writeBackup,
  writeLabel,
  writeUnsynced,
} from './backup-file.ts';
import { BADGES, SETUP } from './collections.ts';
import {
  backupName,
  copiesFolder,
  dailyCopies,
  replacedStores,
  untouchedCopies,
  type CopyFile,
} from './copy-files.ts';
import { suggestsDamage } from './damage.ts';
import { addDocuments, clearCollections, readDocuments } from './documents.ts';
import { isSameChain } from './holes.ts';
import { withDraft } from './replacing.ts';

const COPIES_KEPT = 7;
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
// Out of the way of the calls that follow a login.
const FIRST_LOOK = 60_000;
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

/** A copy must leave the store room to grow, and to be repaired. */
function requireRoom(home: string, bytes: number): void {
  if (freeBytes(home) - bytes < Math.max(bytes, LEAST_ROOM_LEFT))
    throw new Refusal('disk_full', `the disk that holds ${home} has too little room left`);
}

/** Gives `copy` the receipts and records of `current`, and leaves it its own setup and badges. */
async function renew(copy: CopyFile, current: string, problem: string | undefined): Promise<void> {
  const own = [...Object.keys(SETUP), BADGES];
  const { label, documents } = readBackup(copy.path, (old) => ({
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

class Copies {
  readonly #core: Core;
  readonly #stopping = new AbortController();
  #lastJob: Promise<unknown> = Promise.resolve();
  #cancelTimer?: () => void;
  /** Why the last daily copy was not made. */
  problem: string | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  /** One at a time, so that no copy that began before an erasure is finished after the others were renewed. */
  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#lastJob.then(job);
    this.#lastJob = result.catch(() => undefined);
    return result;
  }

  #write(path: string): ReturnType<typeof writeBackup> {
    const { home, clock } = this.#core;
    return writeBackup(filesIn(home).store, path, clock.now(), this.#stopping.signal);
  }

  /** A backup where the founder wants it. */
  writeTo(path: string): ReturnType<typeof writeBackup> {
    return this.#inTurn(() => this.#write(path));
  }

  /** False also for a copy that cannot be read. */
  #isOfThisChain({ path }: CopyFile): boolean {
    try {
      return readBackup(
        path,
        (copy) => isSameChain(this.#core.store.database, copy) ?? lastEvent(copy).seq === 0,
      );
    } catch {
      return false;
    }
  }

  async #makeDaily(): Promise<void> {
    const { home, clock, store } = this.#core;
    const [newest] = dailyCopies(home);
    if (newest && Math.abs(clock.now() - newest.at) < DAY && this.#isOfThisChain(newest)) return;
    const pragma = (name: string): number => store.database.pragma(name, { simple: true }) as number;
    const bytes = pragma('page_count') * pragma('page_size');
    mkdirSync(copiesFolder(home), { recursive: true, mode: 0o700 });
    rotate(home, bytes);
    requireRoom(home, bytes);
    await this.#write(join(copiesFolder(home), backupName(clock.now())));
    rotate(home, 0);
  }

  #report(error: unknown): void {
    const isNews = this.problem === undefined;
    this.problem = `The daily copy of the store was not made: ${messageOf(error)}.`;
    if (suggestsDamage(error)) return this.#core.events.changed('store-failure');
    if (!isNews) return;
    const lines = [this.problem, 'It is tried again every hour.'];
    raiseNotice(this.#core, {
      title: 'The store is not being copied',
      lines,
      route: { screen: 'setup', id: 'backups' },
    });
  }

  /** Looks every hour, because a timer of a whole day would stand still while the machine sleeps. */
  async #keepUp(): Promise<void> {
    const { clock, events } = this.#core;
    this.#cancelTimer = clock.after(HOUR, () => this.#look());
    try {
      await this.#finishRenewing();
      await this.#inTurn(() => this.#makeDaily());
      this.problem = undefined;
    } catch (error) {
      if (!this.#stopping.signal.aborted) this.#report(error);
    } finally {
      events.changed('backup');
    }
  }

  #look(): void {
    this.#keepUp().catch((error: unknown) => console.error(messageOf(error)));
  }

  /**
   * After an erasure, rewrites every copy so that none holds the erased input. Returns the files and folders of the
   * data folder that may still hold it.
   */
  renewAll(): Promise<string[]> {
    const { home, store, events } = this.#core;
    const marks = store.collection<true>(LABELS);
    marks.set('renewing', true);
    return this.#inTurn(async () => {
      const daily = dailyCopies(home);
      const copies = [...daily, ...replacedStores(home)];
      const left: string[] = [];
      await withDraft(home, async (draft) => {
        let current: ReturnType<typeof writeBackup> | undefined;
        for (const copy of copies) {
          try {
            // A store that another chain has replaced is the only proof of its own receipts.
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

  async #finishRenewing(): Promise<void> {
    if (this.#core.store.collection(LABELS).get('renewing')) await this.renewAll();
  }

  start(): void {
    this.#cancelTimer = this.#core.clock.after(FIRST_LOOK, () => this.#look());
  }

  async stop(): Promise<void> {
    this.#cancelTimer?.();
    this.#stopping.abort(new Refusal('stopped', 'Countersign stopped before the copy was whole.'));
    await this.#lastJob;
  }
}

const copiesByCore = new WeakMap<Core, Copies>();

/** There is one for each open store, since its jobs must take turns. */
export function copiesOf(core: Core): Copies {
  const copies = copiesByCore.get(core) ?? new Copies(core);
  copiesByCore.set(core, copies);
  return copies;
}

export const renewCopies = (core: Core): Promise<string[]> => copiesOf(core).renewAll();
