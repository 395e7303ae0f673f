// Whether a command only prints its help, or what it would do.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { readCommand, type Command } from './command.ts';
import { subcommandsIn } from './general.ts';
import { firstMatch } from './pattern.ts';
import type { ProgramTables } from './tables.ts';

const HELP = new Set(['--help', '-help']);

/** Among other options or before a value, these are a host, a way to show sizes, or the version to act on. */
const HELP_WHEN_ALONE = new Set(['-h', '--version']);

function asksForHelp({ args, words, options, table }: Command): boolean {
  if (options.some(({ name, value }) => HELP.has(name) && value === undefined)) return true;
  const subcommands = table?.options_first ? [] : subcommandsIn(words);
  if (args[0] === 'help') return subcommands.length === args.length;
  const last = args.at(-1) ?? '';
  return HELP_WHEN_ALONE.has(last) && !table?.options.has(last) && subcommands.length === args.length - 1;
}

export function commandRehearses(command: Command, tables: ProgramTables): boolean {
  const { table } = command;
  const dryRun = firstMatch(table?.dry_run.length ? table.dry_run : tables.general.dry_run, command);
  return asksForHelp(command) || (dryRun?.options.every(({ value }) => !value?.includes(UNKNOWN)) ?? false);
}

/** The arguments of inline code, or of a command that the run starts, are not the run's own. */
export const isRehearsal = (run: ProgramRun, tables: ProgramTables): boolean =>
  !run.code && commandRehearses(readCommand(run, tables), tables);
