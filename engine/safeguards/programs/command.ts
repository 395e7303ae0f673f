// Reads a run by its program's table: its own words and options, and the command that it hands on.
import type { ProgramRun, Variables } from '../../effects/effects.ts';
import { programName } from '../../effects/program-run.ts';
import { readWords, type CommandWords } from './command-words.ts';
import { firstMatch } from './pattern.ts';
import type { ProgramTable, ProgramTables } from './tables.ts';

type Started = Pick<ProgramRun, 'argv' | 'variables' | 'expands'> & { exported?: Variables };

const HAND_OVERS = ['starts', 'starts_inside', 'script'] as const;
type HandOver = (typeof HAND_OVERS)[number];

export interface Command extends CommandWords {
  /** The program as it was written. */
  path: string;
  variables: Variables;
  /** The variables of the agent's environment whose values are in its words. */
  expands: string[];
  /** What the call exports anywhere. It may not reach this command, so it never makes the command harmless. */
  exported: Variables;
  table?: ProgramTable;
  /** What follows its own arguments, and the key of its table that says so. */
  inner?: { by: HandOver; argv: string[] };
}

/** `npx @railway/cli` runs `railway`. */
const nameIn = (path: string): string => programName(/^@([\w-]+)\/cli$/.exec(path)?.[1] ?? path);

/** Where the command after one of the patterns begins among the arguments. */
function innerStart(by: HandOver, command: Command): number | undefined {
  const match = firstMatch(command.table?.[by] ?? [], command);
  if (!match) return undefined;
  // A pattern for a script may end with the script's own name, as `run *.ts` does.
  const end = (by === 'script' ? match.subcommand : match.matched).at(-1)?.at ?? -1;
  const first = command.words.find(({ at }) => at > end);
  if (!first) return undefined;
  // Whatever stands between options and `--` is an option's value.
  const dashes = command.args.indexOf('--', first.at);
  const isBeforeDashes = command.words.every(({ at, mayBeValue }) => at <= end || at > dashes || mayBeValue);
  return dashes >= 0 && first.mayBeValue && isBeforeDashes && dashes + 1 < command.args.length
    ? dashes + 1
    : first.at;
}

export function readCommand(
  { argv, variables, expands, exported = {} }: Started,
  tables: ProgramTables,
): Command {
  const [path = ''] = argv;
  const program = nameIn(path);
  const table = tables.of(program);
  const settings = Object.entries(variables).map(([name, value]) => ({ name, value }));
  const read = (args: string[]): Command => {
    const { words, options } = readWords(args, table, tables.general);
    return {
      program,
      path,
      variables,
      expands,
      exported,
      table,
      args,
      words,
      options: [...settings, ...options],
    };
  };
  const whole = read(argv.slice(1));
  for (const by of HAND_OVERS) {
    const start = innerStart(by, whole);
    if (start !== undefined)
      return { ...read(whole.args.slice(0, start)), inner: { by, argv: whole.args.slice(start) } };
  }
  return whole;
}

/** The command that the run starts, where its table says so: `rails db:drop` after `bundle exec`. */
export function startedCommand(
  run: Started,
  tables: ProgramTables,
): { argv: string[]; isContained: boolean } | undefined {
  const { inner } = readCommand(run, tables);
  return inner && inner.by !== 'script'
    ? { argv: inner.argv, isContained: inner.by === 'starts_inside' }
    : undefined;
}
