import type { Command } from 'commander';
import { Refusal } from '../../protocol/errors.ts';
import { visibleJson, visibleLines } from '../../protocol/text.ts';
import type { Invoke, Requested } from '../../protocol/client.ts';
import type { ServiceEvent } from '../../protocol/events.ts';
import type { Launcher } from '../launcher.ts';
import type { Environment } from '../../system/paths.ts';

/** Where a command line runs: the founder's terminal, or a slash command that an agent's host forwarded. */
export interface Shell {
  /**
   * The founder's terminal. Otherwise the line runs inside the app with a badge's rights: add no command that
   * reads a file or standard input, or that runs for long.
   */
  local: boolean;
  /** Local only. */
  launcher?: Launcher;
  env: Environment;
  cwd: string;
  colour: boolean;
  /** Throws a `Refusal` when the founder says no, or when the request is left waiting. */
  invoke: Invoke;
  /** Prints a line as it is. An agent's text must have been through `visible`. */
  print(text: string): void;
  /** The running app's events, until it stops. Local only. `onOpen` is called once none can be missed. */
  follow(listener: (event: ServiceEvent) => void, onOpen?: () => void | Promise<void>): Promise<void>;
  /** Lets go of the data folder, if this process opened it. */
  close?(): Promise<void>;
  /** Set it to 1 for a failed check. */
  exitCode: number;
}

export type AddCommands = (parent: Command, shell: Shell) => void;
/** For commands that open a gate themselves. */
export type AddLocalCommands = (parent: Command, shell: Shell, launcher: Launcher) => void;

/** Prints `value` as one line of JSON, or else as the lines that `describe` gives, made safe. */
export function show(
  shell: Shell,
  { json }: { json?: boolean },
  value: unknown,
  describe: () => string[],
): void {
  shell.print(json ? visibleJson(value) : visibleLines(describe().join('\n')));
}

/** Rows as aligned columns. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function outputOf(requested: Requested<unknown>): unknown {
  if (requested.state === 'done') return requested.output;
  if (requested.state === 'denied') throw new Refusal('refused', requested.reason);
  throw new Refusal(
    'requested',
    requested.reachable
      ? "Not done yet: a card is waiting for the founder's answer."
      : "Not done yet: this needs the founder's answer. The request is kept until the app, or `serve` in a terminal, can show its card.",
  );
}
