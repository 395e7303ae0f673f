// A host's JSON settings, read and edited as text, so that comments, order and long numbers stay as they were written.
import { statSync } from 'node:fs';
import { applyEdits, modify, parse, type JSONPath, type ParseError } from 'jsonc-parser';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { readTextFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';

/** What a host accepts beyond plain JSON. */
export interface JsonSyntax {
  comments?: boolean;
  trailingCommas?: boolean;
}

export function parseSettings(text: string, { comments, trailingCommas }: JsonSyntax): JsonObject {
  const errors: ParseError[] = [];
  const syntax = { disallowComments: !comments, allowTrailingComma: trailingCommas };
  const value: unknown = text.trim() ? parse(text, errors, syntax) : {};
  if (errors[0])
    throw new Error(`It is not valid JSON, at line ${text.slice(0, errors[0].offset).split('\n').length}.`);
  if (!isObject(value)) throw new Error('It does not hold a JSON object.');
  return value;
}

/** One of a host's files that is only looked at. What is absent or unreadable counts as empty. */
export function peekAtSettings(path: string): JsonObject {
  // Opening a pipe would wait for ever.
  const read = () => statSync(path).isFile() && parseSettings(readTextFile(path), { comments: true });
  return orUndefined(read) || {};
}

/** An undefined `value` removes what is there, and an index of -1 appends. */
export function editJson(text: string, path: JSONPath, value: unknown): string {
  const whole = text.trim() ? text : '{}\n';
  const indent = /^[ \t]+/m.exec(whole)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return applyEdits(whole, modify(whole, path, value, { formattingOptions }));
}
