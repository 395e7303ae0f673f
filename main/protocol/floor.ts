// What agents are doing, as the Floor draws it, and what their model requests cost.
import { z } from 'zod';
import type { RunName } from './wording/run-name.ts';

export const cursor = z.object({ after: z.string().max(100).optional() });
export const byWorkOrder = z.object({ work_order: z.string() });
export const replayed = z.object({ work_order: z.string().min(1) });

export interface Member {
  profile: string;
  role?: string;
}

export type FloorVerdict = 'allowed' | 'waiting' | 'approved' | 'denied';

export interface FloorCall {
  receipt: string;
  tool: string;
  verdict: FloorVerdict;
  code?: string;
}

/** All that the Floor knows. It has no field for an input, a reason, a principal, a URL or a session. */
export type FloorEvent = { at: number } & (
  | (Member & { kind: 'join' | 'think' | 'think_end' })
  | (Member & { kind: 'say'; text: string })
  | (Member & { kind: 'call'; call: FloorCall })
  | { kind: 'halt' }
  | { kind: 'resume' }
);

export interface FeedUpdate {
  /** Pass as `after` to get what follows. */
  cursor: string;
  /** The events describe the whole room, and replace whatever came before. */
  fresh: boolean;
  events: FloorEvent[];
  /** The gate's clock. */
  now: number;
}

export type NamedWorkOrder = { name: string; label: string; run: RunName };

/** `truncated`: the work order has earlier calls than these. */
export type WorkOrderReplay = { events: FloorEvent[]; truncated: boolean };

const COST_GROUPS = ['role', 'work_order', 'profile', 'model'] as const;
export type CostGroup = (typeof COST_GROUPS)[number];

export const costQuestion = z.object({
  by: z.enum(COST_GROUPS).default('role'),
  days: z.int().min(1).max(366).default(30),
  limit: z.int().min(1).optional(),
});

export interface ModelUsage {
  requests: number;
  input_tokens: number;
  output_tokens: number;
  /** Decimal text: the sum over the requests whose price is known. Null when none is. */
  cost_usd: string | null;
  unpriced_requests: number;
}

export interface CostSummary {
  /** The dearest first. `name` is null for usage in no group, such as a chat with no work order. */
  rows: (ModelUsage & { name: string | null; label: string | null })[];
  total: ModelUsage;
  /** How many rows `limit` left out. The total includes them. */
  omitted: number;
}
