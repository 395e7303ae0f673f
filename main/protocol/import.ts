// What Arcade for Hermes left on the gate's machine.
import { z } from 'zod';
import type { PolicyPreview } from './policy.ts';

/** `path` is on the gate's machine. Only one that `import.find` gave is accepted. */
export const leftover = z.object({ path: z.string() });
/** `text` is what was previewed. */
export const previewedPolicy = leftover.extend({ text: z.string() });

export type FoundPolicy = { text: string; preview: PolicyPreview };

export interface Leftovers {
  policies: string[];
  receipts: string[];
  halts: { path: string; reason: string }[];
}

export interface ReceiptImport {
  imported: number;
  /** How many were imported before. */
  known: number;
  unreadableLines: number[];
  /** Lines that were imported without a field that could not be read, such as an amount of `n/a`. */
  incomplete?: { line: number; fields: string[] }[];
}
