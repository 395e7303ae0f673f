// Puts a new store in the place of the old one, so that a crash at any point leaves one of them whole.
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesIn } from '../../system/paths.ts';
import { syncFile, syncFolder } from '../store/sync.ts';
import { copiesFolder, pathsIn, stampOf, storeFolder } from './copy-files.ts';

const COMMITTED = '.replacing';

/** A folder in which the next store is built. It then becomes the one that keeps the old store. */
export interface StoreDraft {
  folder: string;
  store: string;
  head: string;
}

const draftIn = (folder: string): StoreDraft => ({
  folder,
  store: join(folder, 'next.db'),
  head: join(folder, 'next.head'),
});

/** The draft is removed afterwards, unless it was committed. */
export async function withDraft<T>(home: string, work: (draft: StoreDraft) => Promise<T>): Promise<T> {
  const draft = draftIn(mkdtempSync(join(storeFolder(home), 'draft-')));
  try {
    return await work(draft);
  } finally {
    rmSync(draft.folder, { recursive: true, force: true });
  }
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
export function commitDraft(home: string, draft: StoreDraft, keptIn: string): void {
  for (const file of [draft.store, draft.head]) syncFile(file);
  syncFolder(draft.folder);
  renameSync(draft.folder, keptIn + COMMITTED);
  swap(home, keptIn + COMMITTED);
}

/** Finishes a replacement that was committed and then interrupted. */
export function finishReplacing(home: string): void {
  for (const folder of pathsIn(storeFolder(home), /\.replacing$/)) swap(home, folder);
}

/** Removes the half-written files and the unfinished transfers that a crash left. The caller has just taken the lock. */
export function removeDrafts(home: string): void {
  const left = [
    ...pathsIn(storeFolder(home), /^draft-/),
    ...pathsIn(copiesFolder(home), /^download-|^incoming-|\.part$/),
  ];
  for (const path of left) rmSync(path, { recursive: true, force: true });
}
