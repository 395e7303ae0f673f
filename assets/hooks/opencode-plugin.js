// Countersign's plugin for OpenCode. It hands each event to Countersign's hook and obeys the answer, and holds no rules.
// Countersign writes this file. An edited copy counts as not governed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** The installer fills this in: the hook's program and arguments, and the arguments to add for each kind of event. */
const HOOK = {};

/** The installer denies every tool under this key, so that an OpenCode which has not loaded this plugin has none. */
const UNLESS_LOADED = '**';

async function send(kind, payload, signal) {
  const child = spawn(HOOK.command, [...HOOK.args, ...(HOOK[kind] ?? [])], { signal, windowsHide: true });
  child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  const [answer, complaint, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (status !== 0) throw new Error(complaint.trim() || "Countersign's hook failed, so this did not run.");
  return JSON.parse(answer).hookSpecificOutput ?? {};
}

const tell = (payload) => send('report', payload).catch(() => ({}));

/** What says which program a server is. The values of its variables may be keys, so only the data folder's is sent. */
function describeServer({ command, environment = {} }) {
  const names = Object.keys(environment).map((name) => [
    name,
    name === 'COUNTERSIGN_HOME' ? environment[name] : '',
  ]);
  return { command: command?.[0], args: command?.slice(1), env: Object.fromEntries(names) };
}

export const Countersign = async ({ directory }) => {
  const parents = new Map();
  /** By call id, from the question to the result. */
  const calls = new Map();
  const counted = new Set();
  let servers = {};
  const about = (sessionID) => ({
    session_id: sessionID,
    parent_session_id: parents.get(sessionID),
    cwd: directory,
  });

  /** Gives what the model is to be told beside the result. */
  async function finish(callID, response) {
    const call = calls.get(callID);
    calls.delete(callID);
    // A call that ends while its card waits was interrupted, and hanging up withdraws the card.
    if (!call?.isCleared) return void call?.asking.abort();
    const result = { ...call.payload, hook_event_name: 'PostToolUse', tool_response: response };
    return [call.note, (await tell(result)).additionalContext].filter(Boolean).join('\n');
  }

  return {
    async config(config) {
      if (config.permission?.[UNLESS_LOADED] === 'deny')
        Reflect.deleteProperty(config.permission, UNLESS_LOADED);
      const all = Object.entries(config.mcp ?? {});
      servers = Object.fromEntries(all.map(([name, server]) => [name, describeServer(server)]));
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const payload = { ...about(sessionID), tool_name: tool, tool_use_id: callID };
      const call = { payload, asking: new AbortController() };
      calls.set(callID, call);
      const question = {
        ...payload,
        hook_event_name: 'PreToolUse',
        tool_input: args ?? {},
        mcp_servers: servers,
      };
      const answer = await send('ask', question, call.asking.signal);
      if (answer.permissionDecision === 'deny') throw new Error(answer.permissionDecisionReason);
      if (answer.updatedInput) Object.assign(args, answer.updatedInput);
      Object.assign(call, { isCleared: true, note: answer.additionalContext });
    },

    async 'tool.execute.after'({ tool, callID }, result) {
      const hasFailed = Boolean(result?.metadata?.exit || result?.isError);
      const note = await finish(callID, { hasFailed, output: tool === 'bash' ? result?.output : undefined });
      if (note && Array.isArray(result?.content)) result.content.push({ type: 'text', text: note });
      else if (note && result) result.output += `\n\n${note}`;
    },

    async event({ event: { type, properties } }) {
      const { info, part } = properties ?? {};
      if (type === 'session.created' || type === 'session.updated') parents.set(info.id, info.parentID);
      if (type === 'session.created')
        await send('start', { ...about(info.id), hook_event_name: 'SessionStart' }).catch(() => {});
      // A tool that throws gets no `tool.execute.after`.
      if (part?.state?.status === 'error') await finish(part.callID, { hasFailed: true });
      if (type === 'message.updated' && info.time?.completed && !counted.has(info.id)) {
        counted.add(info.id);
        const { sessionID, modelID: model, tokens, cost } = info;
        await tell({ ...about(sessionID), hook_event_name: 'ModelUsage', model, tokens, cost });
      }
    },
  };
};
