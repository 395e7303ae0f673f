import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { ORIGINS, type CallAnswer, type CallRequest } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { parseInput } from '../../protocol/input.ts';
import type { Badges } from '../badges.ts';
import type { Gate } from '../calls/gate.ts';
import type { PendingStops } from '../halt/pending-stops.ts';
import type { Badge } from '../ports.ts';
import type { OutageMonitor } from '../receipts/outage.ts';
import type { Exchange } from './http.ts';

export interface CallRouteUses {
  gate: Gate;
  badges: Badges;
  stops: PendingStops;
  outage: OutageMonitor;
}

const LONGEST_WAIT_SECONDS = 300;

const label = z.string().min(1).max(256);
/** Clients send null, or an empty string, for what they do not know. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());

const toolCall = {
  tool: label.regex(
    /^(?!\s*$)\P{C}+$/u,
    'A tool name cannot be blank or hold control or invisible characters',
  ),
  input: z.custom<JsonObject>(isObject, 'Expected a JSON object'),
  cwd: optional(z.string().max(4096)),
};
const CALL = z.object({
  call_id: label,
  ...toolCall,
  host_call_id: optional(z.string().max(1000)),
  work_order: optional(label),
  session_id: optional(label),
  parent_session_id: optional(label),
  origin: optional(z.enum(ORIGINS)),
  job: optional(
    z.object({
      id: label,
      name: optional(z.string().max(1000)),
      run: optional(z.union([label, z.number().transform(String)])),
    }),
  ),
  on_behalf_of: optional(label),
  nested: optional(z.boolean()),
  can_confine: optional(z.boolean()),
}) satisfies z.ZodType<CallRequest>;
const CLAIM = z.object(toolCall);
const RESULT = z.object({
  outcome: z.string().regex(/^[a-z_]{1,40}$/i, 'An outcome is one word, such as ok or error'),
  url: optional(z.string()),
  error_lines: optional(z.array(z.string())),
});

/** Aborts when the client goes away. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => controller.abort());
  return controller.signal;
}

export function waitSeconds(query: string): number {
  const seconds = Number(new URLSearchParams(query).get('wait') ?? 0);
  if (!(seconds >= 0)) throw new Refusal('invalid_input', 'wait must be a number of seconds.');
  return Math.min(seconds, LONGEST_WAIT_SECONDS);
}

export function submitCall({ gate, outage }: CallRouteUses, badge: Badge, request: unknown): CallAnswer {
  const answer = gate.submit(badge, parseInput(CALL, request));
  if (answer.code === 'gate_error') outage.noteDenial();
  return answer;
}

export function claimCall(uses: CallRouteUses, badge: Badge, callId: string, claim: unknown): CallAnswer {
  const { gate, stops, badges } = uses;
  const answer = gate.claim(badge, callId, parseInput(CLAIM, claim));
  // Storing a claim can stall on the disk, for so long that `countersign halt` leaves its file and says "halted".
  if (stops.catchUp()) gate.undoClaimIfStopped(badge.profile, callId, !badges.has(badge.profile));
  return answer;
}

/** Everything under /v1/calls. */
export function answerCallRoute(uses: CallRouteUses, { profile, remote, host }: Badge, exchange: Exchange) {
  const { gate } = uses;
  const { method, segments, query, body, response } = exchange;
  const [, callId, action = ''] = segments;
  const badge = { profile, remote, host };
  if (callId === undefined) {
    if (method !== 'POST') throw new Refusal('wrong_method', '/v1/calls takes POST.');
    return submitCall(uses, badge, body);
  }
  switch (`${method} ${action}`) {
    case 'GET ':
      return gate.wait(profile, callId, waitSeconds(query), hangUpOf(response));
    case 'DELETE ':
      return gate.withdraw(profile, callId);
    case 'POST claim':
      return claimCall(uses, badge, callId, body);
    case 'POST execute':
      return gate.execute(profile, callId);
    case 'POST result': {
      const { outcome, url, error_lines: errorLines = [] } = parseInput(RESULT, body);
      const receipt = gate.report(profile, callId, outcome, url);
      return { receipt, sandbox_note: gate.explainErrors(receipt, errorLines) };
    }
    default:
      throw new Refusal('not_found', 'There is no such route.');
  }
}
