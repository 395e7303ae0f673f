// Puts a new store in the place of the old one, so that a crash at any point leaves one of them whole.
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Doubts } from '../calls/unconfirmed-runs.ts';
import { Grants } from '../grants/grants.ts';
import type { Clock } from '../../system/clock.ts';
import { HeadFile } from '../receipts/head-file.ts';
import type { Link } from '../receipts/link.ts';
import { Receipts } from '../receipts/receipts.ts';
import type { Store } from '../store/store.ts';
import { syncFile, syncFolder } from '../store/sync.ts';
import { filesIn } from '../../system/paths.ts';
import { BACKUP_EXTENSION, copiesFolder, namesIn, stampOf, storeFolder } from './copy-files.ts';
import type { CallRecords } from './holes.ts';

const DRAFT = 'draft-';
const COMMITTED = '.replacing';

/** A folder in which the next store is built. It then becomes the one that keeps the old store. */
export interface Draft {
  folder: string;
  store: string;
  head: string;
}

const draftIn = (folder: string): Draft => ({
  folder,
  store: join(folder, 'next.db'),
  head: join(folder, 'next.head'),
});

/** The draft is removed afterwards, unless it was committed. */
export async function withDraft<T>(home: string, work: (draft: Draft) => Promise<T>): Promise<T> {
  const draft = draftIn(mkdtempSync(join(storeFolder(home), DRAFT)));
  try {
    return await work(draft);
  } finally {
    rmSync(draft.folder, { recursive: true, force: true });
  }
}

/** The receipts of a draft. Its chain goes on from `head`, or else from the data folder's head file, as any start would. */
export function openRecords(
  home: string,
  draft: Draft,
  store: Store,
  clock: Clock,
  head?: Link,
): CallRecords {
  const present = filesIn(home).head;
  if (head) {
    const file = new HeadFile(draft.head);
    file.write({ ...head, synced: head.seq });
    file.close();
  } else if (existsSync(present)) {
    // The timestamp is kept, because the chain tells a power cut from removed receipts by the head file's age.
    cpSync(present, draft.head, { preserveTimestamps: true });
  }
  const ignore = (): void => undefined;
  const receipts = new Receipts(store, draft.head, clock, ignore);
  return { receipts, doubts: new Doubts(store, receipts, new Grants(store, receipts, clock, ignore)) };
}

/** Where the old store is kept once a draft has replaced it. */
export function keepingPlace(home: string, kind: 'damaged' | 'replaced', at: number): string {
  const folder = join(storeFolder(home), `${kind}-${stampOf(at)}`);
  return existsSync(folder) ? keepingPlace(home, kind, at + 1) : folder;
}

/** Each step can be run again after a crash. */
function swap(home: string, folder: string): void {
  const { store, head } = filesIn(home);
  const next = draftIn(folder);
  function replace(by: string, file: string, sideFiles: string[] = []): void {
    if (!existsSync(by)) return;
    for (const old of [...sideFiles, file].filter(existsSync)) renameSync(old, join(folder, basename(old)));
    syncFolder(storeFolder(home));
    renameSync(by, file);
  }
  replace(next.store, store, [`${store}-wal`, `${store}-shm`]);
  replace(next.head, head);
  renameSync(folder, folder.slice(0, -COMMITTED.length));
  syncFolder(storeFolder(home));
}

/** Makes the draft the store, and moves the old one, untouched, to `keptIn`. Neither may be open. */
export function commitDraft(home: string, draft: Draft, keptIn: string): void {
  for (const file of [draft.store, draft.head]) syncFile(file);
  syncFolder(draft.folder);
  renameSync(draft.folder, keptIn + COMMITTED);
  swap(home, keptIn + COMMITTED);
}

/** Finishes a replacement that was committed and then interrupted. */
export function finishReplacing(home: string): void {
  const folder = storeFolder(home);
  for (const name of namesIn(folder, new RegExp(`\\${COMMITTED}$`))) swap(home, join(folder, name));
}

/** Removes the half-written files that a crash left. The caller has just taken the lock. */
export function removeDrafts(home: string): void {
  for (const folder of [storeFolder(home), copiesFolder(home)]) {
    for (const name of namesIn(folder, new RegExp(`^${DRAFT}|\\.${BACKUP_EXTENSION}\\.part$`)))
      rmSync(join(folder, name), { recursive: true, force: true });
  }
}
