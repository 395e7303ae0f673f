// The smallest parts of a policy's shape, which its sections share.
import { z } from 'zod';

export const LONGEST_PATTERN = 1000;

export const lowerCased = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase() : value;

/** One of `choices`, in any letter case. */
export const oneOf = <const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice, unknown> =>
  z.preprocess(lowerCased, z.enum(choices));

export const policyText = z.string().trim().min(1, 'It is empty').max(LONGEST_PATTERN, 'It is too long');
