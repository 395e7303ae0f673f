import { redactArguments, redactText } from '../../../../../engine/text/redact.ts';
import { clip } from '../../../../../engine/text/visible.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import type { ConfinedCommand } from '../../part.ts';
import type { Caller } from './callers.ts';

const LONGEST_SHOWN = 100;

/** Records that a program did not get its sign-in, and gives the sentence for the agent. */
export function refuse(command: ConfinedCommand, argv: string[], reason: string): string {
  const shown = clip(commandLine(redactArguments(argv)), LONGEST_SHOWN);
  const message = `${shown} was not given the sign-in. ${redactText(reason)}`;
  command.refuse({ command: argv, message });
  return message;
}

/** Much needs no sign-in, such as a public clone or `--version`, so `tell` is called only if the program fails. */
export async function runUnsigned(caller: Caller, argv: string[], tell: () => void): Promise<void> {
  const status = caller.nextStatus();
  caller.step(`unsigned ${commandLine(argv)}`);
  const code = await status;
  if (caller.signal.aborted) return;
  tell();
  caller.step(`exit ${code}`);
}
