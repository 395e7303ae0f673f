// `countersign hook claude-code`: one payload in, one answer out. Whatever goes wrong is a denial.
import { hash, randomUUID } from 'node:crypto';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { isObject, parseObject, type CallRequest, type JsonObject } from '../../protocol/call.ts';
import { CALL_ID_PREFIX, RELAYED_CALL } from '../../protocol/claude-hook.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { relayedName } from '../../protocol/relay.ts';
import type { Environment } from '../../system/paths.ts';
import { standardInput } from '../cli/standard-input.ts';
import { AgentClient, noteForModel, type AgentOptions } from './agent.ts';

export interface HookOptions extends AgentOptions {
  /** Seconds. */
  wait: number;
}

/** The exit status at which Claude Code blocks the tool. */
const BLOCKS = 2;
const TOOL_EVENT = 'PreToolUse';
/** A shell command that is written into a skill or a slash command. */
const SKILL_EVENT = 'PreSkillShellCommand';
const START_EVENT = 'SessionStart';
const OUTCOMES = new Map([
  ['PostToolUse', 'ok'],
  ['PostToolUseFailure', 'error'],
]);
const REPORT_TRIES = 10;
const REPORT_PAUSE_MILLISECONDS = 1000;

const callShape = z.object({
  hook_event_name: z.literal([TOOL_EVENT, SKILL_EVENT, ...OUTCOMES.keys()]).optional(),
  tool_name: z.string().min(1),
  tool_input: z.custom<JsonObject>(isObject),
  tool_use_id: z.string().nullish(),
  session_id: z.string().nullish(),
  agent_id: z.string().nullish(),
  cwd: z.string().nullish(),
});

function requestOf(agent: AgentClient, payload: JsonObject): CallRequest {
  const { data, error } = callShape.safeParse(payload);
  if (!data) throw new Error(`The hook's payload has no usable ${String(error.issues[0]?.path[0])}.`);
  const { tool_name, tool_input, tool_use_id, agent_id, cwd } = data;
  const session = data.session_id || randomUUID();
  const relayed = relayedName(tool_name);
  return {
    // Made from the payload, so that the later hook which reports the result gets the same id.
    call_id:
      CALL_ID_PREFIX +
      hash('sha256', JSON.stringify([session, agent_id, tool_use_id || randomUUID()])).slice(0, 32),
    ...(relayed ? { tool: RELAYED_CALL, input: { tool: relayed } } : { tool: tool_name, input: tool_input }),
    cwd: cwd ?? undefined,
    ...agent.placeIn(session),
    ...(agent_id && { origin: 'subagent', session_id: `${session}/${agent_id}`, parent_session_id: session }),
  };
}

/** Claude Code ignores an answer that does not name the event which asked. */
const denial = (hookEventName: string, permissionDecisionReason: string): JsonObject => ({
  hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason },
});

async function decide(
  agent: AgentClient,
  event: string,
  request: CallRequest,
  signal: AbortSignal,
): Promise<JsonObject> {
  const answer = await agent.ask(request, signal);
  const { state, reason, claim } = answer;
  if (state !== 'allowed' && state !== 'approved') return denial(event, `Countersign: ${reason}`);
  const { call_id, tool, input } = request;
  if (claim) await agent.send('POST', `/v1/calls/${call_id}/claim`, { tool, input });
  // `allow` skips Claude Code's own prompt, which only the founder's click may do. A skill ignores it.
  if (state === 'allowed' || event === SKILL_EVENT) return {};
  const note = noteForModel(answer);
  return {
    hookSpecificOutput: {
      hookEventName: event,
      permissionDecision: 'allow',
      permissionDecisionReason: 'The founder approved this call in Countersign.',
      // The model is never shown the reason of an `allow`.
      ...(note && { additionalContext: note }),
    },
  };
}

/** Tries for a while, since an app that is restarting would otherwise keep the call as "may have run". */
async function reportOutcome(
  agent: AgentClient,
  { call_id }: CallRequest,
  outcome: string,
  signal: AbortSignal,
): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await agent.send('POST', `/v1/calls/${call_id}/result`, { outcome });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'not_running') || tries === REPORT_TRIES) throw error;
      await sleep(REPORT_PAUSE_MILLISECONDS, undefined, { signal });
    }
  }
}

function answerFailure(event: string, cause: string): JsonObject {
  // The tool has run by then, so there is nothing left to deny.
  if (OUTCOMES.has(event)) return {};
  if (event === START_EVENT)
    return { systemMessage: `Until Countersign answers, every tool is blocked. ${cause}` };
  return denial(event, `Countersign could not clear this call, so it did not run. ${cause}`);
}

/** Gives the answer to print. It never throws. */
export async function answerHook(env: Environment, options: HookOptions): Promise<JsonObject> {
  const stopped = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(name, () => stopped.abort());
  process.once('uncaughtException', (error) => {
    console.error(`Countersign's hook failed: ${error.message}`);
    process.exit(BLOCKS);
  });
  // Unlike `AbortSignal.timeout`, this keeps the process from ending, with status 0, before it has answered.
  const deadline = setTimeout(() => stopped.abort(), options.wait * 1000);
  let event = TOOL_EVENT;
  try {
    const payload = parseObject(await text(addAbortSignal(stopped.signal, standardInput())));
    if (!payload) throw new Error("The hook's payload is not a JSON object.");
    const named = String(payload.hook_event_name);
    if ([SKILL_EVENT, START_EVENT, ...OUTCOMES.keys()].includes(named)) event = named;
    const agent = new AgentClient(env, options);
    const outcome = OUTCOMES.get(event);
    if (event === START_EVENT)
      await agent.send('POST', '/v1/commands/claudeCode.loaded', { session: payload.session_id });
    else if (outcome) await reportOutcome(agent, requestOf(agent, payload), outcome, stopped.signal);
    else return await decide(agent, event, requestOf(agent, payload), stopped.signal);
    return {};
  } catch (error) {
    return answerFailure(event, stopped.signal.aborted ? 'No answer came in time.' : messageOf(error));
  } finally {
    clearTimeout(deadline);
  }
}
