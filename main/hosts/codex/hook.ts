// Codex's side of its hook: reading each event's payload, and wording the answer.
import { join } from 'node:path';
import type { Json, JsonObject } from '../../../engine/json.ts';
import { mustSwap, type AnswerHook, type HookRun } from '../../gate/hooks/hook-run.ts';
import { noteForModel } from '../../protocol/agent-calls.ts';
import { foldersUp } from '../common/folders-up.ts';
import { serversAlike, withServerChecked } from '../common/mcp-call.ts';
import {
  answerWith,
  callIdOf,
  callIn,
  objectOf,
  sessionOf,
  speechIn,
  textOf,
  unknownEvent,
  withSender,
} from '../common/payload.ts';
import { Transcripts } from '../common/transcripts.ts';
import { codexFolder } from './folders.ts';
import { peekAtToml } from './toml.ts';

const ID_PREFIX = 'codex';
const IN_OWN_SANDBOX = "Countersign's sandbox cannot start inside Codex's own.";

/** No payload tells of the model's usage, or of Codex's own sandbox. */
function takeRecord(
  { type, payload }: JsonObject,
  facts: { sandbox?: Json },
  isNew: boolean,
  run: HookRun,
): void {
  const { sandbox_policy, model, usage } = objectOf(payload);
  if (type === 'turn_context') facts.sandbox = objectOf(sandbox_policy).type;
  if (type !== 'token_usage_record' || !isNew) return;
  const { input_tokens, output_tokens } = objectOf(usage);
  const tokens = { input_tokens: Number(input_tokens), output_tokens: Number(output_tokens) };
  run.noteActivity(sessionOf(run.payload), { kind: 'usage', model: textOf(model), ...tokens });
}

function serversNamed(name: string, { payload, variables }: HookRun): Json[] {
  const projects = foldersUp(textOf(payload.cwd)).map((folder) => join(folder, '.codex'));
  return [codexFolder(variables), ...projects].flatMap((folder) =>
    serversAlike(name, peekAtToml(join(folder, 'config.toml')).mcp_servers),
  );
}

async function decide(run: HookRun, home: string, sandbox: Json | undefined): Promise<JsonObject> {
  const { payload, variables } = run;
  const call = withServerChecked(callIn(ID_PREFIX, payload), home, variables, (name) =>
    serversNamed(name, run),
  );
  // If the sandbox is not known and is in the way, the wrapped command ends without running anything.
  const isSandboxed = sandbox === 'read-only' || sandbox === 'workspace-write';
  const canConfine = call.tool === 'Bash' && !isSandboxed;
  const answer = await run.clear({
    ...call,
    canConfine,
    confinementObstacle: isSandboxed ? IN_OWN_SANDBOX : undefined,
  });
  return answerWith('PreToolUse', {
    // Codex counts an `allow` as a failure, unless it comes with a new input.
    ...(mustSwap(answer) && { permissionDecision: 'allow', updatedInput: answer.run_input }),
    additionalContext: noteForModel(answer),
  });
}

/** Codex does not tell a hook how a shell command exited. */
function report({ payload, report: complete }: HookRun): JsonObject {
  const { tool_response: response } = payload;
  const outcome = objectOf(response).isError === true ? 'error' : 'ok';
  const note = complete(callIdOf(ID_PREFIX, payload), outcome, textOf(response));
  return answerWith('PostToolUse', { additionalContext: withSender(note) });
}

export function codexHook(home: string): AnswerHook {
  const transcripts = new Transcripts(['"turn_context"', '"token_usage_record"'], takeRecord);
  return async (run) => {
    const { hook_event_name: event = 'PreToolUse', last_assistant_message: said } = run.payload;
    if (event === 'PostToolUse') return report(run);
    const { sandbox } = await transcripts.catchUp(run);
    if (event === 'PreToolUse') return decide(run, home, sandbox);
    if (event === 'Stop') run.noteActivity(sessionOf(run.payload), speechIn(said));
    else if (event !== 'SessionStart') throw unknownEvent();
    return {};
  };
}
