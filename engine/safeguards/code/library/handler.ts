// The form of the tables that say what a library's functions do.
import { tableOf } from '../../../table.ts';
import type { Recording } from '../recording.ts';
import type { Arguments, LibraryCall, Value } from '../values.ts';

/** What a handler may ask of the reading that is under way. */
export interface Reader {
  /** Reads more code in the same language, as `eval` would run it. */
  read(code: string): void;
  invoke(callee: Value, given: Arguments): Value;
  named(name: string): Value;
}

/** Records what one call does. It returns the call's value, where anything is known of that. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- Most handlers only record, and return nothing.
export type Handler = (call: LibraryCall, recording: Recording, reader: Reader) => Value | void;

export type Handlers = ReadonlyMap<string, Handler>;

/** The rows for the functions of one or more modules. A key may hold several names, and so may `modules`. */
export function within(modules: string, rows: Record<string, Handler>): [string, Handler][] {
  const functions = [...tableOf(rows)];
  return modules
    .split(' ')
    .flatMap((module) =>
      functions.map(([name, handler]): [string, Handler] => [`${module}.${name}`, handler]),
    );
}

/** For a method that does to its own object what `handler` does to a first argument. */
export const onItself =
  (handler: Handler): Handler =>
  (call, ...rest) =>
    handler({ ...call, args: call.receiver ? [call.receiver, ...call.args] : call.args }, ...rest);
