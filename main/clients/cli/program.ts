import { CommanderError, Option, type Command } from 'commander';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { visibleLines } from '../../protocol/text.ts';
import { APP_VERSION } from '../../system/paths.ts';
import { ShellCommand, type AddCommands, type Shell } from './shell.ts';

/** Refusals that mean the command was called wrongly. */
const WRONG_CALLS = ['usage', 'invalid_input', 'unreadable_file'];

/** Scripts pass --yes out of habit. It is taken everywhere, and changes nothing: only the founder answers. */
function tolerateYes(command: Command): void {
  command.commands.forEach(tolerateYes);
  if (command.commands.length === 0 && !command.options.some(({ long }) => long === '--yes'))
    command.addOption(new Option('--yes').hideHelp());
}

/** A host may start `hook` for every tool call, so it loads none of the other commands. */
async function loadCommands([name]: string[]): Promise<AddCommands> {
  if (name === 'hook') return (await import('./hook.ts')).addHookCommand;
  return (await import('./all-commands.ts')).addAllCommands;
}

/** Runs one command line, and gives its exit code. */
export async function runCommandLine(
  argv: string[],
  shell: Shell,
  printError: (text: string) => void,
): Promise<number> {
  const program = new ShellCommand(shell, 'countersign')
    .description('Decides every tool call of your agents. With no command, starts the tray app.')
    .version(APP_VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => shell.print(text.trimEnd()),
      writeErr: (text) => printError(visibleLines(text.trimEnd())),
    });
  const addCommands = await loadCommands(argv);
  addCommands(program, shell);
  tolerateYes(program);
  try {
    await program.parseAsync(argv, { from: 'user' });
    return shell.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    printError(visibleLines(messageOf(error)));
    return error instanceof Refusal && WRONG_CALLS.includes(error.code) ? 2 : 1;
  }
}
