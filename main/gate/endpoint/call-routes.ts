import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { ORIGINS, type CallRequest } from '../../../engine/call.ts';
import type { Badge } from '../ports.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Gate } from '../calls/gate.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { parseInput } from '../../protocol/input.ts';
import type { Exchange } from './http.ts';

const LONGEST_WAIT = 300;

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
const CALL = {
  input: z.object({
    call_id: label,
    ...toolCall,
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
  }) satisfies z.ZodType<CallRequest>,
};
const CLAIM = { input: z.object(toolCall) };
const RESULT = {
  input: z.object({
    outcome: z.string().regex(/^[a-z_]{1,40}$/i, 'An outcome is one word, such as ok or error'),
    url: optional(z.string()),
  }),
};

/** Aborts when the client goes away. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => controller.abort());
  return controller.signal;
}

export function waitSeconds(query: string): number {
  const seconds = Number(new URLSearchParams(query).get('wait') ?? 0);
  if (!(seconds >= 0)) throw new Refusal('invalid_input', 'wait must be a number of seconds.');
  return Math.min(seconds, LONGEST_WAIT);
}

/** Everything under /v1/calls. */
export function answerCallRoute(gate: Gate, badge: Badge, exchange: Exchange): unknown {
  const { method, segments, query, body, response } = exchange;
  const [, callId, action = ''] = segments;
  const { profile } = badge;
  if (callId === undefined) {
    if (method !== 'POST') throw new Refusal('wrong_method', '/v1/calls takes POST.');
    return gate.submit(badge, parseInput(CALL, body));
  }
  switch (`${method} ${action}`) {
    case 'GET ':
      return gate.wait(profile, callId, waitSeconds(query), hangUpOf(response));
    case 'DELETE ':
      return gate.withdraw(profile, callId);
    case 'POST claim':
      return gate.claim(badge, callId, parseInput(CLAIM, body));
    case 'POST execute':
      return gate.execute(profile, callId);
    case 'POST result': {
      const { outcome, url } = parseInput(RESULT, body);
      return { receipt: gate.report(profile, callId, outcome, url) };
    }
    default:
      throw new Refusal('not_found', 'There is no such route.');
  }
}
