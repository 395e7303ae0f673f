// The smallest parts of a policy's shape, which its sections share.
import { z } from 'zod';
import { tableOf } from '../table.ts';

export const LONGEST_PATTERN = 1000;

export const lowerCased = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase() : value;

/** One of `choices`, in any letter case. */
export const oneOf = <const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice, unknown> =>
  z.preprocess(lowerCased, z.enum(choices));

// YAML 1.2 reads `yes` and `no` as text.
const FLAG_WORDS = tableOf({ 'true yes on 1': true, 'false no off 0': false });
export const asFlag = (value: unknown): unknown =>
  typeof value === 'object' ? value : (FLAG_WORDS.get(String(lowerCased(value))) ?? value);
export const flag = z.preprocess(asFlag, z.boolean());

export const policyText = z.string().trim().min(1, 'It is empty').max(LONGEST_PATTERN, 'It is too long');
