import { z } from 'zod';
import { clip } from '../../engine/text/visible.ts';

export const LONGEST_REASON = 500;

// Cut rather than refused: nothing about its wording may keep a halt from happening.
export const reason = z
  .string()
  .default('')
  .transform((text) => clip(text, LONGEST_REASON));

export const oneRole = z
  .string()
  .min(1)
  .refine((role) => role !== '*');

export interface Stop {
  reason: string;
  by: string;
  /** Milliseconds since the epoch. */
  at: number;
}

/** Everyone, or the role, badge, standing grant or device that is stopped. */
export type StopTarget = { kind: 'halt' } | { kind: 'pause' | 'badge' | 'grant' | 'device'; name: string };
