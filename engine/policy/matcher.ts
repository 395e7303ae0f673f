import { canonicalJson, isObject, type Json, type JsonObject } from '../json.ts';
import { tableOf } from '../table.ts';
import { compileGlob, hasWildcard } from './glob.ts';
import { objectsIn, repeatsKeys, rootsOf, valueAt, valuesNear } from './input-path.ts';

/**
 * How well an input fits a set of matchers.
 * - `nearly`: not as spelt, but a forgiving tool could read it so (`"closed "`, `["closed"]`, the key `State`).
 * - `doubtful`: as spelt, but the input holds something more (a second address, a `cc`, a `../`).
 */
export const Fit = { no: 0, nearly: 1, doubtful: 2, sure: 3 } as const;
export type Fit = (typeof Fit)[keyof typeof Fit];

export type Matchers = (input: JsonObject) => Fit;
type Test = (value: Json) => boolean;

const RECIPIENT_KEY =
  /^(?:(?:extra|additional|add|new)_?)?(?:to|cc|bcc|recipients?)(?:_?(?:to_add|address(?:es)?|emails?|recipients?))*$/i;
const PARENT_FOLDER = /(?:^|[/\\-]|%2f|%5c)(?:\.|%2e){2}(?:$|[/\\]|%2f|%5c)|(?:\.|%2e){2}(?:[/\\]|%2f|%5c)/i;

/** Longer values are not taken apart. They count as a near or doubtful fit, which is the stricter answer. */
const LONGEST_READ = 256_000;

const isTooLong = (values: Json[]): boolean => JSON.stringify(values).length > LONGEST_READ;

const isScalar = (value: Json): value is string | number | boolean => typeof value !== 'object';

/** The policy format comes from a Python program, and there true equals 1. */
const asPython = (value: Json): string =>
  canonicalJson(
    JSON.parse(JSON.stringify(value, (_, part: unknown) => (typeof part === 'boolean' ? +part : part))),
  );

function compileTest(expected: Json): Test {
  if (expected === '*') return (value) => value !== null;
  if (expected === '!' || expected === null) return (value) => value === null;
  if (Array.isArray(expected)) {
    const tests = expected.map(compileTest);
    return (value) => tests.some((test) => test(value));
  }
  if (isObject(expected)) return (value) => asPython(value) === asPython(expected);
  if (typeof expected === 'number')
    return (value) => (typeof value === 'boolean' ? +value : value) === expected;
  const glob = compileGlob(String(expected).toLowerCase());
  return (value) => isScalar(value) && glob(String(value).toLowerCase());
}

const TRUTH_WORDS = tableOf({ '1 yes y on t': true, '0 no n off f': false });

/** Whether a forgiving tool could take `value` to say something that passes `test`. */
function mayBeRead(value: Json, test: Test): boolean {
  if (test(value)) return true;
  if (!isScalar(value)) return Array.isArray(value) && value.some((item) => mayBeRead(item, test));
  const text = String(value)
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .trim();
  const truth = TRUTH_WORDS.get(text.toLowerCase());
  const number = text === '' ? NaN : Number(text);
  const parts = text.split(/[,;&|<>\n]+/).map((part) => part.trim().replace(/\s{2,}|[^\S ]/g, ' '));
  // JSON's 1.0 arrives as 1.
  if (Number.isInteger(value)) parts.push(`${text}.0`);
  return (
    [text, ...parts].some((reading) => reading !== value && test(reading)) ||
    (truth !== undefined && test(truth)) ||
    (!isNaN(number) && test(number))
  );
}

/** A shell command without the spellings that change nothing about what it runs. */
function plainCommand(command: string): string {
  return command
    .replace(/\\\r?\n/g, '')
    .replace(/\.(?:exe|cmd|bat|ps1)["']?(?=\s|$)/gi, '')
    .replace(/(["'])([\w./-]{1,200})\1/g, '$2')
    .replace(/(^|[;&|\n] ?)(?:"[^"\n]{0,200}|[^\s;&|"]{0,200})[/\\](?=[\w-]{1,40} )/g, '$1');
}

/** Whether `value` is a command such as `git.exe push` or `/usr/bin/git "push"`, whose plain form passes `test`. */
function mayBeRun(value: Json, test: Test): boolean {
  if (typeof value !== 'string') return false;
  const plain = plainCommand(value);
  return plain !== value && mayBeRead(plain, test);
}

function addressesIn(value: Json): string[] {
  if (value === null) return [];
  if (typeof value === 'object') return Object.values(value).flatMap(addressesIn);
  return String(value)
    .split(/[\s,;]+/)
    .filter(Boolean);
}

function recipientsOf(input: JsonObject, path: string[]): Json[] {
  const holders = path.length > 1 ? valuesNear(input, path.slice(0, -1)) : [];
  const copies = [...rootsOf(input), ...holders]
    .flatMap(objectsIn)
    .flatMap((holder) => Object.entries(holder).filter(([key]) => RECIPIENT_KEY.test(key)));
  return [...valuesNear(input, path), ...copies.map(([, value]) => value)];
}

function compileMatcher(key: string, expected: Json): Matchers {
  const path = key.split('.');
  const test = compileTest(expected);
  const patterns = [expected]
    .flat()
    .filter((item): item is string => typeof item === 'string' && item !== '*');
  const namesAddresses = patterns.some((pattern) => /^[^\s@/:]*@[^\s/:]+$/.test(pattern));
  const forbidsParentFolder =
    patterns.some(hasWildcard) && !patterns.some((pattern) => PARENT_FOLDER.test(pattern));
  const isAllowedAddress = (address: string): boolean => /^[^@"<>]*@[^@"<>]+$/.test(address) && test(address);
  const areAllowed = (recipients: Json[]): boolean =>
    !isTooLong(recipients) && recipients.flatMap(addressesIn).every(isAllowedAddress);
  const isNear = (value: Json): boolean =>
    mayBeRead(value, test) || (key === 'command' && mayBeRun(value, test));

  return (input) => {
    const near = valuesNear(input, path);
    if (!test(valueAt(input, path))) return isTooLong(near) || near.some(isNear) ? Fit.nearly : Fit.no;
    const isDoubtful =
      !near.every(test) ||
      repeatsKeys(input) ||
      (forbidsParentFolder && near.some((value) => typeof value === 'string' && PARENT_FOLDER.test(value))) ||
      (namesAddresses && !areAllowed(recipientsOf(input, path)));
    return isDoubtful ? Fit.doubtful : Fit.sure;
  };
}

/** All must match, so the worst fit counts. */
export function compileMatchers(matchers: JsonObject): Matchers {
  const compiled = Object.entries(matchers).map(([key, expected]) => compileMatcher(key, expected));
  return (input) =>
    compiled.reduce<Fit>((worst, fit) => (worst && Math.min(worst, fit(input))) as Fit, Fit.sure);
}
