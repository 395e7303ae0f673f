// What a command is, by its program's table and then by the general rules.
import { UNKNOWN } from '../../effects/effects.ts';
import type { ReportContext } from '../context.ts';
import { aimOf } from './aim.ts';
import type { Word } from './command-words.ts';
import { readCommand, type Command } from './command.ts';
import { generalFindings, nameAsSubcommand, subcommandFindings, subcommandsIn } from './general.ts';
import { isHarmless, listedFindings, type Finding } from './listed.ts';
import { firstMatch, type Pattern } from './pattern.ts';
import type { ProgramTable, ProgramTables } from './tables.ts';

const MOST_TASKS = 64;

/** `./render` is more likely the project's own program than the client of that name, which is installed in a `bin`. */
const isOwnProgram = ({ path }: Command): boolean => path.startsWith('.') && !path.includes('bin/');

/** Text typed into a running program may be a sentence, such as "delete the heading", whose verb is no program. */
const isSentence = ({ path, args: [first = ''] }: Command): boolean =>
  /^[a-z]+$/i.test(path) && /^(?:the|this|that|these|those|an|it|them|my|your|our)$/.test(first);

/** A task runner does each task that it is given. One that is unknown, or past the bound, may be a deployment. */
function taskFindings(tasks: Word[], command: Command, general: ProgramTable): Finding[] {
  const found = subcommandsIn(tasks.slice(0, MOST_TASKS)).flatMap((task) =>
    generalFindings([task], command, general),
  );
  const isOpen =
    tasks.length > MOST_TASKS || tasks.some(({ text, mayBeValue }) => text === UNKNOWN && !mayBeValue);
  return isOpen ? [...found, { is: 'publishes', basis: 'possible' }] : found;
}

function unlistedFindings(command: Command, { general }: ProgramTables): Finding[] {
  const { table, path, words } = command;
  if (!table && isSentence(command)) return [];
  if (!table) return subcommandFindings(nameAsSubcommand(path), command, general);
  const { otherwise } = table;
  if (otherwise && isHarmless({ is: otherwise })) return [{ is: otherwise, basis: 'listed' }];
  const tasks = firstMatch(table.tasks, command);
  const found = tasks
    ? taskFindings(
        words.filter((word) => !tasks.matched.includes(word)),
        command,
        general,
      )
    : subcommandFindings([], command, general);
  // Without a subcommand, such a program only prints its usage.
  if (!otherwise || words.length === 0 || isOwnProgram(command)) return found;
  // A build or a test that a service's own client starts is not a local one.
  const telling = found.filter(({ is }) => is !== 'everyday' && is !== 'changes');
  return telling.length > 0 ? telling : [{ is: otherwise, basis: 'possible' }];
}

/** A command that `changes` things publishes if it is aimed beyond this machine. */
function withAim(finding: Finding, command: Command, { machine }: ReportContext): Finding {
  const aim = finding.is === 'changes' && aimOf(command, machine.disk);
  if (!aim) return finding;
  const basis = finding.basis === 'listed' ? 'possible' : finding.basis;
  return { is: 'publishes', basis, sentence: `May change ${aim}` };
}

/** What is aimed at a local stand-in neither publishes nor destroys. */
function unlessLocal(findings: Finding[], local: Pattern[], command: Command): Finding[] {
  if (findings.every(isHarmless) || !firstMatch(local, command)) return findings;
  return findings.map((each) =>
    each.is === 'publishes' || each.is === 'destroys' ? { ...each, is: 'everyday' } : each,
  );
}

/** What the founder's own entries say of the command. Empty when they leave it to the bundled ones. */
export function ownFindings(command: Command, context: ReportContext): Finding[] {
  const found = listedFindings(command.table?.ownRules ?? [], command);
  if (!found.some(({ basis }) => basis === 'listed')) return [];
  return unlessLocal(
    found.map((each) => withAim(each, command, context)),
    command.table?.local ?? [],
    command,
  );
}

/** Empty when nothing is known of the command. It does not ask whether the command is only a rehearsal. */
export function findingsAbout(command: Command, context: ReportContext): Finding[] {
  const { tables } = context;
  const { table, inner } = command;
  const listed = [table?.ownRules, table?.rules].flatMap((rules = []) => listedFindings(rules, command));
  const found = listed.length > 0 || inner ? listed : unlistedFindings(command, tables);
  // A service's own client is not trusted to heed what most scripts do, such as `DRY_RUN=1`.
  const isGuessed = listed.length === 0 && !table?.otherwise;
  const local = [...(table?.local ?? []), ...(isGuessed ? tables.general.local : [])];
  return unlessLocal(
    found.map((each) => withAim(each, command, context)),
    local,
    command,
  );
}

/**
 * Whether a subcommand is known to change nothing. The name of a script or of a task, as in `make check`, is only the
 * project's word for it, and does not count.
 */
export function onlyLooks(argv: string[], tables: ProgramTables): boolean {
  const command = readCommand({ argv, variables: {}, expands: [] }, tables);
  const { table, path, words, inner } = command;
  if (inner || path.includes('/') || words.length === 0 || firstMatch(table?.tasks ?? [], command))
    return false;
  const listed = listedFindings(table?.rules ?? [], command);
  const found = listed.length > 0 || (table && !table.otherwise) ? listed : unlistedFindings(command, tables);
  return found.length > 0 && found.every(({ is }) => is === 'looks');
}
