// The gate's side of OpenCode's plugin, assets/hooks/opencode-plugin.js: reading each payload, and wording the answer.
import type { JsonObject } from '../../../engine/json.ts';
import { mustSwap, type AnswerHook, type HookedCall, type HookRun } from '../../gate/hooks/hook-run.ts';
import { noteForModel } from '../../protocol/agent-calls.ts';
import { withServerChecked } from '../common/mcp-call.ts';
import {
  answerWith,
  callIdOf,
  callIn,
  objectOf,
  sessionOf,
  textOf,
  unknownEvent,
  withSender,
} from '../common/payload.ts';
import { isBuiltIn } from './adapter.ts';

const ID_PREFIX = 'opencode';

/** OpenCode names a server's tool SERVER_TOOL, so several servers may fit. It is then spelt by the longest name. */
function callOf({ payload, variables }: HookRun, home: string): HookedCall {
  const call = callIn(ID_PREFIX, payload);
  const servers = Object.entries(isBuiltIn(call.tool) ? {} : objectOf(payload.mcp_servers))
    .map(([name, server]) => ({ name: name.replace(/[^\w-]/g, '_'), server }))
    .filter(({ name }) => call.tool.startsWith(`${name}_`))
    .sort((first, second) => second.name.length - first.name.length);
  const name = servers[0]?.name;
  const tool = name === undefined ? call.tool : `mcp__${name}__${call.tool.slice(name.length + 1)}`;
  return withServerChecked({ ...call, tool }, home, variables, () => servers.map(({ server }) => server));
}

async function decide(run: HookRun, home: string): Promise<JsonObject> {
  const call = callOf(run, home);
  const answer = await run.clear({ ...call, canConfine: call.tool === 'bash' });
  const updatedInput = mustSwap(answer) && answer.run_input;
  return answerWith('PreToolUse', { updatedInput, additionalContext: noteForModel(answer) });
}

function report({ payload, report: complete }: HookRun): JsonObject {
  const { hasFailed, output } = objectOf(payload.tool_response);
  const note = complete(callIdOf(ID_PREFIX, payload), hasFailed ? 'error' : 'ok', textOf(output));
  return answerWith('PostToolUse', { additionalContext: withSender(note) });
}

function noteUsage({ payload, noteActivity }: HookRun): void {
  const { input = 0, output = 0, reasoning = 0, cache } = objectOf(payload.tokens);
  const { read = 0, write = 0 } = objectOf(cache);
  noteActivity(sessionOf(payload), {
    kind: 'usage',
    model: textOf(payload.model),
    input_tokens: Number(input) + Number(read) + Number(write),
    output_tokens: Number(output) + Number(reasoning),
    // OpenCode gives 0 for a model whose price it does not know.
    cost_usd: Number(payload.cost) || undefined,
  });
}

export function openCodeHook(home: string): AnswerHook {
  return (run) => {
    const { hook_event_name: event = 'PreToolUse' } = run.payload;
    if (event === 'PreToolUse') return decide(run, home);
    if (event === 'PostToolUse') return report(run);
    if (event === 'ModelUsage') noteUsage(run);
    else if (event !== 'SessionStart') throw unknownEvent();
    return {};
  };
}
