// Reads a YAML or JSON file against a schema, and reports every mistake with its line.
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from 'yaml';
import type { z } from 'zod';
import { messageOf } from './errors.ts';
import { nestsDeeperThan } from './json.ts';
import { suggest } from './text/suggest.ts';

const DEEPEST_NESTING = 64;

export interface Problem {
  line: number;
  message: string;
  suggestion?: string;
}

export type Path = readonly PropertyKey[];

export type Reading<T> =
  { ok: true; value: T; lineOf: (path: Path) => number } | { ok: false; problems: Problem[] };

export function formatProblem(file: string, { line, message, suggestion }: Problem): string {
  return `${file}:${line}: ${message}${suggestion ? ` ${suggestion}` : ''}`;
}

export function formatPath(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '') || 'the file';
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
      : undefined;
    const item = isSeq(node) ? node.items[Number(step)] : undefined;
    const anchor = pair?.key ?? item;
    if (!isNode(anchor)) break;
    offset = anchor.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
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

function describeValue(value: unknown): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return TYPE_NAMES[Array.isArray(value) ? 'array' : 'object'] ?? '';
  return JSON.stringify(value);
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType): (Omit<Problem, 'line'> & { path: Path })[] {
  const { path } = issue;
  const place = formatPath(path);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `Unknown key "${key}" in ${place}.`,
      // In `{per_day: 1,000}` YAML reads what follows the comma as another key.
      suggestion: /^[\d.]+$/.test(key) ? QUOTE_NUMBERS : suggest(key, keysAt(schema, path)),
    }));
  }
  if (issue.code !== 'custom' && issue.input === undefined)
    return [{ path, message: `${place} is missing.` }];
  if (issue.code === 'invalid_type') {
    const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
    return [{ path, message: `${place} must be ${expected}, but is ${describeValue(issue.input)}.` }];
  }
  if (issue.code === 'invalid_value') {
    const suggestion = suggest(String(issue.input), issue.values.map(String));
    return [{ path, message: `${place} cannot be ${describeValue(issue.input)}.`, suggestion }];
  }
  return [{ path, message: `${place}: ${issue.message.replace(/\.?$/, '.')}` }];
}

/** Text copied from a web page or a chat brings things along that cannot be seen as mistakes. */
function pasteAdvice(source: string): string | undefined {
  if (/^```/m.test(source)) return 'Remove the ``` lines around the text.';
  const line = source.split('\n').findIndex((text) => /(?:^ *|[:-])\u00a0/.test(text)) + 1;
  return line > 0 ? `Line ${line} has a no-break space; type an ordinary one.` : undefined;
}

/** Object schemas should be strict, so that a misspelt key is an error. */
export function readDocument<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): Reading<z.output<Schema>> {
  const lineCounter = new LineCounter();
  const source = text.replace(/^\ufeff/, '');
  const document = parseDocument(source, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const lineOf = (path: Path): number => lineAt(offsetOf(document, path));

  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    // Later syntax errors are usually echoes of the first.
    const suggestion = pasteAdvice(source) ?? SYNTAX_ADVICE[error.code];
    return {
      ok: false,
      problems: [{ line: lineAt(error.pos[0]), message: `${error.message}.`, suggestion }],
    };
  }
  let data: unknown;
  try {
    data = document.toJS();
  } catch (cause) {
    const alias = /: (\S+)$/.exec(messageOf(cause))?.[1];
    const line = lineAt(Math.max(0, source.indexOf(`*${alias}`)));
    return { ok: false, problems: [{ line, message: `${messageOf(cause)}.`, suggestion: QUOTE_GLOBS }] };
  }
  if (nestsDeeperThan(data, DEEPEST_NESTING)) {
    return {
      ok: false,
      problems: [{ line: 1, message: `The file nests more than ${DEEPEST_NESTING} deep.` }],
    };
  }
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return { ok: true, value: result.data, lineOf };
  const problems = result.error.issues
    .flatMap((issue) => explain(issue, schema))
    .map(({ path, ...problem }) => ({ line: lineOf(path), ...problem }));
  return { ok: false, problems: problems.sort((first, second) => first.line - second.line) };
}

const QUOTE_NUMBERS = 'Put quotes around a number that holds a comma.';
const QUOTE_GLOBS = 'Put quotes around a value that starts with * or !.';
const SYNTAX_ADVICE: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Remove or merge one of the two.',
  BAD_ALIAS: QUOTE_GLOBS,
  TAG_RESOLVE_FAILED: QUOTE_GLOBS,
};
