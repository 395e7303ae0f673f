// Checks a value against a schema, and words each mistake for a person. Zod's own messages are never shown.
import type { z } from 'zod';
import { suggest } from './text/suggest.ts';
import { clip, plural } from './text/visible.ts';

export type Path = readonly PropertyKey[];

export interface Mistake {
  path: Path;
  message: string;
  suggestion?: string;
}

const LONGEST_QUOTE = 80;
const NO_WORDING = 'It cannot have this value';

export function formatPath(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '') || 'the file';
}

/** The keys that the object schema at `path` accepts. */
function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  const [step, ...rest] = path;
  if (definition.type === 'object') {
    if (step === undefined) return Object.keys(definition.shape);
    const member = definition.shape[String(step)];
    return member ? keysAt(member, rest) : [];
  }
  if (definition.type === 'array') return keysAt(definition.element, rest);
  if (definition.type === 'record') return keysAt(definition.valueType, rest);
  if (definition.type === 'pipe') return [...keysAt(definition.in, path), ...keysAt(definition.out, path)];
  if (definition.type === 'union') return definition.options.flatMap((option) => keysAt(option, path));
  return 'innerType' in definition ? keysAt(definition.innerType, path) : [];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

const FORMAT_NAMES: Record<string, string> = {
  url: 'a web address such as https://example.com',
  date: 'a date such as 2026-12-31',
  datetime: 'a time such as 2026-12-31T09:00:00Z',
  email: 'an email address',
};

function describeValue(value: unknown): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return TYPE_NAMES[Array.isArray(value) ? 'array' : 'object'] ?? '';
  return clip(typeof value === 'string' ? JSON.stringify(value) : String(value), LONGEST_QUOTE);
}

function describeBound(origin: string, relation: string, bound: number | bigint): string {
  if (origin === 'string') return `It must be ${relation} ${plural(Number(bound), 'character')} long`;
  if (origin === 'array') return `It must have ${relation} ${plural(Number(bound), 'item')}`;
  return `It must be ${relation} ${bound.toLocaleString('en-US')}`;
}

/** The wording of a check that has none of its own. "It" is later replaced by the value's place. */
function defaultMessage(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'It is empty';
      return describeBound(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return describeBound(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    case 'invalid_format':
      return `It is not ${FORMAT_NAMES[issue.format] ?? 'written in the form that is needed'}`;
    case 'invalid_key':
      return 'It is not a name that can be used here';
    case 'invalid_union':
      return 'It is none of the things that can stand here';
    default:
      return NO_WORDING;
  }
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType, whole: string): Mistake[] {
  const { path, input } = issue;
  const place = path.length > 0 ? formatPath(path) : whole;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `Unknown key ${describeValue(key)} in ${place}.`,
      // In `{per_day: 1,000}` YAML reads what follows the comma as another key.
      suggestion: /^[\d.]+$/.test(key)
        ? 'Put quotes around a number that holds a comma.'
        : suggest(key, keysAt(schema, path)),
    }));
  }
  if (issue.code !== 'custom' && input === undefined) return [{ path, message: `${place} is missing.` }];
  const hasWording = issue.message !== NO_WORDING;
  if (issue.code === 'invalid_type' && !hasWording) {
    const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
    return [{ path, message: `${place} must be ${expected}, but is ${describeValue(input)}.` }];
  }
  if (issue.code === 'invalid_value' && !hasWording) {
    const suggestion = suggest(describeValue(input).replace(/^"|"$/g, ''), issue.values.map(String));
    return [{ path, message: `${place} cannot be ${describeValue(input)}.`, suggestion }];
  }
  const [keyIssue] = issue.code === 'invalid_key' ? issue.issues : [];
  const sentence = (keyIssue ?? issue).message.replace(/\.?$/, '.');
  if (sentence.startsWith('It ')) return [{ path, message: place + sentence.slice('It'.length) }];
  return [{ path, message: path.length > 0 ? `${place}: ${sentence}` : sentence }];
}

/** `whole` is what to call the value itself, such as "the file". */
export function checkShape<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole: string,
): { ok: true; value: z.output<Schema> } | { ok: false; mistakes: Mistake[] } {
  const result = schema.safeParse(value, { reportInput: true, error: defaultMessage });
  if (result.success) return { ok: true, value: result.data };
  return { ok: false, mistakes: result.error.issues.flatMap((issue) => explain(issue, schema, whole)) };
}
