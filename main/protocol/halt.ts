import { z } from 'zod';
import { clip } from '../../engine/text/visible.ts';

// Cut rather than refused: nothing about its wording may keep a halt from happening.
export const reason = z
  .string()
  .default('')
  .transform((text) => clip(text, 500));

export const oneRole = z
  .string()
  .min(1)
  .refine((role) => role !== '*');
