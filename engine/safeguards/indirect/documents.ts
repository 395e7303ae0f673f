// Reads files that anyone may have written, so nothing is assumed of their shape.
import { parse } from 'yaml';
import type { Sources } from './lead.ts';

/** Parsing YAML costs about as much for this many characters as one step of the walk. */
const YAML_PER_STEP = 8;

export function membersOf(value: unknown): Map<string, unknown> {
  return new Map(typeof value === 'object' && value !== null ? Object.entries(value) : []);
}

export const textsIn = (value: unknown): string[] =>
  [value].flat().filter((item) => typeof item === 'string');

function parsedBy(parser: () => unknown): Map<string, unknown> {
  try {
    return membersOf(parser());
  } catch {
    // The program that owns the file cannot read it either, and runs nothing.
    return new Map();
  }
}

export const jsonMembers = (text: string): Map<string, unknown> => parsedBy(() => JSON.parse(text.trim()));

export function yamlMembers(text: string, sources: Sources): Map<string, unknown> {
  sources.step(text.length / YAML_PER_STEP);
  return parsedBy(() => parse(text, { logLevel: 'error', merge: true, uniqueKeys: false }));
}
