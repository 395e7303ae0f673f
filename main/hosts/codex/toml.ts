// Codex's TOML settings, read and edited as text, so that comments and order stay as they were written.
import { statSync } from 'node:fs';
import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import type { JsonObject } from '../../../engine/json.ts';
import { readTextFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';

function syntaxOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`It is not valid TOML, at line ${error.lineNumber}.`, { cause: error });
  }
}

export const parseToml = (text: string): JsonObject => getStaticTOMLValue(syntaxOf(text)) as JsonObject;

/** What is absent or unreadable counts as empty. Opening a pipe would wait for ever. */
export const peekAtToml = (path: string): JsonObject =>
  orUndefined(() => statSync(path).isFile() && parseToml(readTextFile(path))) || {};

const tablesIn = (text: string): AST.TOMLTable[] =>
  syntaxOf(text).body[0].body.filter((node) => node.type === 'TOMLTable');

/** A key has the index of each list that it passes through. The blank line above a table goes with it. */
export function withoutTables(text: string, isRemoved: (key: (string | number)[]) => boolean): string {
  return tablesIn(text)
    .filter(({ resolvedKey }) => isRemoved(resolvedKey))
    .reduceRight(
      (rest, { range: [start, end] }) =>
        rest.slice(0, start).replace(/(?<=^|\n)\n$/, '') + rest.slice(end).replace(/^[^\n]*\n?/, ''),
      text,
    );
}

export function withTable(text: string, header: string, values: Record<string, unknown> = {}): string {
  const lines = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `${text.replace(/(?<=[^\n])$/, '\n')}\n${header}\n${lines.join('')}`;
}

/** Undefined if no table has a header with that name. */
export function withLineIn(text: string, table: string, line: string): string | undefined {
  const header = tablesIn(text).find(({ resolvedKey }) => resolvedKey.join('.') === table)?.key;
  return (
    header && text.slice(0, header.range[1]) + text.slice(header.range[1]).replace(/[^\n]*/, `$&\n${line}`)
  );
}
