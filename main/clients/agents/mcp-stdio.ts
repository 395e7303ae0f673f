// `countersign mcp`: an MCP server that holds a badge and nothing else. The app decides and runs each call.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { noteForModel, placeIn } from '../../protocol/agent-calls.ts';
import { isObject, type CallAnswer, type CallRequest, type JsonObject } from '../../protocol/call.ts';
import type { Invoke } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { ExecuteAnswer } from '../../protocol/execution.ts';
import { RELAY_PREFIX } from '../../protocol/relay.ts';
import { SECOND } from '../../protocol/text.ts';
import { APP_VERSION, type Environment } from '../../system/paths.ts';
import { standardInput } from '../cli/standard-input.ts';
import { AgentClient, type AgentOptions } from './agent.ts';

const RECONNECT_PAUSE = 5 * SECOND;
const MAY_HAVE_RUN = 'The call may have run. Check before you repeat it.';
const INSTRUCTIONS =
  'Calls that others will see, or that move money, wait for the founder to approve them. Report a denial; do not work around it.';

const failure = (text: string): CallToolResult => ({ isError: true, content: [{ type: 'text', text }] });

function resultOf({ outcome, result, error, receipt }: ExecuteAnswer): CallToolResult {
  const text = typeof result === 'string' ? result : JSON.stringify(result);
  const caution = outcome === 'may_have_run' && MAY_HAVE_RUN;
  if (outcome !== 'ok') return failure([error ?? outcome, text, caution].filter(Boolean).join('\n'));
  // A result of one of the founder's MCP servers is passed on as it is.
  const isFromServer = receipt.tool.includes('__') && isObject(result) && Array.isArray(result.content);
  return isFromServer ? (result as CallToolResult) : { content: [{ type: 'text', text: text ?? 'Done.' }] };
}

async function execute(agent: AgentClient, callId: string, signal: AbortSignal): Promise<CallToolResult> {
  try {
    return resultOf(await agent.send<ExecuteAnswer>('POST', `/v1/calls/${callId}/execute`, {}, signal));
  } catch (error) {
    const hasNoAnswer =
      !(error instanceof Error && 'code' in error) ||
      ['unreachable', 'ECONNRESET'].includes(String(error.code));
    return failure(`${messageOf(error)} ${hasNoAnswer ? MAY_HAVE_RUN : 'The call did not run.'}`);
  }
}

async function relayCall(
  agent: AgentClient,
  request: CallRequest,
  signal: AbortSignal,
  onWaiting: () => void,
): Promise<CallToolResult> {
  let answer: CallAnswer;
  try {
    answer = await agent.ask(request, signal, onWaiting);
  } catch (error) {
    return failure(`${messageOf(error)} The call did not run.`);
  }
  if (answer.state === 'denied' || answer.state === 'waiting') return failure(answer.reason);
  const result = await execute(agent, request.call_id, signal);
  const note = noteForModel(answer);
  return note ? { ...result, content: [...result.content, { type: 'text', text: note }] } : result;
}

/** Serves on standard input and output until the client goes away. */
export async function serveMcp(env: Environment, options: AgentOptions, cwd: string): Promise<void> {
  const agent = new AgentClient(env, options);
  const server = new Server(
    { name: 'countersign', version: APP_VERSION },
    { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS },
  );
  const place = placeIn(`mcp-${randomUUID()}`, agent.job);
  const closing = new AbortController();
  const underWay = new Set<Promise<unknown>>();
  /** The list as the client last got it: undefined until it asks, and empty if that failed. */
  let told: string | undefined;

  const invoke: Invoke = async (name, input) =>
    (await agent.send<{ output: never }>('POST', `/v1/commands/${name}`, input, closing.signal)).output;

  async function followChanges(): Promise<void> {
    let revision: string | undefined;
    while (!closing.signal.aborted) {
      try {
        const latest = await invoke('mcp.revision', { after: revision });
        const mayDiffer = latest !== revision && told !== undefined;
        if (mayDiffer && JSON.stringify(await invoke('mcp.tools', {})) !== told)
          await server.sendToolListChanged();
        revision = latest;
      } catch {
        // The app is down, and a call would say so. Its return is a change too.
        await sleep(RECONNECT_PAUSE);
      }
    }
  }

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    told = '';
    const tools = await invoke('mcp.tools', {});
    told = JSON.stringify(tools);
    return { tools };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    function onWaiting(): void {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++progress, message: "Waiting for the founder's approval" };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
    }
    const input = (params.arguments ?? {}) as JsonObject;
    const request = { call_id: randomUUID(), tool: RELAY_PREFIX + params.name, input, cwd, ...place };
    const call = relayCall(agent, request, AbortSignal.any([signal, closing.signal]), onWaiting);
    underWay.add(call);
    return call.finally(() => underWay.delete(call));
  });

  const gone = new Promise((resolve) => {
    standardInput().once('close', resolve).once('end', resolve);
    process.once('SIGTERM', resolve).once('SIGINT', resolve);
  });
  await server.connect(new StdioServerTransport(standardInput()));
  void followChanges();
  await gone;
  closing.abort();
  // Each call that still waits withdraws its card before the process ends.
  await Promise.all(underWay);
}
