import { isObject, parseObject, type Json, type JsonObject } from '../json.ts';

/** Arcade's `*Api` tools carry their real input in this member, as JSON text. */
const REQUEST_BODY = 'request_body';

/** The value at a dotted path, exactly as spelt. Missing is null. */
export function valueAt(input: JsonObject, path: readonly string[]): Json {
  let value: Json = input;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? (value[key] ?? null) : null;
  return value;
}

const foldKey = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

/** The objects that a tool might take `value` for. */
export function objectsIn(value: Json): JsonObject[] {
  if (Array.isArray(value)) return value.filter(isObject);
  const object = typeof value === 'string' && /^\s*\{/.test(value) ? parseObject(value) : value;
  return isObject(object) ? [object] : [];
}

function membersLike(value: Json, key: string): Json[] {
  const folded = foldKey(key);
  return objectsIn(value).flatMap((object) =>
    Object.entries(object).flatMap(([name, member]) => (foldKey(name) === folded ? [member] : [])),
  );
}

/** The input, and the request body that it carries. */
export function rootsOf(input: JsonObject): Json[] {
  return [input, ...membersLike(input, REQUEST_BODY)];
}

/** Every non-null value that a tool might read at `path`: in any letter case, in lists, and inside JSON text. */
export function valuesNear(input: JsonObject, path: readonly string[]): Json[] {
  return path
    .reduce((values, key) => values.flatMap((value) => membersLike(value, key)), rootsOf(input))
    .filter((value) => value !== null);
}

function countKeys(json: string): number {
  let count = 0;
  let inString = false;
  for (let index = 0; index < json.length; index++) {
    if (inString && json[index] === '\\') index++;
    else if (json[index] === '"') inString = !inString;
    else if (!inString && json[index] === ':') count++;
  }
  return count;
}

/** Whether the request body repeats a key, which JSON readers resolve in different ways. */
export function repeatsKeys(input: JsonObject): boolean {
  return rootsOf(input).some((root) => {
    const body = typeof root === 'string' ? parseObject(root) : undefined;
    return body !== undefined && countKeys(root as string) !== countKeys(JSON.stringify(body));
  });
}
