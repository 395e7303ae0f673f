// Claude Code's side of its hook: reading each event's payload, and wording the answer.
import type { CallAnswer } from '../../../engine/call.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { mustSwap, type AnswerHook, type HookedCall, type HookRun } from '../../gate/hooks/hook-run.ts';
import { noteForModel } from '../../protocol/agent-calls.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { withServerChecked } from '../common/mcp-call.ts';
import { answerWith, callIdOf, callIn, textOf, unknownEvent, withSender } from '../common/payload.ts';
import { serversNamed } from './mcp-servers.ts';
import { ClaudeShell } from './shell.ts';

const ID_PREFIX = 'cc';
const TOOL_EVENT = 'PreToolUse';
/** A shell command that is written into a skill or a slash command. */
const SKILL_EVENT = 'PreSkillShellCommand';
const OUTCOMES = new Map([
  ['PostToolUse', 'ok'],
  ['PostToolUseFailure', 'error'],
]);
const SHELL_TOOLS = ['Bash', 'Monitor'];
const NOT_PREPARED = 'This session of Claude Code cannot confine commands. A new session may.';
const RAN_UNCONFINED =
  'Countersign: This command may have run unconfined, because Claude Code skipped the script that confines it.';

/** `shell` is absent unless Claude Code itself has started the hook. */
type ClaudeRun = HookRun & { event: string; shell: ClaudeShell | undefined };

/** How the gate's command would take the place of the agent's. Claude Code takes no new input for a skill's. */
function wayToSwap({ event, shell }: ClaudeRun, { tool, input }: HookedCall) {
  if (!SHELL_TOOLS.includes(tool) || typeof input.command !== 'string') return undefined;
  if (shell) return shell.prepare() ? shell : 'unprepared';
  return event === TOOL_EVENT ? 'updatedInput' : undefined;
}

function leaveNote(shell: ClaudeShell, payload: JsonObject, call: HookedCall, answer: CallAnswer): void {
  if (!answer.run_input && !shell.hasSwapped) return;
  shell.leave({
    callId: call.id,
    original: textOf(call.input.command),
    replacement: textOf((answer.run_input ?? call.input).command),
    isRequired: mustSwap(answer),
    transcript: textOf(payload.transcript_path),
    // A skill's command has the id of the skill's call, then a colon and its own number.
    toolUseId: textOf(payload.tool_use_id).replace(/:.*/, ''),
  });
}

async function decide(run: ClaudeRun, home: string): Promise<JsonObject> {
  const { event, payload, variables } = run;
  const call = withServerChecked(callIn(ID_PREFIX, payload), home, variables, (name) =>
    serversNamed(name, run),
  );
  const way = wayToSwap(run, call);
  const confinementObstacle = way === 'unprepared' ? NOT_PREPARED : undefined;
  const answer = await run.clear({ ...call, canConfine: way && way !== 'unprepared', confinementObstacle });
  if (way instanceof ClaudeShell) leaveNote(way, payload, call, answer);
  return answerWith(event, {
    // It changes what Claude Code's own rules see, which a command that is only watched is not worth.
    updatedInput: way === 'updatedInput' && mustSwap(answer) && answer.run_input,
    // `allow` skips Claude Code's own prompt, which only the founder's click may do. A skill ignores it.
    ...(answer.state === 'approved' &&
      event !== SKILL_EVENT && {
        permissionDecision: 'allow',
        permissionDecisionReason: 'The founder approved this call in Countersign.',
        // The model is never shown the reason of an `allow`.
        additionalContext: noteForModel(answer),
      }),
  });
}

/** What a shell command printed, if its shell has run to its end. */
function outputOf({ tool_name, tool_response: response, error }: JsonObject): string | undefined {
  if (tool_name !== 'Bash') return undefined;
  if (!isObject(response)) return textOf(error).startsWith('Exit code') ? textOf(error) : undefined;
  const hasEnded = !response.backgroundTaskId && !response.interrupted;
  return hasEnded ? `${textOf(response.stdout)}\n${textOf(response.stderr)}` : undefined;
}

function report(run: ClaudeRun, outcome: string): JsonObject {
  const { event, payload, shell } = run;
  const callId = callIdOf(ID_PREFIX, payload);
  const output = outputOf(payload);
  const wasRefused = output?.includes('Countersign did not run this command.');
  if (output !== undefined && !wasRefused && shell?.wasBypassed(callId)) {
    orUndefined(() => run.report(callId, 'ran_unconfined'));
    return { systemMessage: RAN_UNCONFINED, ...answerWith(event, { additionalContext: RAN_UNCONFINED }) };
  }
  shell?.removeUsedNote(callId);
  return answerWith(event, { additionalContext: withSender(run.report(callId, outcome, output)) });
}

export function claudeCodeHook(home: string): AnswerHook {
  return (given) => {
    const { payload, variables, badge } = given;
    const event = String(payload.hook_event_name ?? TOOL_EVENT);
    const shell = badge.remote ? undefined : ClaudeShell.of(variables, home, payload.session_id);
    const run = { ...given, event, shell };
    const outcome = OUTCOMES.get(event);
    if (outcome) return report(run, outcome);
    if (event === TOOL_EVENT || event === SKILL_EVENT) return decide(run, home);
    if (event !== 'SessionStart') throw unknownEvent();
    // If this fails, the session's confined commands are denied, and all else works.
    orUndefined(() => shell?.onSessionStart(variables.CLAUDE_ENV_FILE, payload.source));
    return {};
  };
}
