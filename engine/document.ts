// Reads a YAML or JSON file against a schema, and reports every mistake with its line.
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Document,
  type ErrorCode,
} from 'yaml';
import type { z } from 'zod';
import { messageOf } from './errors.ts';
import { nestsDeeperThan } from './json.ts';
import { checkShape, type Path } from './shape.ts';
import type { Problem } from './text/problem.ts';

export { formatPath, type Path } from './shape.ts';

const DEEPEST_NESTING = 64;

/** `data` is what the file holds, and `value` what the schema makes of that. */
export type Reading<T> =
  { ok: true; value: T; data: unknown; lineOf: (path: Path) => number } | { ok: false; problems: Problem[] };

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
    const [message = `This line cannot be read as YAML: ${error.message}.`, advice] =
      SYNTAX_MISTAKES[error.code] ?? [];
    const suggestion = pasteAdvice(source) ?? advice;
    return { ok: false, problems: [{ line: lineAt(error.pos[0]), message, suggestion }] };
  }
  let data: unknown;
  try {
    data = document.toJS();
  } catch (cause) {
    const alias = /: (\S+)$/.exec(messageOf(cause))?.[1];
    const line = lineAt(Math.max(0, source.indexOf(`*${alias}`)));
    const problem = alias
      ? {
          line,
          message: `YAML takes *${alias} for a reference, and nothing has that name.`,
          suggestion: QUOTE_GLOBS,
        }
      : { line, message: `This cannot be read as YAML: ${messageOf(cause)}.` };
    return { ok: false, problems: [problem] };
  }
  if (nestsDeeperThan(data, DEEPEST_NESTING)) {
    return {
      ok: false,
      problems: [{ line: 1, message: `The file nests more than ${DEEPEST_NESTING} deep.` }],
    };
  }
  const result = checkShape(schema, data, 'the file');
  if (result.ok) return { ok: true, value: result.value, data, lineOf };
  const problems = result.mistakes.map(({ path, ...problem }) => ({ line: lineOf(path), ...problem }));
  return { ok: false, problems: problems.sort((first, second) => first.line - second.line) };
}

const QUOTE_GLOBS = 'Put quotes around a value that starts with * or !.';
const CHECK_INDENT = 'Check the indentation, and that each bracket and quote before it is closed.';
const SYNTAX_MISTAKES: Partial<Record<ErrorCode, [message: string, advice: string]>> = {
  TAB_AS_INDENT: ['This line is indented with a tab.', 'Indent with spaces.'],
  DUPLICATE_KEY: ['This key is given twice.', 'Remove or merge one of the two.'],
  BAD_ALIAS: ['YAML takes this * for a reference.', QUOTE_GLOBS],
  TAG_RESOLVE_FAILED: ['YAML takes this ! for a type.', QUOTE_GLOBS],
  BAD_INDENT: ['This line does not line up with those around it.', CHECK_INDENT],
  MULTILINE_IMPLICIT_KEY: [
    'This line runs into the next.',
    'Write a key as "key: value", with a space after the colon.',
  ],
  BLOCK_AS_IMPLICIT_KEY: [
    'A value here holds another key.',
    'Put quotes around a value that holds ": ", and check the indentation of the next line.',
  ],
  BAD_DQ_ESCAPE: ['In double quotes, a backslash starts an escape.', 'Use single quotes.'],
  MULTIPLE_DOCS: ['A second document starts here.', 'Remove the --- line.'],
};
