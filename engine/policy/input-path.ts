import { Refusal } from '../errors.ts';
import { isObject, measureJson, MOST_VALUES, parseObject, type Json, type JsonObject } from '../json.ts';

const foldKey = (key: string): string =>
  /[^a-z\d]/.test(key) ? key.toLowerCase().replace(/[\s_-]/g, '') : key;

/** Arcade's `*Api` tools carry their real input in this member, as JSON text. */
const REQUEST_BODY = foldKey('request_body');

/** The value at a dotted path, exactly as spelt. Missing is null. */
export function valueAt(input: JsonObject, path: readonly string[]): Json {
  let value: Json = input;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? (value[key] ?? null) : null;
  return value;
}

function objectWrittenIn(text: string): JsonObject | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  // Ignoring oversized text would let an agent hide a member from the rules by padding it.
  if (measureJson(text).values > MOST_VALUES)
    throw new Refusal('too_large', `JSON text in the input holds more than ${MOST_VALUES} values`);
  return parseObject(text);
}

/** The objects that a tool might take `value` for. */
export function objectsIn(value: Json): JsonObject[] {
  if (Array.isArray(value)) return value.filter(isObject);
  const object = typeof value === 'string' ? objectWrittenIn(value) : value;
  return isObject(object) ? [object] : [];
}

/** The non-null members of `values` that a tool might take for `key`. */
function membersLike(values: Json[], key: string): Json[] {
  const folded = foldKey(key);
  const members: Json[] = [];
  for (const value of values) {
    for (const object of objectsIn(value)) {
      for (const name of Object.keys(object)) {
        const member = object[name] ?? null;
        if (member !== null && (name === key || foldKey(name) === folded)) members.push(member);
      }
    }
  }
  return members;
}

/** The input, and the request body that it carries. */
export function rootsOf(input: JsonObject): Json[] {
  return [input, ...membersLike([input], REQUEST_BODY)];
}

/** Every non-null value that a tool might read at `path`: in any letter case, in lists, and inside JSON text. */
export function valuesNear(input: JsonObject, path: readonly string[]): Json[] {
  return path.reduce(membersLike, rootsOf(input));
}

/** Whether the request body repeats a key, which JSON readers resolve in different ways. */
export function repeatsKeys(input: JsonObject): boolean {
  return rootsOf(input).some((root) => {
    const body = typeof root === 'string' ? objectWrittenIn(root) : undefined;
    return body !== undefined && measureJson(root as string).keys !== measureJson(JSON.stringify(body)).keys;
  });
}
