import { Refusal } from '../../protocol/errors.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Invoke, Service } from '../../gate/service.ts';
import { runCommandLine } from './program.ts';
import { outputOf, type Shell } from './shell.ts';

/** Quotes group words only where they start one, so that `halt it's late` is three words. */
function splitWords(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

/** Runs a line that an agent's host forwarded, with that badge's rights. */
export async function runSlashCommand(
  service: Service,
  caller: Extract<Caller, { kind: 'badge' }>,
  { line = '', argv = splitWords(line), cwd = '/' }: { line?: string; argv?: string[]; cwd?: string },
): Promise<{ output: string; exit_code: number }> {
  const output: string[] = [];
  const print = (text: string): void => void output.push(text);
  const shell: Shell = {
    local: false,
    env: {},
    cwd,
    colour: false,
    exitCode: 0,
    print,
    invoke: (async (name: string, input: unknown) =>
      outputOf(await service.request(name, input, caller))) as Invoke,
    follow: () => Promise.reject(new Refusal('usage', 'That works only in a terminal.')),
  };
  const exitCode = await runCommandLine(argv.length > 0 ? argv : ['status'], shell, print);
  return { output: output.join('\n'), exit_code: exitCode };
}
