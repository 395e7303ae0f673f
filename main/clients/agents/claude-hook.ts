// `countersign hook claude-code`: one payload in, one answer out. Whatever goes wrong is a denial.
import { hash, randomUUID } from 'node:crypto';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import {
  isObject,
  parseObject,
  type CallAnswer,
  type CallRequest,
  type JsonObject,
} from '../../protocol/call.ts';
import { CALL_ID_PREFIX, RELAYED_CALL } from '../../protocol/claude-hook.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { relayedName } from '../../protocol/relay.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { standardInput } from '../cli/standard-input.ts';
import { AgentClient, noteForModel, type AgentOptions } from './agent.ts';
import { ClaudeShell } from './claude-swap.ts';
import { errorLines } from './error-lines.ts';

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
const SHELL_TOOLS = ['Bash', 'Monitor'];
const NOT_PREPARED = 'This session of Claude Code cannot confine commands. A new session may.';
const RAN_UNCONFINED =
  'Countersign: This command may have run unconfined, because Claude Code skipped the script that confines it.';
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

/** One run of the hook. `shell` is absent unless Claude Code itself has started it. */
interface HookRun {
  agent: AgentClient;
  event: string;
  payload: JsonObject;
  shell: ClaudeShell | undefined;
  signal: AbortSignal;
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** How the gate's command would take the place of the agent's. Claude Code takes no new input for a skill's. */
function wayToSwap({ event, shell }: HookRun, { tool, input }: CallRequest) {
  if (!SHELL_TOOLS.includes(tool) || typeof input.command !== 'string') return undefined;
  if (shell) return shell.prepare() ? shell : 'unprepared';
  return event === TOOL_EVENT ? 'updatedInput' : undefined;
}

function leaveNote(shell: ClaudeShell, payload: JsonObject, request: CallRequest, answer: CallAnswer): void {
  if (!answer.run_input && !shell.hasSwapped) return;
  shell.leave({
    callId: request.call_id,
    original: textOf(request.input.command),
    replacement: textOf((answer.run_input ?? request.input).command),
    isRequired: mustSwap(answer),
    transcript: textOf(payload.transcript_path),
    // A skill's command has the id of the skill's call, then a colon and its own number.
    toolUseId: textOf(payload.tool_use_id).replace(/:.*/, ''),
  });
}

const mustSwap = (answer: CallAnswer): boolean =>
  answer.run_input !== undefined && !answer.run_input_optional;

async function decide(run: HookRun): Promise<JsonObject> {
  const { agent, event, payload, signal } = run;
  const request = requestOf(agent, payload);
  const way = wayToSwap(run, request);
  const canConfine = way !== undefined && way !== 'unprepared';
  const answer = await agent.ask({ ...request, ...(canConfine && { can_confine: true }) }, signal);
  const { state, code, reason, claim } = answer;
  if (code === 'cannot_confine' && way === 'unprepared')
    return denial(event, `Countersign: ${reason} ${NOT_PREPARED}`);
  if (state !== 'allowed' && state !== 'approved') return denial(event, `Countersign: ${reason}`);
  if (mustSwap(answer) && !canConfine) throw new Error('It must run confined, which this hook cannot do.');
  const { call_id, tool, input } = request;
  if (claim) await agent.send('POST', `/v1/calls/${call_id}/claim`, { tool, input });
  if (way instanceof ClaudeShell) leaveNote(way, payload, request, answer);

  const note = noteForModel(answer);
  const output = {
    // It changes what Claude Code's own rules see, which a command that is only watched is not worth.
    ...(way === 'updatedInput' && mustSwap(answer) && { updatedInput: answer.run_input }),
    // `allow` skips Claude Code's own prompt, which only the founder's click may do. A skill ignores it.
    ...(state === 'approved' &&
      event !== SKILL_EVENT && {
        permissionDecision: 'allow',
        permissionDecisionReason: 'The founder approved this call in Countersign.',
        // The model is never shown the reason of an `allow`.
        ...(note && { additionalContext: note }),
      }),
  };
  return Object.keys(output).length > 0 ? { hookSpecificOutput: { hookEventName: event, ...output } } : {};
}

/** Tries for a while, since an app that is restarting would otherwise keep the call as "may have run". */
async function sendResult(
  { agent, signal }: HookRun,
  callId: string,
  result: JsonObject,
): Promise<JsonObject> {
  for (let tries = 1; ; tries++) {
    try {
      return await agent.send('POST', `/v1/calls/${callId}/result`, result);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'not_running') || tries === REPORT_TRIES) throw error;
      await sleep(REPORT_PAUSE_MILLISECONDS, undefined, { signal });
    }
  }
}

/** What a shell command printed, if its shell has run to its end. */
function outputOf({ tool_name, tool_response: response, error }: JsonObject): string | undefined {
  if (tool_name !== 'Bash') return undefined;
  if (!isObject(response)) return textOf(error).startsWith('Exit code') ? textOf(error) : undefined;
  const hasEnded = !response.backgroundTaskId && !response.interrupted;
  return hasEnded ? `${textOf(response.stdout)}\n${textOf(response.stderr)}` : undefined;
}

async function report(run: HookRun, outcome: string): Promise<JsonObject> {
  const { agent, event, payload, shell } = run;
  const { call_id, input } = requestOf(agent, payload);
  const tell = (additionalContext: string) => ({
    hookSpecificOutput: { hookEventName: event, additionalContext },
  });
  const output = outputOf(payload);
  const wasRefused = output?.includes('Countersign did not run this command.');
  if (output !== undefined && !wasRefused && shell?.wasBypassed(call_id)) {
    await sendResult(run, call_id, { outcome: 'ran_unconfined' }).catch(() => undefined);
    return { systemMessage: RAN_UNCONFINED, ...tell(RAN_UNCONFINED) };
  }
  // After `updatedInput`, the payload has the gate's command.
  const isSwapped = shell
    ? shell.hasNote(call_id)
    : textOf(input.command).startsWith('{ COUNTERSIGN_TICKET=');
  shell?.removeUsedNote(call_id);
  const lines = isSwapped && { error_lines: errorLines(output ?? '') };
  const note = textOf((await sendResult(run, call_id, { outcome, ...lines })).sandbox_note);
  return note ? tell(`Countersign: ${note}`) : {};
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
    const shell = ClaudeShell.of(env, agent.home, payload.session_id);
    const run = { agent, event, payload, shell, signal: stopped.signal };
    const outcome = OUTCOMES.get(event);
    if (event !== START_EVENT) return await (outcome ? report(run, outcome) : decide(run));
    // If this fails, the session's confined commands are denied, and all else works.
    orUndefined(() => shell?.onSessionStart(env.CLAUDE_ENV_FILE, payload.source));
    await agent.send('POST', '/v1/commands/claudeCode.loaded', { session: payload.session_id });
    return {};
  } catch (error) {
    return answerFailure(event, stopped.signal.aborted ? 'No answer came in time.' : messageOf(error));
  } finally {
    clearTimeout(deadline);
  }
}
