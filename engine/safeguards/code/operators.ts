// What operators make of values that are partly known.
import { UNKNOWN } from '../../effects/effects.ts';
import { childOf } from '../../effects/paths.ts';
import { findsSecrets } from '../network/secrets/sources.ts';
import { joinValues, listValue, madeOf, NONE, SOMETHING, textValue, truthOf, type Value } from './values.ts';

/** Python's `Path` and its like in other languages, whose methods act on their own text. */
export const PATH_OBJECT = 'pathlib.Path';

export const pathObject = (path: Value): Value => ({ ...madeOf([path], path.text), name: PATH_OBJECT });

/** A part that is absolute replaces what stands before it. */
export function resolvePath(parts: Value[]): Value {
  const texts = parts.map(({ text }) => text);
  const start = Math.max(
    0,
    texts.findLastIndex((text) => text.startsWith('/')),
  );
  const [first = '.', ...rest] = texts.slice(start);
  return joinValues([madeOf(parts, rest.reduce(childOf, first))]);
}

/** Fills the places that `place` finds. Its one group holds a place's name or position, if it has one. */
export function fillIn(format: Value, place: RegExp, values: Value[], named?: Map<string, Value>): Value {
  let next = 0;
  const filling = (key?: string): Value | undefined =>
    key ? (named?.get(key) ?? values[Number(key)]) : values[next++];
  const parts = format.text
    .split(place)
    .map((piece, index) => (index % 2 ? (filling(piece) ?? SOMETHING) : madeOf([format], piece)));
  return joinValues(parts);
}

/** A test of a variable's name for `part`. Where it holds and the part is harmless, that variable is no secret. */
export function testOfVariable({ variableValue: from }: Value, part: Value): Value | undefined {
  const parts = (part.items ?? [part]).map(({ text }) => text);
  return from && !parts.some(findsSecrets) ? { ...SOMETHING, narrows: { from, to: SOMETHING } } : undefined;
}

export function operate(operator: string, left: Value, right: Value): Value {
  if (operator === '+' && (left.items ?? right.items))
    return listValue([left, right].flatMap((side) => side.items ?? [side]));
  if (operator === '+') return joinValues([left, right]);
  if (operator === '%') return fillIn(left, /%(?:\((\w+)\))?[sdr]/, right.items ?? [right], right.fields);
  if (operator === '/' && (left.name === PATH_OBJECT || right.text !== UNKNOWN))
    return pathObject(resolvePath([left, right]));
  if (operator === '|') return madeOf([left, right]);
  if (operator === '&&' || operator === 'and') return left.narrows ? left : right;
  if (operator === 'in') return testOfVariable(right, left) ?? testOfVariable(left, right) ?? SOMETHING;
  if (/^is(?:not)?$/.test(operator) && right.text === NONE && truthOf(left) !== undefined)
    return textValue(String((left.text === NONE) === (operator === 'is')));
  if (/^===?$/.test(operator) && left.text === UNKNOWN && left !== SOMETHING)
    return { ...SOMETHING, narrows: { from: left, to: right } };
  // A comparison shows nothing of what it compares.
  return SOMETHING;
}
