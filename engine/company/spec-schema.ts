import { z } from 'zod';
import type { JsonObject } from '../json.ts';
import { limitsSchema, ruleSchema } from '../policy/schema.ts';
import { oneOf } from '../policy/words.ts';
import { DIAL_SETTINGS } from './dial.ts';

const MAX_TEXT = 20_000;
const MAX_ITEMS = 1000;

// YAML reads `name: 1984` as a number.
const text = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z
    .string()
    .trim()
    .max(MAX_TEXT, 'It is too long')
    .regex(/^[\P{Cc}\n\t\r]*$/u, 'It holds a control character'),
);
const line = text.pipe(
  z
    .string()
    .min(1, 'It is empty')
    .transform((value) => value.replace(/\s+/g, ' ')),
);

/**
 * The checking schema finds every mistake of shape. The forgiving one skips those mistakes, so that wrong names
 * can be reported together with them, and it leaves rules and limits as they were written.
 */
function specSchema(isChecking: boolean) {
  const optional = <Schema extends z.ZodType>(schema: Schema) =>
    (isChecking ? schema.nullish() : schema.nullish().catch(undefined)) as z.ZodType<
      z.output<Schema> | null | undefined
    >;
  const required = (isChecking ? line : line.catch('')) as z.ZodType<string>;
  const object = <Shape extends z.ZodRawShape>(shape: Shape) =>
    (isChecking ? z.strictObject(shape) : z.object(shape)) as z.ZodObject<Shape>;
  const list = <Schema extends z.ZodType>(item: Schema) => optional(z.array(item).max(MAX_ITEMS));
  const asWritten = (schema: z.ZodType) => (isChecking ? schema : z.looseObject({})) as z.ZodType<JsonObject>;

  const limits = optional(asWritten(limitsSchema));
  const role = object({
    title: optional(text),
    does: optional(text),
    apps: list(required),
    ships: list(required),
    limits,
  });
  const roles = z
    .record(z.string(), optional(role))
    .refine((all) => Object.keys(all).length > 0, 'A company needs at least one role')
    .refine((all) => Object.keys(all).length <= MAX_ITEMS, `A company has at most ${MAX_ITEMS} roles`);
  const money = object({
    tool: required,
    amount: required,
    unit: optional(ruleSchema.shape.unit),
    currency: optional(ruleSchema.shape.currency),
  });
  return object({
    name: required,
    slug: optional(text),
    pitch: optional(text),
    lead: optional(text),
    setting: optional(oneOf(DIAL_SETTINGS)),
    gateway: optional(oneOf(['arcade', 'own'])),
    shared_principal: optional(text),
    limits,
    roles: (isChecking ? roles : roles.catch({})) as typeof roles,
    money: list(money),
    exits: list(required),
    rules: list(asWritten(ruleSchema)),
    tasks: list(
      object({ title: required, role: optional(text), body: optional(text), every: optional(text) }),
    ),
  });
}

export const checkingSchema = specSchema(true);
export const forgivingSchema = specSchema(false);
export type WrittenSpec = z.output<typeof forgivingSchema>;
