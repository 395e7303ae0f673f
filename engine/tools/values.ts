// What an agent may put on a command line.
import Big from 'big.js';
import { Refusal } from '../errors.ts';
import type { Json } from '../json.ts';
import { visible, visibleLines } from '../text/visible.ts';
import type { InputSpec } from './definition.ts';

const LONGEST_FUND_VALUE = 64;
const LONGEST_VALUE = 8000;
const LARGEST_EXPONENT = 18;
const DECIMAL = /^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,4})?$/i;

export function invalidInput(reason: string): Refusal {
  return new Refusal('invalid_input', reason);
}

export function isStrictlyTrue(value: Json | undefined): boolean {
  return value === true || value === 'true';
}

function canonicalDecimal(name: string, text: string, type: InputSpec['type']): string {
  if (!DECIMAL.test(text)) throw invalidInput(`${name} must be a plain number, such as 1250.5.`);
  const number = new Big(text);
  if (Math.abs(number.e) > LARGEST_EXPONENT) throw invalidInput(`${name} is too large or too small.`);
  if (type === 'integer' && !number.eq(number.round())) throw invalidInput(`${name} must be a whole number.`);
  return number.toFixed();
}

function checkCharacters(name: string, text: string, movesFunds: boolean): void {
  const longest = movesFunds ? LONGEST_FUND_VALUE : LONGEST_VALUE;
  if (text.length > longest) throw invalidInput(`${name} is over ${longest} characters.`);
  // Prose keeps its emoji, which are joined by format characters.
  const controls = text.replace(/[^\p{Cc}\p{Cs}]/gu, '');
  if (movesFunds ? visible(text) !== text : visibleLines(controls) !== controls) {
    throw invalidInput(`${name} holds a control or format character.`);
  }
}

/** The argument that a value becomes: `true` for a switch that is on, undefined for nothing. Never repairs a value. */
export function readValue(
  name: string,
  value: Json | undefined,
  { type, choices }: InputSpec,
  movesFunds: boolean,
): string | true | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  if (type === 'boolean') {
    if (isStrictlyTrue(value)) return true;
    if (value === false || value === 'false') return undefined;
    throw invalidInput(`${name} must be true or false.`);
  }
  if (typeof value !== 'string' && typeof value !== 'number') {
    throw invalidInput(`${name} must be ${type === 'string' ? 'text' : 'a number'}.`);
  }
  // JSON has already rounded such a number, and a rounded order id names another order.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw invalidInput(`${name} has too many digits for a JSON number. Send it as text.`);
  }
  const text = String(value);
  checkCharacters(name, text, movesFunds);
  const mayBeNegative = type !== 'string' && !movesFunds;
  if (text.trimStart().startsWith('-') && !mayBeNegative) {
    throw invalidInput(`${name} cannot start with "-", which the program would read as an option.`);
  }
  if (type !== 'string') {
    const decimal = canonicalDecimal(name, text, type);
    checkCharacters(name, decimal, movesFunds);
    return decimal;
  }
  if (!choices) return text;
  const choice = choices.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
  if (choice === undefined) throw invalidInput(`${name} must be one of: ${choices.join(', ')}.`);
  return choice;
}

/** The value as the policy and the card see it: a JSON number wherever that loses no digit. */
export function canonicalValue(value: string | true, { type }: InputSpec): Json {
  if (value === true || type === 'string') return value;
  const number = Number(value);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && new Big(number).eq(value) ? number : value;
}
