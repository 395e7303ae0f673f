/**
 * `unknown`: the disk could not say, as in a folder that the app has no permission for. A file, a folder or
 * nothing may be there, and each user of the answer takes whichever is worse.
 */
export type PathKind = 'file' | 'folder' | 'unknown';

export const mayBeFile = (kind: PathKind | undefined): boolean => kind === 'file' || kind === 'unknown';
export const mayBeFolder = (kind: PathKind | undefined): boolean => kind === 'folder' || kind === 'unknown';
export const mayBeAbsent = (kind: PathKind | undefined): boolean => kind === undefined || kind === 'unknown';

export interface Located {
  /** With every symbolic link resolved, a dangling one included. */
  path: string;
  /** Absent when nothing is there. */
  kind?: PathKind;
}

export interface Entry {
  name: string;
  kind: 'file' | 'folder' | 'link';
}

/** A file whose present contents no commit holds, or a folder of such files. */
export interface Unsaved {
  path: string;
  state: 'changed' | 'untracked' | 'ignored';
}

export interface Clock {
  now: Date;
  /** The system's `date` is BSD's, as on macOS. */
  isBsd: boolean;
}

/** A read-only view of a file system. Paths are absolute, with `/`; on Windows, `C:\x` is `/c/x`. */
export interface Disk {
  home: string;
  /** Names that differ only in case or Unicode form are the same file. */
  foldsCase: boolean;
  /** Turns a path as this system's programs accept it into the form above, relative or not. */
  spell(path: string): string;
  /** Follows `..` after links, as the kernel does. */
  locate(path: string): Located;
  /** Empty when there is no such folder, and undefined when the disk cannot say what is in it. */
  list(folder: string): Entry[] | undefined;
  /** The text of a small, regular file. Undefined for anything else. */
  read(path: string): string | undefined;
  /** Asks git, which takes milliseconds. Undefined when it cannot say. */
  unsavedIn?(workTree: string): Unsaved[] | undefined;
  /** Runs work that waits for nothing, during which each question is put to the disk only once. */
  atOneMoment?<Result>(work: () => Result): Result;
  /** Tells which file a name with `$(date …)` in it stands for. Without it, that is unknown. */
  clock?(): Clock;
}
