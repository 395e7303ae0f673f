// What happened while the founder was away, in lines that every client shows alike.
import { z } from 'zod';
import type { ReceiptFilter } from './receipt-filter.ts';

export const MOST_HOURS = 31 * 24;

/** How far back to look. The span begins on the hour, because model cost is kept by the hour. */
export const span = z.object({ hours: z.int().min(1).max(MOST_HOURS).default(24) });

/** In the order in which they are shown. */
export const TODAY_SECTIONS = {
  jobs: 'Jobs',
  shipped: 'Shipped',
  stopped: 'Blocked or expired',
  files: 'Files changed',
  money: 'Money',
  down: 'Down or halted',
} as const;
export type SectionName = keyof typeof TODAY_SECTIONS;

/** Its texts may hold an agent's words: pass them through `visible`. */
export interface TodayLine {
  text: string;
  detail: string;
  /** When it last happened, or else began. */
  at?: number;
  tone?: 'warning' | 'danger';
  /** Absent for what leaves no receipt, such as a job that never began. */
  receipts?: { count: number; first: string; filter: ReceiptFilter };
}

export interface TodaySection {
  /** A few words for all of it, such as "2 ran, 1 failed". */
  summary: string;
  /** Those that need the founder come first. */
  lines: TodayLine[];
  /** How many more lines there were. The summary counts them. */
  omitted: number;
}

export interface Today {
  since: number;
  until: number;
  /** The policy's. */
  timezone: string;
  calls: number;
  sections: Record<SectionName, TodaySection>;
}
