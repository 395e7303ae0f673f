import { createInterface } from 'node:readline';
import type { z } from 'zod';
import { parseObject } from '../../protocol/call.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { parseInput } from '../../protocol/input.ts';
import { visibleJson } from '../../protocol/text.ts';
import type { Shell } from './shell.ts';
import { standardInput } from './standard-input.ts';

async function* numberedLines(): AsyncGenerator<[number, string]> {
  let number = 0;
  for await (const line of createInterface({ input: standardInput(), crlfDelay: Infinity })) {
    number++;
    // `trim` also drops a byte order mark.
    if (line.trim()) yield [number, line.trim()];
  }
}

function parseLine<Schema extends z.ZodType>(schema: Schema, number: number, line: string): z.output<Schema> {
  try {
    const value = parseObject(line);
    if (!value) throw new Error('It is not a JSON object.');
    return parseInput(schema, value);
  } catch (error) {
    throw new Refusal('invalid_input', `Line ${number}: ${messageOf(error)}`);
  }
}

/** Every line of standard input; the first bad one stops it. */
export async function readJsonLines<Schema extends z.ZodType>(schema: Schema): Promise<z.output<Schema>[]> {
  const values: z.output<Schema>[] = [];
  for await (const [number, line] of numberedLines()) values.push(parseLine(schema, number, line));
  return values;
}

/** Prints one line for each line of standard input. A bad one gets `onError` and an `error`, and the exit code is 2. */
export async function answerJsonLines<Schema extends z.ZodType>(
  shell: Shell,
  schema: Schema,
  answer: (value: z.output<Schema>) => unknown,
  onError: object = {},
): Promise<void> {
  for await (const [number, line] of numberedLines()) {
    try {
      shell.print(visibleJson(await answer(parseLine(schema, number, line))));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      shell.print(visibleJson({ ...onError, error: { code: error.code, message: error.message } }));
      console.error(`countersign: ${error.message}`);
      shell.exitCode = 2;
    }
  }
}
