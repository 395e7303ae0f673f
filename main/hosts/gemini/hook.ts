// Gemini CLI's side of its hook: reading each event's payload, and wording the answer.
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { sha256 } from '../../../engine/hashes.ts';
import { canonicalJson, type Json, type JsonObject } from '../../../engine/json.ts';
import { mustSwap, type AnswerHook, type HookedCall, type HookRun } from '../../gate/hooks/hook-run.ts';
import { noteForModel } from '../../protocol/agent-calls.ts';
import { peekAtSettings } from '../common/json-settings.ts';
import { serversAlike, withServerChecked } from '../common/mcp-call.ts';
import {
  answerWith,
  callIn,
  objectOf,
  sessionOf,
  speechIn,
  textOf,
  unknownEvent,
  withSender,
} from '../common/payload.ts';
import { Transcripts } from '../common/transcripts.ts';
import { pathMeant } from './adapter.ts';
import { geminiFolder } from './folders.ts';

const MOST_RUNNING = 1000;

/** A call that has been cleared and has no result yet. The model can be given a note only beside that result. */
interface RunningCall {
  key: string;
  id: string;
  note?: string;
}

/** No payload has an id for its call, so a result is matched by what was run. */
const keyOf = ({ session_id, tool_name }: JsonObject, input: Json | undefined): string =>
  sha256(canonicalJson([session_id, tool_name, input]));

/** A reply is written again whenever one of its calls moves on. */
function takeRecord(
  { id, tokens, model }: JsonObject,
  facts: { counted?: Set<unknown> },
  isNew: boolean,
  run: HookRun,
): void {
  const counted = (facts.counted ??= new Set());
  if (!tokens || counted.has(id)) return;
  counted.add(id);
  const { input, output, thoughts = 0 } = objectOf(tokens);
  const usage = { input_tokens: Number(input), output_tokens: Number(output) + Number(thoughts) };
  if (isNew) run.noteActivity(sessionOf(run.payload), { kind: 'usage', model: textOf(model), ...usage });
}

/** The payload has the server's program, and only the settings have its variables. */
function serversNamed(name: string, { payload, variables }: HookRun): Json[] {
  const defined = [geminiFolder(variables), join(textOf(payload.cwd), '.gemini')].flatMap((folder) =>
    serversAlike(name, peekAtSettings(join(folder, 'settings.json')).mcpServers),
  );
  return defined.length > 0 ? [objectOf(payload.mcp_context), ...defined] : [];
}

function callOf(run: HookRun, home: string): HookedCall {
  const call = callIn('gemini', run.payload);
  const { server_name: server, tool_name: name } = objectOf(run.payload.mcp_context);
  const tool = server === undefined ? call.tool : `mcp__${textOf(server)}__${textOf(name)}`;
  return withServerChecked({ ...call, tool }, home, run.variables, (named) => serversNamed(named, run));
}

/**
 * Told to edit a file that is not there, Gemini CLI looks for another of that name. A whole path keeps it to
 * the one that was judged.
 */
function withWholePath({ tool, input, cwd }: HookedCall): JsonObject | undefined {
  const path = pathMeant(textOf(input.file_path));
  if (tool !== 'replace' || !cwd || isAbsolute(path) || existsSync(resolve(cwd, path))) return undefined;
  return { ...input, file_path: resolve(cwd, path) };
}

export function geminiHook(home: string): AnswerHook {
  const transcripts = new Transcripts(['"tokens":{'], takeRecord);
  const running: RunningCall[] = [];

  async function decide(run: HookRun): Promise<JsonObject> {
    const call = callOf(run, home);
    const answer = await run.clear({ ...call, canConfine: call.tool === 'run_shell_command' });
    const replacement = mustSwap(answer) ? answer.run_input : withWholePath(call);
    const key = keyOf(run.payload, replacement ?? run.payload.tool_input);
    if (running.push({ key, id: call.id, note: noteForModel(answer) }) > MOST_RUNNING) running.shift();
    return answerWith('BeforeTool', { tool_input: replacement });
  }

  function report({ payload, report: complete }: HookRun): JsonObject {
    // The latest, because an earlier one may have been turned down at Gemini CLI's own prompt.
    const key = keyOf(payload, payload.tool_input);
    const index = running.findLastIndex((each) => each.key === key);
    const [call] = index < 0 ? [] : running.splice(index, 1);
    if (!call) return {};
    const { llmContent, error } = objectOf(payload.tool_response);
    const output = payload.tool_name === 'run_shell_command' ? textOf(llmContent) : '';
    const hasFailed =
      error || /\nExit Code: [1-9]\d*\n(?:[A-Z][\w ]+: .*\n)*<\/untrusted_context>$/.test(output);
    const sandboxNote = withSender(complete(call.id, hasFailed ? 'error' : 'ok', output));
    return answerWith('AfterTool', {
      additionalContext: [call.note, sandboxNote].filter(Boolean).join('\n'),
    });
  }

  return async (run) => {
    const { hook_event_name: event = 'BeforeTool', prompt_response: said } = run.payload;
    if (event === 'BeforeTool') return decide(run);
    await transcripts.catchUp(run);
    if (event === 'AfterTool') return report(run);
    if (event === 'AfterAgent') run.noteActivity(sessionOf(run.payload), speechIn(said));
    else if (event !== 'SessionStart') throw unknownEvent();
    return {};
  };
}
