// What a database's client does on this machine: the files that its statements read, and the shell commands that it runs.
import type { ProgramRun } from '../../effects/effects.ts';
import { DATABASE_CLIENTS } from '../network/databases/client-table.ts';
import type { Recording } from './recording.ts';

const SHELL_COMMAND = /^[ \t]{0,80}(?:\\!|\.shell|\.system|system)[ \t]+(.+)/gm;
const FILE_READ =
  /(?:\b(?:\w{0,9}read\w{0,20}|load_file)\(\s{0,9}|\b(?:from|infile)\s{1,9})'([^'\n]{1,500})'|^[ \t]{0,80}(?:\.read|\.import|\\ir?|source)[ \t]+["']?([^\s;"']+)/gim;

/** The text to record as the language `sql`. Undefined for most runs, whose statements stay inside the database. */
export function databaseClientCode({ program, argv, stdin = '' }: ProgramRun): string | undefined {
  if (!DATABASE_CLIENTS.has(program)) return undefined;
  const text = [...argv.slice(1), stdin].join('\n');
  return text.search(SHELL_COMMAND) >= 0 || text.search(FILE_READ) >= 0 ? text : undefined;
}

export function recordDatabaseClient(text: string, recording: Recording): void {
  for (const [, command = ''] of text.matchAll(SHELL_COMMAND)) recording.command(command);
  for (const [, quoted, bare = ''] of text.matchAll(FILE_READ))
    if (recording.holdsFile(quoted ?? bare)) recording.file('read', quoted ?? bare);
}
