// What the programs of one call touch, beyond what the call itself names. Plain JSON, safe to store.

export interface ProgramChange {
  /** Absolute, with links resolved. */
  path: string;
  /** `folder` stands for anything in a folder that is the program's own: a new one, or one that git ignores. */
  how: 'created' | 'changed' | 'deleted' | 'folder';
  /** It lies outside the folders that the job names, where someone else may well have made it. */
  isFar?: true;
}

/** What follows from the command alone. */
export interface KnownNeeds {
  changes: ProgramChange[];
  /** The command runs no other program whose effects are unknown. */
  isAll: boolean;
}

/** What was seen while a command ran. A list is absent if that could not be watched. */
export interface Sighting {
  changes?: ProgramChange[];
  /** There were too many files to look at them all. */
  isPartial?: true;
  /** Spelled as in `program_hosts`. */
  hosts?: string[];
}
