import type { z } from 'zod';
import { Refusal } from '../../engine/errors.ts';
import type { Caller } from '../protocol/caller.ts';
import { declarationOf, type COMMANDS } from '../protocol/commands.ts';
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

type Run<Input extends z.ZodType, Output> = (
  input: z.output<Input>,
  caller: Caller,
) => Output | Promise<Output>;

interface Loosening<Input extends z.ZodType, Output> {
  /** Does ahead, without keeping calls waiting, what would make `describe` slow. */
  prepare?(input: z.output<Input>, caller: Caller): Promise<void>;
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

/** A row of the table together with its handler. */
export type Command = Declaration & { run: Run<z.ZodType, unknown> } & Partial<Loosening<z.ZodType, unknown>>;

export function findCommand(handlers: Required<Handlers>, name: string): Command {
  const declaration = declarationOf(name);
  if (!declaration) throw new Refusal('not_found', `There is no command "${name}".`);
  const handler = handlers[name as keyof Handlers];
  return { ...declaration, ...(typeof handler === 'function' ? { run: handler } : handler) } as Command;
}
