// The columns of the table of commands.
import { z } from 'zod';

/** `no-agents` is the founder and the command line. Whoever is not named is refused before the command sees its input. */
export type Who = 'anyone' | 'no-agents' | 'founder';

/**
 * - `computes` answers from its input alone, so the command line runs it without the app or its store.
 * - `reads` stores nothing, so it may be run twice, and leaves an empty data folder empty.
 * - `refreshes` is like `reads`, but may first bring the store up to date with a host's own files.
 * - `tightens` can only take rights away from agents.
 * - `changes` stores or starts something that gives no agent a new right.
 * - `loosens` runs at once only for the founder. Anyone else raises a card, which is kept until it is answered.
 */
export type Does = 'computes' | 'reads' | 'refreshes' | 'tightens' | 'changes' | 'loosens';

export interface Declaration<
  Caller extends Who = Who,
  Action extends Does = Does,
  Input extends z.ZodType = z.ZodType,
  Output = unknown,
> {
  who: Caller;
  does: Action;
  input: Input;
  output: Gives<Output>;
}

/** Names an output's type. The gate writes outputs itself, so the compiler checks them, and nothing does at run time. */
export interface Gives<Output> {
  type?: Output;
}

export const gives = <Output = void>(): Gives<Output> => ({});

export const noInput = z.object({});

export function command<Caller extends Who, Action extends Does, Input extends z.ZodType, Output>(
  who: Caller,
  does: Action,
  input: Input,
  output: Gives<Output>,
): Declaration<Caller, Action, Input, Output> {
  return { who, does, input, output };
}

/** Whether the command may be run twice, or on a store that is not kept. */
export const onlyReads = ({ does }: Declaration): boolean =>
  does === 'computes' || does === 'reads' || does === 'refreshes';
