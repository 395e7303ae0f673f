// `countersign hook`. A host may start it for every tool call, so it imports as little as it can.
import { InvalidArgumentError } from 'commander';
import {
  HOOK_HOST_NAMES,
  HOOK_HOSTS,
  HOOK_WAIT_SECONDS,
  LONGEST_HOOK_WAIT_SECONDS,
} from '../../protocol/hooks.ts';
import { visibleJson } from '../../protocol/text.ts';
import type { HookOptions } from '../agents/hook.ts';
import type { AddCommands, ShellCommand } from './shell.ts';

/** Unless its settings say otherwise, Gemini CLI gives a hook 60 s and then runs the tool. */
const GEMINI_WAIT_SECONDS = 50;

/** The options of a command that an agent's host starts. */
export function withAgentOptions(command: ShellCommand): ShellCommand {
  return command
    .option('--badge-file <file>', 'read the badge from a file, not from COUNTERSIGN_BADGE')
    .option('--data-folder <folder>', "Countersign's data folder, in place of COUNTERSIGN_HOME")
    .option('--job <name>', 'treat each session as an unattended run of this job (or set COUNTERSIGN_JOB)');
}

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= LONGEST_HOOK_WAIT_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${LONGEST_HOOK_WAIT_SECONDS}.`);
}

/** If even loading fails, the status must be the one that blocks. Some hosts heed it only beside a reason. */
function block(error: unknown): never {
  console.error(`Countersign's hook failed: ${String(error)}`);
  process.exit(2);
}

export const addHookCommand: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const hook = parent.subcommand('hook', "answer an agent's hook");
  for (const host of HOOK_HOST_NAMES) {
    const description = `answer the ${HOOK_HOSTS[host].title} hook whose payload is on standard input`;
    const usualWait = host === 'gemini' ? GEMINI_WAIT_SECONDS : HOOK_WAIT_SECONDS;
    withAgentOptions(hook.subcommand(host, description))
      .option('--wait <seconds>', 'deny a call that still waits after this long', seconds, usualWait)
      .action(async (options: HookOptions) => {
        const { answerHook } = await import('../agents/hook.ts').catch(block);
        const answer = await answerHook(host, shell.env, options);
        // Codex takes silence for a yes, and some answers for a failure.
        if (host !== 'codex' || Object.keys(answer).length > 0) shell.print(visibleJson(answer));
      });
  }
};
