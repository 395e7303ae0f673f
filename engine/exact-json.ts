// JSON that passes through the gate on its way to an agent keeps each number as it was written.
import type { Json } from './json.ts';

/** Node has had these since version 21, but TypeScript does not declare them. */
const { parse, rawJSON, isRawJSON } = JSON as unknown as {
  parse: (text: string, reviver: (key: string, value: Json, context: { source?: string }) => Json) => Json;
  rawJSON: (text: string) => Json;
  isRawJSON: (value: unknown) => value is { rawJSON: string };
};

/**
 * Like `JSON.parse`, except for a number that would be written back differently, such as 1234567890123456789
 * or 1.10. That becomes an opaque value, which `JSON.stringify` writes as it came and `numberText` reads.
 */
export function parseExactJson(text: string): Json {
  const plain = JSON.parse(text) as Json;
  // A reviver is several times slower, and compact JSON rarely needs one.
  if (JSON.stringify(plain) === text) return plain;
  return parse(text, (_, value, { source }) =>
    typeof value === 'number' && source !== undefined && source !== String(value) ? rawJSON(source) : value,
  );
}

/** A number's digits, or undefined for any other value. */
export function numberText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return isRawJSON(value) ? value.rawJSON : undefined;
}

/** The value with ordinary numbers, for code that computes with it. */
export function withPlainNumbers(value: Json): Json {
  return JSON.parse(JSON.stringify(value)) as Json;
}
