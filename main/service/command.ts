import type { z } from 'zod';
import { Refusal } from '../../engine/errors.ts';
import { checkShape } from '../../engine/shape.ts';
import { redactText } from '../../engine/text/redact.ts';

/** Who is invoking a command. Only the desktop and `serve`'s own terminal can be the founder. */
export type Caller =
  | { kind: 'founder' }
  | { kind: 'cli' }
  | { kind: 'file' }
  | { kind: 'badge'; profile: string; sessionId?: string };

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

/** What a `loosen` command gives anyone but the founder. */
export type Requested<Output> =
  | { state: 'done'; output: Output }
  | { state: 'denied'; reason: string }
  /** `reachable`: the founder can see the card now. */
  | { state: 'waiting'; cardId: string; reachable: boolean };

const MISTAKES_SHOWN = 3;

export function parseInput<Schema extends z.ZodType>(
  { input: schema }: { input: Schema },
  value: unknown,
): z.output<Schema> {
  const result = checkShape(schema, value ?? {}, 'the input');
  if (result.ok) return result.value;
  const causes = result.mistakes
    .slice(0, MISTAKES_SHOWN)
    .flatMap(({ message, suggestion = [] }) => [message, suggestion].flat());
  // A mistake quotes the value, which may be a key that was pasted into the wrong field.
  throw new Refusal('invalid_input', redactText(causes.join(' ')));
}
