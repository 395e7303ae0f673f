// What the parts of the shell's walker share.
import type { Function as Definition, SyntaxNode } from 'unbash';
import { LIMITS, UNKNOWN, type Contact, type FileEffect, type ProgramRun } from '../effects.ts';
import type { ShellContext, Stdin } from '../invocation.ts';
import { OverLimit, type Recorder } from '../recorder.ts';
import type { Changes } from './variables.ts';

/** The possible working directories after a command has succeeded, and after it has failed. */
export interface FoldersAfter {
  ok: string[];
  failed: string[];
}

/** What a command inherits from the pipeline and the groups around it. */
export interface Streams {
  input?: Stdin;
  /** The files that those groups are redirected to or from. */
  redirected?: FileEffect[];
  /** The sockets that they are redirected to or from. */
  connected?: Contact[];
}

/** The functions and aliases that a call defines. */
export interface Definitions {
  readonly aliases: Map<string, string>;
  define(definition: Definition, folders: string[]): void;
  has(name: string): boolean;
  /** Walks the function or alias that `argv` names, if there is one, and returns where it may leave the shell. */
  call(argv: string[], from: ProgramRun[], folder: string, streams: Streams): string[];
}

export interface Walker extends ShellContext {
  functions: Definitions;
  walk(node: SyntaxNode, folders: string[], streams?: Streams): FoldersAfter;
  /** Runs `action`, and keeps what it prints from going any further. */
  capture<Result>(action: () => Result): { result: Result; printed: string };
}

export interface WordScope {
  recorder: Recorder;
  folder: string;
  /** Records the effects of the commands inside a node, and returns what they print. */
  descend(node: SyntaxNode): string;
  /** Filled with the runs whose output is in the words. */
  sources: Set<ProgramRun>;
  /** Filled with the variables of the agent's environment whose values are in the words. */
  expands: Set<string>;
  /** Filled with the wildcard that each expanded path came from. */
  wildcards: Map<string, string>;
  /** The word is only printed, so what a quoted substitution yields cannot matter. */
  printed?: boolean;
  /** The shell does not split this word, as in an assignment. */
  isOneWord?: boolean;
}

export function union(...lists: string[][]): string[] {
  const folders = [...new Set(lists.flat())];
  if (folders.length > LIMITS.folders) throw new OverLimit();
  return folders;
}

export const either = ({ ok, failed }: FoldersAfter): string[] => (ok === failed ? ok : union(ok, failed));
export const staying = (folders: string[]): FoldersAfter => ({ ok: folders, failed: folders });

/** Takes the paths in turn, each from the same state. Afterwards the shell may be as any one of them left it. */
export function oneOfPaths(
  walker: Walker,
  takeEach: (take: (path: () => FoldersAfter) => void) => void,
): FoldersAfter {
  const { variables } = walker.recorder;
  const outcomes: FoldersAfter[] = [];
  const trials: Changes[] = [];
  const texts = new Set<string>();
  takeEach((path) => {
    const { result: trial, printed } = walker.capture(() => variables.trial(path));
    walker.recorder.step(trial.changes.size >> 4);
    outcomes.push(trial.result);
    if (either(trial.result).length > 0) trials.push(trial.changes);
    if (printed) texts.add(printed);
  });
  if (trials.some(({ size }) => size > 0)) variables.merge(trials);
  const [text = '', other] = texts;
  walker.print(other === undefined ? text : UNKNOWN);
  if (outcomes.length === 1 && outcomes[0]) return outcomes[0];
  const reached = (end: keyof FoldersAfter): string[] => union(...outcomes.map((each) => each[end]));
  return { ok: reached('ok'), failed: reached('failed') };
}
