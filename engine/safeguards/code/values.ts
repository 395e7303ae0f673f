// What is known of a value in inline code, without running it.
import { UNKNOWN } from '../../effects/effects.ts';
import type { Origin } from '../network/downloads/hazards.ts';

/** Where a value's content comes from. It passes to whatever is made of the value. */
export interface Origins {
  download?: Origin;
  /** It was unpacked from an encoding such as base64. */
  isDecoded?: true;
  /** The file that it was read from. */
  file?: string;
  /** It holds all the environment's variables. */
  isEnvironment?: true;
  /** The name of a variable that holds a secret. */
  secret?: string;
}

export interface Value {
  /** As text, with `UNKNOWN` for what only running the code would reveal. */
  text: string;
  items?: Value[];
  fields?: Map<string, Value>;
  /** What it is in a library: `os.path`, or `boto3.client()` for the result of a call. */
  name?: string;
  /** The file or address that the object was opened on. Whatever is reached through the object keeps it. */
  address?: string;
  /** Calls a function that the code itself defines. */
  run?: (given: Arguments) => Value;
  origins?: Origins;
  /** Set on a test such as `name.endswith('.pyc')`: where it holds, more is known of the name. */
  narrows?: { from: Value; to: Value };
  /** What else it may be, after a branch whose test is not known. */
  others?: Value[];
  /** Set on the name of one of the environment's variables, while the code goes through them all: that variable's value. */
  variableValue?: Value;
}

export interface Arguments {
  args: Value[];
  named?: Map<string, Value>;
  /** The object whose method is called. */
  receiver?: Value;
  /** The code spells out all of them, so a parameter beyond these gets no value. */
  isComplete?: boolean;
}

export interface LibraryCall extends Arguments {
  /** `subprocess.run`. A method of a value that belongs to no library has nothing before its dot: `.join`. */
  name: string;
}

export const LONGEST_NAME = 200;

export const SOMETHING: Value = { text: UNKNOWN };

/** The one name of `os.environ`, `process.env` and their like. */
export const ENVIRONMENT = 'environment';

/** The text of Python's `None`, and of an argument that is left out. */
export const NONE = 'none';

export const textValue = (text: string): Value => ({ text });

export function originsOf(values: (Value | undefined)[]): Origins | undefined {
  return values.reduce<Origins | undefined>(
    (all, value) => (value?.origins ? { ...all, ...value.origins } : all),
    undefined,
  );
}

/** A value that is made of others. */
export const madeOf = (parts: (Value | undefined)[], text = UNKNOWN): Value => ({
  text,
  origins: originsOf(parts),
});

/** What an unknown function makes of a secret, or a slice of one, is most likely no longer the secret. */
export function derivedFrom(parts: (Value | undefined)[]): Value {
  const origins = originsOf(parts);
  return { text: UNKNOWN, origins: origins && { ...origins, secret: undefined } };
}

export function listValue(items: Value[]): Value {
  const others = variantsOf(items).map((variant) => ({ ...madeOf(variant), items: variant }));
  return { ...madeOf(items), items, ...(others.length > 0 && { others }) };
}

export const recordValue = (fields: Map<string, Value>): Value => ({
  ...madeOf([...fields.values()]),
  fields,
});

const LONGEST_TEXT = 64_000;

/** Text that would grow past a bound ends in an unknown part. */
function joinTexts(parts: Value[], separator: string): Value {
  let text = '';
  for (const [index, part] of parts.entries()) {
    if (text.length > LONGEST_TEXT) break;
    text += index > 0 ? separator + part.text : part.text;
  }
  return madeOf(parts, text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT) + UNKNOWN : text);
}

const MOST_OTHERS = 8;

/** The values with one of them replaced by something else that it may be. Combinations of several are not tried. */
export const variantsOf = (values: Value[]): Value[][] =>
  values
    .flatMap(({ others = [] }, at) => others.map((other) => ({ at, other })))
    .slice(0, MOST_OTHERS)
    .map(({ at, other }) => values.with(at, other));

export function joinValues(parts: Value[], separator = ''): Value {
  const others = variantsOf(parts).map((variant) => joinTexts(variant, separator));
  return { ...joinTexts(parts, separator), ...(others.length > 0 && { others }) };
}

/** A value that may be either. One that is unknown is left out, since a default beside it shows what is meant. */
export function oneOf(first: Value, second: Value): Value {
  const given = [first, second].filter(({ text }) => text !== NONE);
  const known = given.filter(isKnown);
  const [main = given.find(isInformative) ?? given[0] ?? first, other] = known;
  if (!other || other === main) return main;
  const others = [...(main.others ?? []), { ...other, others: undefined }, ...(other.others ?? [])];
  return { ...main, others: others.slice(0, MOST_OTHERS) };
}

/** Any one of a list's items. */
export const anyOf = (items: Value[]): Value => items.slice(0, MOST_OTHERS + 1).reduce(oneOf, SOMETHING);

/** Undefined where only running the code would tell. */
export function truthOf({ text, fields, others }: Value): boolean | undefined {
  if (others) return undefined;
  if (fields?.size) return true;
  return text.includes(UNKNOWN) ? undefined : !['', '0', 'false', NONE].includes(text);
}

export const isKnown = (value: Value): boolean =>
  value.text !== UNKNOWN || value.items !== undefined || value.fields !== undefined;

export const isInformative = (value: Value): boolean =>
  isKnown(value) || Boolean(value.name ?? value.origins ?? value.narrows);

/** What going through a value yields. One of which nothing is known yields one such item. */
export function itemsOf(value: Value): Value[] {
  if (value.items) return value.items;
  if (value.fields) return [...value.fields.keys()].map(textValue);
  // Going through the environment yields only the variables' names.
  if (value.name === ENVIRONMENT) return [SOMETHING];
  return [{ ...madeOf([value]), name: value.name && `${value.name}[]`, address: value.address }];
}

export const allGiven = ({ args, named }: Arguments): Value[] => [...args, ...(named?.values() ?? [])];

/** An argument that is given by name, or as a field of an object of options. */
export function option({ args, named }: Arguments, ...names: string[]): Value | undefined {
  const sources = [named, ...args.map(({ fields }) => fields)];
  return names.flatMap((name) => sources.map((source) => source?.get(name))).find(Boolean);
}

/** An argument by one of its names or by its position. An object of options counts only if it stands at that position. */
export function argument(given: Arguments, position: number, ...names: string[]): Value {
  const placed = given.args[position];
  const sources = placed && !placed.fields ? { args: [], named: given.named } : given;
  return option(sources, ...names) ?? placed ?? SOMETHING;
}

export const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

export const packageOf = (name: string): string => /^[^.([]*/.exec(name)?.[0] ?? '';

/** The evaluator's steps that it costs to handle a value. */
export function weightOf({ text, items = [], fields, others = [] }: Value): number {
  const length = items.reduce((sum, item) => sum + item.text.length + 4, text.length);
  return 1 + (length >> 5) * (1 + others.length) + ((fields?.size ?? 0) >> 3);
}
