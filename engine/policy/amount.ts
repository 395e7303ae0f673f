import Big from 'big.js';
import type { JsonObject } from '../json.ts';
import { repeatsKeys, valuesNear } from './input-path.ts';

export interface MoneyRule {
  /** The dotted input path of the amount. */
  path: string;
  /** The input counts in the currency's smallest unit. */
  inCents?: boolean;
  currency?: string;
}

export interface Money {
  amount: Big;
  currency: string;
}

// Commas only where they can be nothing but thousands separators.
const PLAIN_AMOUNT = /^\$?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)$/;
const LONGEST_AMOUNT = 64;

export function parseAmount(value: unknown): Big | undefined {
  if (typeof value === 'number') return Number.isFinite(value) && value >= 0 ? new Big(value + 0) : undefined;
  if (typeof value !== 'string' || value.length > LONGEST_AMOUNT) return undefined;
  return PLAIN_AMOUNT.test(value.trim()) ? new Big(value.trim().replace(/[$,]|\.$/g, '')) : undefined;
}

/** Asking `Intl` is slow, and its answers never change. */
const decimalsByCurrency = new Map<string, number>();

function decimalsOf(currency: string): number {
  if (!/^[A-Z]{3}$/.test(currency)) return 2;
  const decimals =
    decimalsByCurrency.get(currency) ??
    new Intl.NumberFormat('en-US', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ??
    2;
  decimalsByCurrency.set(currency, decimals);
  return decimals;
}

function statedCurrencies(input: JsonObject, path: string[]): string[] {
  return valuesNear(input, [...path.slice(0, -1), 'currency'])
    .filter((value): value is string => typeof value === 'string' && /^[a-z]{3,5}$/i.test(value.trim()))
    .map((value) => value.trim().toUpperCase());
}

/** The money that a call moves, in whole units, or the reason that it cannot be told. */
export function readMoney(rule: MoneyRule, input: JsonObject): Money | string {
  const path = rule.path.split('.');
  const values = valuesNear(input, path);
  if (values.length === 0) return `"${rule.path}" is missing`;
  if (values.length > 1 || repeatsKeys(input)) return `"${rule.path}" may be given more than once`;
  const amount = parseAmount(values[0]);
  if (!amount) return `"${rule.path}" is not a plain amount such as 1200.50`;

  const stated = statedCurrencies(input, path);
  const currency = rule.currency ?? stated[0] ?? 'USD';
  const other = stated.find((code) => code !== currency);
  if (other) return `the call is in ${other}, not ${currency}`;
  if (!rule.inCents) return { amount, currency };
  // A currency that only the agent names must not make the amount count for less.
  const decimals = rule.currency ? decimalsOf(currency) : Math.min(2, decimalsOf(currency));
  return { amount: amount.times(`1e-${decimals}`), currency };
}
