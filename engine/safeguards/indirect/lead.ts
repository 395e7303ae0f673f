// A lead is something that a program goes on to run, and that its own arguments do not show as a command.
import type { Disk } from '../../effects/disk.ts';
import type { ProgramRun, Variables } from '../../effects/effects.ts';
import type { ShellText } from '../../effects/invocation.ts';
import type { Origin } from '../../effects/recorder.ts';
import type { ReportContext } from '../context.ts';

export type Lead = Pick<Origin, 'isFromDisk' | 'mounts'> & { variables?: Variables } & (
    | { shell: ShellText }
    | { argv: string[]; folder?: string }
    | { code: string; interpreter: string; args: string[] }
  );

export interface FileText {
  text: string;
  /** False where the call itself writes some of it. */
  isFromDisk: boolean;
}

/** Where leads are looked up. All of it counts against the limits of the call. */
export interface Sources {
  context: ReportContext;
  disk: Disk;
  /** What the file holds by the time that the command gets to it. A file of credentials is never read. */
  textOf(path: string): FileText | undefined;
  /** Whether the call writes the file. */
  writes(path: string): boolean;
  /** The aliases that earlier commands of the call define, by program and name: `git p`. */
  aliases: Map<string, string>;
  step(count: number): void;
}

export type LeadFinder = (run: ProgramRun, sources: Sources) => Lead[];

/** A line of a file of tasks, which a shell runs in `folder`. */
export const lineIn = ({ isFromDisk }: Pick<FileText, 'isFromDisk'>, text: string, folder: string): Lead => ({
  shell: { text, folder },
  isFromDisk,
});

/** The words that have the form `NAME=value`. */
export function settingsIn(words: string[]): Variables {
  const settings = words.map((word) => /^([\w.-]+):?=(.*)/s.exec(word)).filter((found) => found !== null);
  return Object.fromEntries(settings.map(([, name = '', value = '']) => [name, value]));
}
