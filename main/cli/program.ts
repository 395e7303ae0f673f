import { Command, CommanderError, Option } from 'commander';
import { messageOf, Refusal } from '../../engine/errors.ts';
import { visibleLines } from '../../engine/text/visible.ts';
import { addArcadeCommands } from '../arcade/cli.ts';
import { addCompanyCommands } from '../company/cli.ts';
import { addDemoCommand } from '../demo/cli.ts';
import { addFloorCommands } from '../floor/cli.ts';
import { addHermesCommands } from '../hermes/cli.ts';
import { addMandatesCommands } from '../mandates/cli.ts';
import { addRecordsCommands } from '../records/cli.ts';
import { APP_VERSION } from '../service/places.ts';
import { addToolsCommands } from '../tools/cli.ts';
import { addAccessCommands } from './access.ts';
import { addAuditCommand } from './audit.ts';
import { addHaltCommands } from './halt.ts';
import { addPolicyCommands } from './policy.ts';
import { addServeCommands } from './serve.ts';
import type { AddCommands, Shell } from './shell.ts';
import { addStatusCommand } from './status.ts';

const IN_TERMINAL_ONLY: AddCommands[] = [
  addServeCommands,
  addDemoCommand,
  addPolicyCommands,
  addAccessCommands,
  addRecordsCommands,
];
const EVERYWHERE: AddCommands[] = [
  addStatusCommand,
  addHaltCommands,
  addAuditCommand,
  addHermesCommands,
  addArcadeCommands,
  addMandatesCommands,
  addCompanyCommands,
  addFloorCommands,
  addToolsCommands,
];

/** Refusals that mean the command was called wrongly. */
const WRONG_CALLS = ['usage', 'invalid_input', 'unreadable_file'];

/** Scripts pass --yes out of habit. It is taken everywhere, and changes nothing: only the founder answers. */
function tolerateYes(command: Command): void {
  command.commands.forEach(tolerateYes);
  if (command.commands.length === 0 && !command.options.some(({ long }) => long === '--yes'))
    command.addOption(new Option('--yes').hideHelp());
}

/** Runs one command line, and gives its exit code. */
export async function runCommandLine(
  argv: string[],
  shell: Shell,
  printError: (text: string) => void,
): Promise<number> {
  const program = new Command('countersign')
    .description('Decides every tool call of your agents. With no command, starts the tray app.')
    .version(APP_VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => shell.print(text.trimEnd()),
      writeErr: (text) => printError(visibleLines(text.trimEnd())),
    });
  for (const add of [...(shell.local ? IN_TERMINAL_ONLY : []), ...EVERYWHERE]) add(program, shell);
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
