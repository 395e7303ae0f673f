// `countersign hook`. A host starts it for every tool call, so it imports as little as it can.
import { InvalidArgumentError } from 'commander';
import { visibleJson } from '../../protocol/text.ts';
import type { HookOptions } from '../agents/claude-hook.ts';
import type { AddCommands, ShellCommand } from './shell.ts';

/** Short of the 600 s after which Claude Code stops waiting. */
const HOOK_WAIT_SECONDS = 570;

/** The options of a command that an agent's host starts. */
export function withAgentOptions(command: ShellCommand): ShellCommand {
  return command
    .option('--badge-file <file>', 'read the badge from a file, not from COUNTERSIGN_BADGE')
    .option('--data-folder <folder>', "Countersign's data folder, in place of COUNTERSIGN_HOME")
    .option('--job <name>', 'treat each session as an unattended run of this job (or set COUNTERSIGN_JOB)');
}

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError('Give a number of seconds, up to 86400.');
}

export const addHookCommand: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const hook = parent.subcommand('hook', "answer an agent's hook");
  withAgentOptions(
    hook.subcommand('claude-code', 'answer the Claude Code hook whose payload is on standard input'),
  )
    .option('--wait <seconds>', 'deny a call that still waits after this long', seconds, HOOK_WAIT_SECONDS)
    .says(async (options: HookOptions) => {
      // If even loading fails, the status must be the one that blocks.
      const { answerHook } = await import('../agents/claude-hook.ts').catch(() => process.exit(2));
      return visibleJson(await answerHook(shell.env, options));
    });
};
