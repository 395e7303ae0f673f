// `countersign hook claude-code`: one payload in, one answer out. Whatever goes wrong is a denial.
import { randomUUID } from 'node:crypto';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { CallRequest } from '../../engine/call.ts';
import { messageOf } from '../../engine/errors.ts';
import { isObject, parseObject, sha256, type JsonObject } from '../../engine/json.ts';
import { ON_ITS_WAY } from '../../engine/tools/claude-code.ts';
import { relayedName } from '../../engine/tools/mcp.ts';
import type { Environment } from '../service/places.ts';
import { Agent, type AgentOptions } from './agent.ts';

export interface HookOptions extends AgentOptions {
  /** Seconds. */
  wait: number;
}

const BLOCKS = 2;
const OUTCOMES = new Map([
  ['PostToolUse', 'ok'],
  ['PostToolUseFailure', 'error'],
]);

const payloadShape = z.object({
  hook_event_name: z.literal(['PreToolUse', ...OUTCOMES.keys()]).default('PreToolUse'),
  tool_name: z.string().min(1),
  tool_input: z.custom<JsonObject>(isObject),
  tool_use_id: z.string().nullish(),
  session_id: z.string().nullish(),
  agent_id: z.string().nullish(),
  cwd: z.string().nullish(),
});
type Payload = z.output<typeof payloadShape>;

function readPayload(written: string): Payload {
  const payload = payloadShape.safeParse(parseObject(written.replace(/^\ufeff/, '')));
  if (payload.success) return payload.data;
  const [field] = payload.error.issues[0]?.path ?? [];
  throw new Error(
    field ? `The hook's payload has no usable ${String(field)}.` : "The hook's payload is not a JSON object.",
  );
}

function requestOf(agent: Agent, payload: Payload): CallRequest {
  const { tool_name, tool_input, tool_use_id, agent_id, cwd } = payload;
  const session = payload.session_id || randomUUID();
  const relayed = relayedName(tool_name);
  return {
    // The hook that reports the result arrives at the same id.
    call_id: `cc-${sha256(JSON.stringify([session, agent_id, tool_use_id || randomUUID()])).slice(0, 32)}`,
    ...(relayed ? { tool: ON_ITS_WAY, input: { tool: relayed } } : { tool: tool_name, input: tool_input }),
    cwd: cwd ?? undefined,
    ...agent.placeIn(session),
    ...(agent_id && { origin: 'subagent', session_id: `${session}/${agent_id}`, parent_session_id: session }),
  };
}

const decision = (permissionDecision: 'allow' | 'deny', permissionDecisionReason: string): JsonObject => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

async function decide(agent: Agent, request: CallRequest, signal: AbortSignal): Promise<JsonObject> {
  const { state, reason, claim } = await agent.ask(request, signal);
  if (state !== 'allowed' && state !== 'approved') return decision('deny', `Countersign: ${reason}`);
  if (claim)
    await agent.send('POST', `/v1/calls/${request.call_id}/claim`, {
      tool: request.tool,
      input: request.input,
    });
  // `allow` skips Claude Code's own prompt, which only the founder's click may do.
  return state === 'approved' ? decision('allow', 'The founder approved this call in Countersign.') : {};
}

/** What to print. */
export async function answerHook(env: Environment, options: HookOptions): Promise<JsonObject> {
  const stopped = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(name, () => stopped.abort());
  process.once('uncaughtException', (error) => {
    console.error(`Countersign's hook failed: ${error.message}`);
    process.exit(BLOCKS);
  });
  // Unlike `AbortSignal.timeout`, this keeps the process from ending, with status 0, before it has answered.
  const deadline = setTimeout(() => stopped.abort(), options.wait * 1000);
  let outcome: string | undefined;
  try {
    const payload = readPayload(await text(addAbortSignal(stopped.signal, process.stdin)));
    outcome = OUTCOMES.get(payload.hook_event_name);
    const agent = new Agent(env, options);
    const request = requestOf(agent, payload);
    if (!outcome) return await decide(agent, request, stopped.signal);
    await agent.send('POST', `/v1/calls/${request.call_id}/result`, { outcome });
    return {};
  } catch (error) {
    // The tool has run by then, so there is nothing left to deny.
    if (outcome) return {};
    const cause = stopped.signal.aborted ? 'No answer came in time.' : messageOf(error);
    return decision('deny', `Countersign could not clear this call, so it did not run. ${cause}`);
  } finally {
    clearTimeout(deadline);
  }
}
