// The values of `$name` and `${name…}`.
import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash';
import { UNKNOWN } from '../effects.ts';
import { hasWildcard, nameMatcher, unescapePattern } from '../wildcards.ts';
import type { WordScope } from './scope.ts';
import { ARGUMENTS } from './variables.ts';

/** Expands an operand, as a pattern in which quoted characters are escaped. */
type Operand = (word: Word) => string;

/** Finding what a wildcard removes takes time that grows with the cube of this. */
const LONGEST_TRIMMED = 200;

function stored(name: string, scope: WordScope): string[] | undefined {
  const value = scope.recorder.lookUp(name);
  for (const origin of value ? (value.expands ?? []) : [name]) scope.expands.add(origin);
  if (!value) return undefined;
  scope.recorder.step(
    value.items.reduce((size, item) => size + item.length + 4, value.from.length + scope.expands.size) >> 6,
  );
  const { deductions, variables } = scope.recorder;
  if (name === ARGUMENTS || name === 'TMPDIR' || variables.isChosen(name) || deductions.variables.has(name))
    deductions.add(value.items);
  for (const run of value.from) scope.sources.add(run);
  return value.items;
}

/** All items of a variable, or undefined if the call has not set it. */
export function itemsOf(name: string, scope: WordScope): string[] | undefined {
  scope.recorder.notLiteral('expands a variable');
  scope.recorder.effects.variables.push(name);
  if (name === 'PWD') return [scope.folder];
  if (!/^(?:[@*#]|[1-9]\d*)$/.test(name)) return stored(name, scope);
  const args = stored(ARGUMENTS, scope);
  if (!args || name === '@' || name === '*') return args;
  // An unknown argument may have been split into any number of words.
  if (name === '#') return [args.includes(UNKNOWN) ? UNKNOWN : String(args.length)];
  return args.slice(Number(name) - 1, Number(name));
}

const wholeNumber = (text: string): number | undefined => (/^\s*-?\d+\s*$/.test(text) ? +text : undefined);

/** Whether the expansion stands for every item, and not for one. */
export const isList = (name: string, index?: Word): boolean => /^[@*]$/.test(index?.text ?? name);

/** The items that the name and subscript pick, before any operation. */
export function selected(
  part: ParameterExpansionPart,
  scope: WordScope,
  operand: Operand,
): string[] | undefined {
  const { parameter, index, prefix } = part;
  const position = index && !isList(parameter, index) ? wholeNumber(operand(index)) : 0;
  const items = itemsOf(parameter, scope);
  if (prefix === '!') {
    const [name = ''] = items ?? [];
    return !index && /^\w+$/.test(name) ? itemsOf(name, scope)?.slice(0, 1) : [UNKNOWN];
  }
  if (!items || isList(parameter, index)) return items;
  const taken = position ?? scope.recorder.variables.choose(`${parameter}[]`, items.length);
  const item = items.at(taken) ?? (items.includes(UNKNOWN) ? UNKNOWN : undefined);
  return item === undefined ? [] : [item];
}

function trimmed(text: string, operator: string, pattern: string): string {
  // The matcher takes a bracket for any character, which would remove the wrong text.
  if (text.length + pattern.length > LONGEST_TRIMMED || pattern.includes('[')) return UNKNOWN;
  const matches = nameMatcher(pattern);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const split = (length: number): [removed: string, kept: string] =>
    operator.startsWith('#')
      ? [text.slice(0, length), text.slice(length)]
      : [text.slice(text.length - length), text.slice(0, text.length - length)];
  const found = (operator.length > 1 ? lengths.reverse() : lengths).find((each) => matches(split(each)[0]));
  return split(found ?? 0)[1];
}

function replaced(text: string, operator: string, pattern: string, replacement: string): string {
  if (hasWildcard(pattern) || text.length * replacement.length > LONGEST_TRIMMED ** 2) return UNKNOWN;
  const old = unescapePattern(pattern);
  if (operator === '/#') return text.startsWith(old) ? replacement + text.slice(old.length) : text;
  if (operator === '/%')
    return text.endsWith(old) ? text.slice(0, text.length - old.length) + replacement : text;
  if (old === '') return text;
  return operator === '/' ? text.replace(old, () => replacement) : text.replaceAll(old, () => replacement);
}

function recased(text: string, operator: string): string {
  const end = operator.length > 1 ? text.length : 1;
  const start = text.slice(0, end);
  return (operator.startsWith('^') ? start.toUpperCase() : start.toLowerCase()) + text.slice(end);
}

function slice<Item>(items: Item[], offset: number, length = Infinity): Item[] {
  return -offset > items.length ? [] : items.slice(offset).slice(0, length);
}

/** The items after an operation other than a default. */
export function operated(
  items: string[],
  part: ParameterExpansionPart & { operation: ParameterOperation },
  scope: WordScope,
  operand: Operand,
): string[] {
  const { operation } = part;
  const each = (operands: string[], change: (text: string) => string): string[] =>
    items.map((text) => {
      scope.recorder.step(1 + (Math.min(text.length, LONGEST_TRIMMED) >> 4));
      return [text, ...operands].some((known) => known.includes(UNKNOWN)) ? UNKNOWN : change(text);
    });
  switch (operation.type) {
    case 'Remove': {
      const pattern = operand(operation.operand);
      return each([pattern], (text) => trimmed(text, operation.operator, pattern));
    }
    case 'Replace': {
      const pattern = operand(operation.pattern);
      const replacement = unescapePattern(operand(operation.replacement));
      return each([pattern], (text) => replaced(text, operation.operator, pattern, replacement));
    }
    case 'Slice': {
      const offset = wholeNumber(operand(operation.offset) || '0');
      const length = operation.length ? wholeNumber(operand(operation.length)) : Infinity;
      if (offset === undefined || length === undefined) return [UNKNOWN];
      // The positional parameters count from one.
      if (isList(part.parameter, part.index))
        return slice(items, part.index || offset < 1 ? offset : offset - 1, length);
      return each([], (text) => slice([...text], offset, length).join(''));
    }
    default:
      scope.descend(operation);
      return operation.type === 'CaseModification' && !operation.operand
        ? each([], (text) => recased(text, operation.operator))
        : [UNKNOWN];
  }
}
