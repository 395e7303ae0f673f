// Functions that call a function which they are given: with each item of a list, later, or on another thread.
import { tableOf } from '../../../table.ts';
import { itemsOf, listValue, option, SOMETHING, type Value } from '../values.ts';
import { within, type Handler } from './handler.ts';

/** JavaScript's `list.map(f)`, and Python's `map(f, list)` and `pool.map(f, list)`. `keep` says what the result holds. */
const eachItem =
  (keep: (item: Value, result: Value) => Value): Handler =>
  ({ receiver = SOMETHING, args: [callback = SOMETHING, list = receiver] }, _, reader) =>
    listValue(itemsOf(list).map((item) => keep(item, reader.invoke(callback, { args: [item] }))));

const mapsItems = eachItem((_, result) => result);

/** The function stands at this position, and its own arguments follow it. */
const callsArgument =
  (position: number): Handler =>
  ({ args, named }, _, reader) =>
    reader.invoke(args[position] ?? SOMETHING, { args: args.slice(position + 1), named });

const startsThread: Handler = (call, _, reader) =>
  reader.invoke(option(call, 'target') ?? SOMETHING, {
    args: option(call, 'args')?.items ?? [],
    named: option(call, 'kwargs')?.fields,
  });

const bindsArguments: Handler = ({ args: [callee = SOMETHING, ...bound], named = new Map() }, _, reader) => ({
  ...SOMETHING,
  run: (given) =>
    reader.invoke(callee, {
      args: [...bound, ...given.args],
      named: new Map([...named, ...(given.named ?? [])]),
    }),
});

export const CALLBACKS = [
  ...tableOf<Handler>({
    map: mapsItems,
    'asyncio.to_thread atexit.register': callsArgument(0),
    'threading.Thread multiprocessing.Process': startsThread,
    'functools.partial': bindsArguments,
  }),
  ...within('', {
    'map imap imap_unordered each forEach flatMap': mapsItems,
    filter: eachItem((item, { narrows }) => (narrows?.from === item ? narrows.to : item)),
    then: ({ receiver = SOMETHING, args: [callback = SOMETHING] }, _, reader) =>
      reader.invoke(callback, { args: [receiver] }),
    submit: callsArgument(0),
    run_in_executor: callsArgument(1),
  }),
];
