import { Command } from 'commander';
import type { Invoke, Requested } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { ServiceEvent } from '../../protocol/events.ts';
import { visibleJson, visibleLines } from '../../protocol/text.ts';
import type { Environment } from '../../system/paths.ts';
import type { Launcher } from '../launcher.ts';

interface CommonShell {
  cwd: string;
  colour: boolean;
  /** Throws a `Refusal` when the founder says no, or when the request is left waiting. */
  invoke: Invoke;
  /** Prints a line as it is. An agent's text must have been through `visible`. */
  print(text: string): void;
  /** Set it to 1 for a failed check. */
  exitCode: number;
}

/** The founder's terminal. */
export interface LocalShell extends CommonShell {
  local: true;
  launcher: Launcher;
  env: Environment;
  /** This very terminal shows the gate's cards, so a command need not say that it waits for one. */
  showsCards?: boolean;
  /** The running app's events, until it stops. `onOpen` is called once none can be missed. */
  follow(listener: (event: ServiceEvent) => void, onOpen: () => Promise<void>): Promise<void>;
  /** Lets go of the data folder, if this process opened it. */
  close(): Promise<void>;
}

/**
 * Where a command line runs. One that is not local is a slash command, which runs inside the app with a badge's
 * rights: give it no command that reads a file or standard input, or that runs for long.
 */
export type Shell = LocalShell | (CommonShell & { local: false });

export type JsonFlag = { json?: boolean };
export type AddCommands<In extends Shell = Shell> = (parent: ShellCommand, shell: In) => void;

/** Commander's command, with the two ways in which most of ours answer. */
export class ShellCommand extends Command {
  readonly #shell: Shell;

  constructor(shell: Shell, name?: string) {
    super(name);
    this.#shell = shell;
  }

  override createCommand(name?: string): ShellCommand {
    return new ShellCommand(this.#shell, name);
  }

  subcommand(usage: string, description: string): ShellCommand {
    return this.command(usage).description(description);
  }

  withJson(description = 'print JSON'): this {
    return this.option('--json', description);
  }

  /** Its action prints the text that `run` gives, as it is. */
  says<Args extends unknown[]>(run: (...args: Args) => Promise<string>): this {
    return this.action(async (...args) => this.#shell.print(await run(...(args as Args))));
  }

  /** Its action shows what `run` gives: in words, or with --json as JSON. If that `hasFailed`, the exit code is 1. */
  shows<Args extends unknown[], Value>(
    run: (...args: Args) => Promise<Value>,
    describe: (value: Value, firstArgument: Args[0]) => string[],
    hasFailed?: (value: Value) => unknown,
  ): this {
    return this.withJson().action(async (...args) => {
      const value = await run(...(args as Args));
      show(this.#shell, this.opts(), value, () => describe(value, args[0]));
      if (hasFailed?.(value)) this.#shell.exitCode = 1;
    });
  }
}

/** Prints `value` as one line of JSON, or else as the lines that `describe` gives, made safe. */
export function show(shell: Shell, { json }: JsonFlag, value: unknown, describe: () => string[]): void {
  shell.print(json ? visibleJson(value) : visibleLines(describe().join('\n')));
}

/** `lines`, or the one line `otherwise` if there are none. */
export const linesOr = (lines: string[], otherwise: string): string[] =>
  lines.length > 0 ? lines : [otherwise];

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Parses an option that may be given more than once. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Rows as aligned columns. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  const padded = rows.map((row) => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)));
  return padded.map((row) => row.join('  ').trimEnd());
}

export const settingLines = (settings: object): string[] =>
  columns(Object.entries(settings).map(([name, value]) => [name, String(value)]));

export function outputOf(requested: Requested<unknown>): unknown {
  if (requested.state === 'done') return requested.output;
  if (requested.state === 'denied') throw new Refusal('refused', requested.reason);
  throw new Refusal(
    'requested',
    requested.reachable
      ? "Not done yet: a card is waiting for the founder's answer."
      : "Not done yet: this needs the founder's answer. The request is kept until the app, a paired computer or `serve` in a terminal can show its card.",
  );
}
