import { z } from 'zod';
import { VERBS } from '../call.ts';
import { isObject, parseObject, sha256, type JsonObject } from '../json.ts';
import { parseAmount } from '../policy/amount.ts';
import { redact } from '../text/redact.ts';
import type { ReceiptFields } from './receipts.ts';

const text = z.coerce.string().optional();

const arcadeReceipt = z.object({
  id: text,
  ts: z.union([z.number().transform((seconds) => seconds * 1000), z.string().transform(parseTime)]).pipe(
    z
      .number()
      .positive()
      .max(2 ** 43),
  ),
  profile: text,
  role: text,
  principal: text,
  via: text,
  hermes_tool: text,
  tool: z.string(),
  toolkit: text,
  verb: z
    .enum([...VERBS, 'connect'])
    .optional()
    .catch(undefined),
  rule: text,
  reason: text,
  action_key: text,
  amount: z.unknown().optional(),
  input: z.custom<JsonObject>(isObject).optional().catch(undefined),
  work_order: text,
  decision: z.string(),
  outcome: text,
  approver: z
    .object({ choice: z.string().catch('unknown'), surface: z.string().catch('unknown'), decided_by: text })
    .optional()
    .catch(undefined),
  url: text,
  task_id: text,
  session_id: text,
});

/** Its times are UTC, whether or not they say so. */
function parseTime(time: string): number {
  return Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`);
}

/** One line of Arcade for Hermes's receipts.jsonl, redacted by our rules; undefined if it is no receipt. */
export function readArcadeReceipt(
  line: string,
): { at: number; fields: ReceiptFields & { profile: string; call_id: string } } | undefined {
  const present = Object.entries(parseObject(line) ?? {}).filter(([, value]) => value !== null);
  const parsed = arcadeReceipt.safeParse(redact(Object.fromEntries(present)));
  if (!parsed.success) return undefined;
  const {
    id = sha256(line).slice(0, 12),
    ts: at,
    amount: given,
    profile = 'default',
    outcome = 'unknown',
    ...rest
  } = parsed.data;
  const amount = parseAmount(given);
  const money = amount && {
    amount: Number(amount),
    amount_exact: amount.toFixed(),
    currency: 'USD',
    released: outcome !== 'ok' || undefined,
  };
  return {
    at,
    fields: {
      call_id: `imported-${id}`,
      profile,
      ...rest,
      ...money,
      outcome,
      claimed_at: outcome === 'ok' ? at : undefined,
    },
  };
}
