// What is known of a value in inline code, without running it.
import { UNKNOWN } from '../../effects/effects.ts';

/** Where a value's content comes from. It passes to whatever is made of the value. */
export interface Origins {
  /** The host that it was downloaded from. */
  host?: string;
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
}

export interface Arguments {
  args: Value[];
  named?: Map<string, Value>;
  /** The object whose method is called. */
  receiver?: Value;
}

export interface LibraryCall extends Arguments {
  /** `subprocess.run`. A method of a value that belongs to no library has nothing before its dot: `.join`. */
  name: string;
}

export const LONGEST_NAME = 200;

export const SOMETHING: Value = { text: UNKNOWN };

/** The one name of `os.environ`, `process.env` and their like. */
export const ENVIRONMENT = 'environment';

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

export const listValue = (items: Value[]): Value => ({ ...madeOf(items), items });

export const recordValue = (fields: Map<string, Value>): Value => ({
  ...madeOf([...fields.values()]),
  fields,
});

const LONGEST_TEXT = 64_000;

/** Text that would grow past a bound ends in an unknown part. */
export function joinValues(parts: Value[], separator = ''): Value {
  let text = '';
  for (const [index, part] of parts.entries()) {
    if (text.length > LONGEST_TEXT) break;
    text += index > 0 ? separator + part.text : part.text;
  }
  return madeOf(parts, text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT) + UNKNOWN : text);
}

export const isKnown = (value: Value): boolean =>
  value.text !== UNKNOWN || value.items !== undefined || value.fields !== undefined;

export const isTelling = (value: Value): boolean =>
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

/** An argument by one of its names, or else by its position. */
export const argument = (given: Arguments, position: number, ...names: string[]): Value =>
  option(given, ...names) ?? given.args[position] ?? SOMETHING;

export const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

export const packageOf = (name: string): string => /^[^.([]*/.exec(name)?.[0] ?? '';

/** The evaluator's steps that it costs to handle a value. */
export function weightOf({ text, items = [], fields }: Value): number {
  const length = items.reduce((sum, item) => sum + item.text.length + 4, text.length);
  return 1 + (length >> 5) + ((fields?.size ?? 0) >> 3);
}
