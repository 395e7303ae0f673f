import type { z } from 'zod';
import type { Caller } from '../protocol/caller.ts';
import type { COMMANDS } from '../protocol/commands.ts';
import type { Declaration } from '../protocol/declaration.ts';

/** What the founder reads on the card before a loosening command runs. */
export interface RequestText {
  title: string;
  lines?: string[];
  diff?: string;
  /** The policy that it would put in force, so that the card can try it on recent calls. */
  policyText?: string;
  warnings?: string[];
}

/**
 * - `read` and `tighten` run at once for every caller.
 * - `local` runs at once for the founder and the command line, and is refused to a badge.
 * - `loosen` runs at once for the founder. Anyone else raises a card, which is kept until it is answered.
 * - `founder` is refused to everyone else.
 */
export type Access = 'read' | 'tighten' | 'local' | 'loosen' | 'founder';

export interface Command<Input extends z.ZodType = z.ZodType, Output = unknown> {
  who?: string;
  access: Access;
  input: Input;
  /**
   * Required for `loosen`; throw a `Refusal` if the request makes no sense. It is asked again on approval,
   * and the command runs only if the text is still what the founder read. Return undefined when this input
   * loosens nothing, and the command runs at once.
   */
  describe?(input: z.output<Input>, caller: Caller): RequestText | undefined;
  /** Input and output are plain data. Throw a `Refusal` to say no. */
  run(input: z.output<Input>, caller: Caller): Output | Promise<Output>;
}

export function command<Input extends z.ZodType, Output>(
  definition: Command<Input, Output>,
): Command<Input, Output> {
  return definition;
}

type Run<Input extends z.ZodType, Output> = (
  input: z.output<Input>,
  caller: Caller,
) => Output | Promise<Output>;

interface Loosening<Input extends z.ZodType, Output> {
  /**
   * Gives the card's text, or throws a `Refusal` if the request makes no sense. It is asked again on approval, and the
   * command runs only if the text is still what the founder read. Undefined means that this input loosens nothing.
   */
  describe(input: z.output<Input>, caller: Caller): RequestText | undefined;
  run: Run<Input, Output>;
}

type Handler<Declared> =
  Declared extends Declaration<infer Who, infer Action, infer Input, infer Output>
    ? [Who, Action] extends ['anyone' | 'no-agents', 'loosens']
      ? Loosening<Input, Output>
      : Run<Input, Output>
    : never;

/** The code behind some of the declared commands. A handler throws a `Refusal` to say no. */
export type Handlers = { [Name in keyof typeof COMMANDS]?: Handler<(typeof COMMANDS)[Name]> };
