import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { TEXT_PROGRAMS } from '../../effects/programs/text.ts';
import { readCommand, type Command } from './command.ts';
import { firstMatch } from './pattern.ts';
import type { ProgramTables } from './tables.ts';

/** These mean help only as the last argument, because with a value they are a host and the version to act on. */
const HELP_WHEN_LAST = new Set(['-h', '--version']);

function asksForHelp({ args, words, options }: Command): boolean {
  const isBare = (name: string): boolean =>
    options.some((option) => option.name === name && option.value === undefined);
  const last = args.at(-1) ?? '';
  return (
    isBare('--help') ||
    isBare('-help') ||
    (HELP_WHEN_LAST.has(last) && isBare(last)) ||
    (words[0]?.text === 'help' && words[0].at === 0)
  );
}

export function commandRehearses(command: Command, tables: ProgramTables): boolean {
  const { table } = command;
  const dryRun = firstMatch(table?.dry_run.length ? table.dry_run : tables.general.dry_run, command);
  return asksForHelp(command) || (dryRun?.options.every(({ value }) => !value?.includes(UNKNOWN)) ?? false);
}

/** Inline code runs whatever follows it. So do `grep key .env -h` and, on macOS, `cat .env --help`. */
export const mayRehearse = ({ code, argv, program }: ProgramRun): boolean =>
  !code && (argv.length <= 2 || !TEXT_PROGRAMS.has(program));

/** Whether the run only prints its help, or what it would do. The arguments of a command that it starts do not count. */
export const isRehearsal = (run: ProgramRun, tables: ProgramTables): boolean =>
  mayRehearse(run) && commandRehearses(readCommand(run, tables), tables);
