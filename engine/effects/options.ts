// Reads a program's arguments by a table of its options.
import type { Intent } from './recorder.ts';

/**
 * What follows an option: nothing (`flag`), an optional `=value` (`optional`), a value that is no path
 * (`text`), a path, or a value with effects that the table cannot describe (`unsafe`).
 */
type Takes = 'flag' | 'optional' | 'text' | 'unsafe' | Intent;

export type OptionTable = Map<string, Takes>;

export interface Option {
  name: string;
  takes: Takes;
  value: string;
}

export interface Arguments {
  options: Option[];
  operands: string[];
  /** False if an option is unsafe, abbreviated or not in the table. */
  understood: boolean;
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/** `-abc` is three flags, `-n=` takes text, `-o=write` a path, and `--color?` may take `=value`. `-#` stands for a count, as in `-5`. */
export function optionTable(description: string): OptionTable {
  const table: OptionTable = new Map();
  for (const item of description.split(/\s+/).filter(Boolean)) {
    const [, names = '', mark, role] = /^([^=?]+)([=?]?)(\w*)$/.exec(item) ?? [];
    const takes = mark === '?' ? 'optional' : mark ? ((role || 'text') as Takes) : 'flag';
    if (names.startsWith('--')) table.set(names, takes);
    else for (const letter of names.slice(1)) table.set(`-${letter}`, takes);
  }
  return table;
}

/** With `stopAtOperand`, everything from the first operand on is an operand, as for a wrapper. */
export function readArguments(args: string[], table: OptionTable, stopAtOperand = false): Arguments {
  const options: Option[] = [];
  let operands: string[] = [];
  let understood = true;
  let index = 0;

  /** Returns whether the option used up the rest of its word. */
  const take = (name: string, attached: string | undefined): boolean => {
    const takes = table.get(name);
    if (takes === undefined || takes === 'unsafe') understood = false;
    const hasValue = takes !== undefined && takes !== 'flag';
    const value = hasValue ? (attached ?? (takes === 'optional' ? '' : args[index++])) : '';
    if (value === undefined) understood = false;
    options.push({ name, takes: takes ?? 'flag', value: value ?? '' });
    return hasValue;
  };

  while (index < args.length) {
    const word = args[index++] ?? '';
    const isOperand = word === '-' || !word.startsWith('-');
    if (word === '--' || (isOperand && stopAtOperand)) {
      operands = operands.concat(args.slice(isOperand ? index - 1 : index));
      break;
    }
    if (isOperand) operands.push(word);
    else if (word.startsWith('--')) {
      const equals = word.indexOf('=');
      const tookValue =
        equals < 0 ? take(word, undefined) : take(word.slice(0, equals), word.slice(equals + 1));
      if (equals >= 0 && !tookValue) understood = false;
    } else if (table.has('-#') && /^-\d+$/.test(word)) take('-#', undefined);
    else if (word.length > 64 && !table.has(word.slice(0, 2))) understood = false;
    else
      for (let at = 1; at < word.length; at++)
        if (take(`-${word[at]}`, word.slice(at + 1) || undefined)) break;
  }
  const given = new Set(options.map(({ name }) => name));
  const values = (...names: string[]): string[] =>
    options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  const has = (...names: string[]): boolean => names.some((name) => given.has(name));
  return { options, operands, understood, has, values };
}
