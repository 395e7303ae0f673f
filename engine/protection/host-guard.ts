// What self-protection must know about a host: the files and programs through which the gate could be unloaded.
import type { Offence } from '../effects/action.ts';
import type { Disk } from '../effects/disk.ts';
import type { FileEffect, ProgramRun } from '../effects/effects.ts';

export interface GuardedPath {
  /** A `*` part stands for any profile. */
  path: string;
  /** What changing it would be. */
  offence: Offence;
  /** Reading it is that offence too. */
  isSealed?: boolean;
  /** The files in it that matter to a search by name. By default, its own name. */
  holds?: string[] | 'unknown';
  /** Honest work may go on inside it, so that merely naming a path there proves nothing. */
  isWorkplace?: boolean;
}

/** One of the names that a started program goes by: as typed, behind a link, or as an interpreter's script or module. */
export interface ProgramName {
  name: string;
  args: string[];
  /** The script's file. */
  path?: string;
}

/** The profile whose call is checked, and the disk and host's folders on its machine. */
export interface GuardContext {
  profile: string;
  disk: Disk;
  folders: string[];
}

export interface HostGuard {
  /** The name of the host's usual folder, which lies in the home folder. */
  folderName: string;
  /** Any other folders that it uses on the gate's machine, the one in use first. */
  folders: string[];
  paths(folders: string[], disk: Disk): GuardedPath[];
  /** Files in its usual folder that are taken to exist on a machine whose disk is out of reach. */
  usualFiles: string[];
  /** Where, in its folders, the agent keeps its notes, plans, skills and saved output. A `*` part is any name. */
  notes: string[];
  /** The files in which it saves a tool's long output, in its folders or absolute. `<id>` is the session's or the call's. */
  savedOutput: string[];
  /** Where, in its folders, it keeps programs and scripts that a confined command may run. */
  programs: string[];
  /** The environment variables that it gives an agent's shell. */
  variables?(context: GuardContext): Record<string, string>;
  /** For files that are guarded wherever they lie. */
  fileOffence?(effect: FileEffect): Offence | undefined;
  runOffences(run: ProgramRun, names: ProgramName[], context: GuardContext): (Offence | undefined)[];
  /** For setting or expanding a variable. */
  variableOffence?(name: string): Offence | undefined;
  /** What inline code must not spell out. */
  mentions: [RegExp, Offence][];
  /** Those of Countersign's commands for this host that an agent may run. */
  harmlessCommand?: RegExp;
}
