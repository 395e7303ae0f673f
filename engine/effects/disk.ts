export type Kind = 'file' | 'folder';

export interface Located {
  /** With every symbolic link resolved, a dangling one included. */
  path: string;
  /** Absent when nothing is there. */
  kind?: Kind;
}

export interface Entry {
  name: string;
  kind: Kind | 'link';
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
  /** Empty when the folder cannot be read. */
  list(folder: string): Entry[];
}
