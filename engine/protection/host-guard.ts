// What self-protection must know about a host: the files and programs through which the gate could be unloaded.
import type { Offence } from '../effects/action.ts';
import type { Disk } from '../effects/disk.ts';
import type { FileEffect } from '../effects/effects.ts';

export interface GuardedPath {
  /** A `*` part stands for any profile. */
  path: string;
  /** Completes "would touch …". */
  what: string;
  /** Not even reading it is allowed. */
  isSealed?: boolean;
  /** Changing it needs a card with this reason, and is not denied. */
  cardReason?: string;
  /** The files in it that matter to a search by name. By default, its own name. */
  holds?: string[] | 'unknown';
  /** Honest work may go on inside it, so that merely naming a path there proves nothing. */
  isWorkplace?: boolean;
}

/** A program that a call starts, under one of the names that it goes by. */
export interface ProgramStart {
  name: string;
  args: string[];
  variables: Record<string, string>;
}

/** The agent whose call is checked, and the machine that it is on. */
export interface Asker {
  profile: string;
  disk: Disk;
  /** The folders of the host that is being guarded. */
  folders: string[];
}

export interface HostGuard {
  /** The name of its settings folder, in a home folder or a project. */
  folderName: string;
  /** Where this machine's settings put that folder, beside the usual place in the home folder. */
  folders(): string[];
  paths(folders: string[], disk: Disk): GuardedPath[];
  /** Files under its folder that are taken to exist on a machine whose disk is out of reach. */
  usualFiles: string[];
  /** The environment variables that it gives an agent's shell. */
  variables?(asker: Asker): Record<string, string>;
  /** For files that are guarded wherever they lie. */
  fileOffence?(effect: FileEffect): Offence | undefined;
  programOffence(start: ProgramStart, asker: Asker): Offence | undefined;
  /** For setting or expanding a variable. */
  variableOffence?(name: string): Offence | undefined;
  /** What inline code must not spell out. */
  mentions: [RegExp, Offence][];
}
