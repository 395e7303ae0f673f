import type { z } from 'zod';
import { Refusal } from '../../engine/errors.ts';
import { checkShape } from '../../engine/shape.ts';
import { redactText } from '../../engine/text/redact.ts';

const MISTAKES_SHOWN = 3;

export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = checkShape(schema, value ?? {}, 'the input');
  if (result.ok) return result.value;
  const causes = result.mistakes
    .slice(0, MISTAKES_SHOWN)
    .flatMap(({ message, suggestion = [] }) => [message, suggestion].flat());
  // A mistake quotes the value, which may be a key that was pasted into the wrong field.
  throw new Refusal('invalid_input', redactText(causes.join(' ')));
}
