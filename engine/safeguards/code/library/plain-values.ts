// The methods of text, lists, records and the environment, which are much alike in every language.
import { UNKNOWN } from '../../../effects/effects.ts';
import { fillIn, testOfVariable } from '../operators.ts';
import {
  anyOf,
  ENVIRONMENT,
  itemsOf,
  joinValues,
  listValue,
  madeOf,
  originsOf,
  recordValue,
  SOMETHING,
  textValue,
} from '../values.ts';
import { onItself, within, type Handler } from './handler.ts';
import { readsVariable } from './programs.ts';

export const unchanged: Handler = ({ args: [value] }) => value;

/** For a function whose result shows nothing of its argument's content, such as its length. */
export const hidesContent: Handler = () => SOMETHING;

export const asText: Handler = ({ args: [value] }) => madeOf([value], value?.text);
export const asList: Handler = ({ args: [value] }) => listValue(value ? [...itemsOf(value)] : []);

/** A record stays one when it is written as JSON, so that a request's body can still be read. */
export const asJson: Handler = ({ args: [value] }) => ({ ...madeOf([value]), fields: value?.fields });

export const keysOf: Handler = ({ args: [value] }) => (value?.fields ? listValue(itemsOf(value)) : SOMETHING);
export const valuesOf: Handler = ({ args: [value] }) =>
  listValue([...(value?.fields?.values() ?? [madeOf([value])])]);

export const entriesOf: Handler = ({ args: [value] }) => {
  if (value?.fields)
    return listValue([...value.fields].map(([key, each]) => listValue([textValue(key), each])));
  const each = madeOf([value]);
  const key = { text: UNKNOWN, variableValue: each.origins?.isEnvironment && each };
  return listValue([listValue([key, each])]);
};

export const merged: Handler = ({ args, named }) => ({
  ...recordValue(new Map([...args.flatMap(({ fields }) => [...(fields ?? [])]), ...(named ?? [])])),
  origins: originsOf([...args, ...(named?.values() ?? [])]),
});

const MOST_ITEMS = 2000;

const adds =
  (isSpread: boolean): Handler =>
  ({ receiver, args }) => {
    if (!receiver?.items || receiver.items.length > MOST_ITEMS) return;
    receiver.items = receiver.items.concat(isSpread ? args.flatMap(itemsOf) : args);
    receiver.origins = originsOf([receiver, ...args]);
  };

const splits: Handler = ({ args: [value = SOMETHING, separator] }) => {
  if (value.text === UNKNOWN) return madeOf([value]);
  const pieces = separator ? value.text.split(separator.text) : value.text.trim().split(/\s+/);
  return listValue(pieces.map((piece) => madeOf([value], piece)));
};

const replaces: Handler = ({ args: [value = SOMETHING, from = SOMETHING, to = SOMETHING] }) =>
  from.text.includes(UNKNOWN) || !from.text
    ? madeOf([value])
    : joinValues(
        value.text
          .split(from.text)
          .flatMap((piece) => [to, madeOf([value], piece)])
          .slice(1),
      );

const changesCase =
  (change: (text: string) => string): Handler =>
  ({ receiver = SOMETHING }) =>
    receiver.text === UNKNOWN ? receiver : madeOf([receiver], change(receiver.text));

/** `join` makes the text that is known where the test holds. */
const testsPart =
  (join: (text: string, part: string) => string): Handler =>
  ({ receiver: from = SOMETHING, args: [part = SOMETHING] }) => {
    if (from.variableValue) return testOfVariable(from, part) ?? SOMETHING;
    const text = join(from.text, part.text);
    return text === from.text ? SOMETHING : { ...SOMETHING, narrows: { from, to: { ...from, text } } };
  };

export const PLAIN_VALUES = [
  ...within('', {
    'strip rstrip lstrip trim chomp encode decode toString to_s as_posix copy sort catch finally':
      onItself(unchanged),
    format: ({ receiver = SOMETHING, args, named }) =>
      fillIn(receiver, /\{(\w*)(?:[!:.[][^{}]*)?\}/, args, named),
    join: ({ receiver = SOMETHING, args: [other = textValue(',')] }) =>
      receiver.items
        ? joinValues(receiver.items, other.text)
        : other.items && joinValues(other.items, receiver.text),
    split: onItself(splits),
    splitlines: (call, ...rest) =>
      splits({ ...call, args: [call.receiver ?? SOMETHING, textValue('\n')] }, ...rest),
    'pop shift': ({ receiver }) => receiver?.items && anyOf(receiver.items),
    'size count': hidesContent,
    'replace replaceAll': onItself(replaces),
    'lower toLowerCase': changesCase((text) => text.toLowerCase()),
    'upper toUpperCase': changesCase((text) => text.toUpperCase()),
    'endswith endsWith': testsPart((text, part) => (text.endsWith(UNKNOWN) ? text + part : text)),
    'startswith startsWith': testsPart((text, part) => (text === UNKNOWN ? part + text : text)),
    includes: testsPart((text) => text),
    'append push add': adds(false),
    extend: adds(true),
    concat: ({ receiver = SOMETHING, args }) =>
      receiver.items
        ? listValue([receiver, ...args].flatMap((each) => each.items ?? each))
        : joinValues([receiver, ...args]),
    get: ({ receiver, args: [key] }) => receiver?.fields?.get(key?.text ?? ''),
    keys: onItself(keysOf),
    values: onItself(valuesOf),
    'items entries': onItself(entriesOf),
  }),
  ...within(ENVIRONMENT, {
    'get fetch pop setdefault': readsVariable,
    'copy toObject to_h inspect': onItself(unchanged),
  }),
];
