import { z } from 'zod';

const label = z.string().max(256);
const count = z.number().nonnegative();

/** One item of `POST /v1/activity`. An agent reports it, so it is shown and metered, but permits nothing. */
export const activityReport = z.object({
  kind: z.enum(['think', 'think_end', 'say', 'usage', 'subagent', 'unreachable']),
  session_id: label.optional(),
  /** With `subagent`: the session that started `session_id`. */
  parent_session_id: label.optional(),
  work_order: label.optional(),
  /** With `say`: the model's words. */
  text: z.string().max(2000).optional(),
  /** With `usage`. `cost_usd` is absent when the price is unknown. */
  model: label.optional(),
  input_tokens: count.optional(),
  output_tokens: count.optional(),
  cost_usd: count.optional(),
  /** With `unreachable`: a call that was blocked because the app was down, and when, in epoch seconds. */
  tool: label.optional(),
  blocked_at: count.optional(),
});

export type Activity = z.output<typeof activityReport> & { profile: string; role?: string; at: number };
