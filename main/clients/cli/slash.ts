import type { Invoke, Requested } from '../../protocol/client.ts';
import { splitWords } from '../../protocol/text.ts';
import { runCommandLine } from './program.ts';
import { outputOf, type Shell } from './shell.ts';

type SlashCommand = { line?: string; argv?: string[]; cwd?: string };

/** Runs a line that an agent's host forwarded. `request` has that badge's rights, and no more. */
export async function runSlashCommand(
  request: (name: string, input: unknown) => Promise<Requested<unknown>>,
  { line = '', argv = splitWords(line, 'chat'), cwd = '/' }: SlashCommand,
): Promise<{ output: string; exit_code: number }> {
  const output: string[] = [];
  const print = (text: string): void => void output.push(text);
  const invoke = (async (name: string, input: unknown) => outputOf(await request(name, input))) as Invoke;
  const shell: Shell = { local: false, cwd, colour: false, exitCode: 0, print, invoke };
  const exitCode = await runCommandLine(argv.length > 0 ? argv : ['status'], shell, print);
  return { output: output.join('\n'), exit_code: exitCode };
}
