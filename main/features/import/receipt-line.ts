import { z } from 'zod';
import { VERBS } from '../../../engine/call.ts';
import { isObject, parseObject, type JsonObject } from '../../../engine/json.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import { redact } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { ReceiptFields } from '../../gate/receipts/receipts.ts';

/** In the year 2248. A later time is a number in the wrong unit. */
const LATEST_TIME = 2 ** 43;
const text = z.coerce.string().optional();

const arcadeReceipt = z.object({
  id: text,
  ts: z
    .union([z.number().transform((seconds) => seconds * 1000), z.string().transform(parseTime)])
    .pipe(z.number().positive().max(LATEST_TIME)),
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

/** Arcade for Hermes writes times in UTC, with or without a zone. */
function parseTime(time: string): number {
  return Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`);
}

interface ArcadeReceipt {
  at: number;
  fields: ReceiptFields & { profile: string; call_id: string };
  /** Fields that the line has, in a form that cannot be read. The receipt's reason quotes them instead. */
  unread: string[];
}

/** One line of Arcade for Hermes's receipts.jsonl, redacted by our rules; undefined if it is no receipt. */
export function readArcadeReceipt(line: string): ArcadeReceipt | undefined {
  const present = Object.entries(parseObject(line) ?? {}).filter(([, value]) => value !== null);
  const written = redact(Object.fromEntries(present));
  const parsed = arcadeReceipt.safeParse(written);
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
  const unread = Object.entries({ amount, verb: rest.verb, input: rest.input, approver: rest.approver })
    .filter(([field, value]) => value === undefined && (written[field] ?? '') !== '')
    .map(([field]) => field);
  const notes = unread.map(
    (field) => `Its ${field}, ${clip(JSON.stringify(written[field]), 200)}, could not be read on import.`,
  );
  return {
    at,
    unread,
    fields: {
      call_id: `imported-${id}`,
      profile,
      ...rest,
      ...money,
      reason: [rest.reason, ...notes].filter(Boolean).join(' ') || undefined,
      outcome,
      claimed_at: outcome === 'ok' ? at : undefined,
    },
  };
}
