// A model on loopback that makes a list of tool calls in turn, and then stops. It speaks each coding agent's API.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface AgentCall {
  name: string;
  /** Text is the input of a free-form tool, which only Codex has. */
  input: object | string;
  /** Absent: a new one. */
  id?: string;
  /** Codex groups an MCP server's tools under one. */
  namespace?: string;
}

/**
 * A function is called when its turn comes, with the transcript so far, so that a test can act in the middle
 * of a session.
 */
export type AgentStep = AgentCall | ((transcript: string) => AgentCall | Promise<AgentCall>);

export const [INPUT_TOKENS, OUTPUT_TOKENS] = [1200, 34];
const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
const total = INPUT_TOKENS + OUTPUT_TOKENS;
const LAST_WORDS = 'Done.';

/** The server-sent events of one reply, which ends the turn if it makes no call. */
type Reply = (id: string, call?: AgentCall) => object[];

const messages: Reply = (id, call) => [
  {
    type: 'message_start',
    message: {
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      content: [],
      usage,
      model: 'scripted',
    },
  },
  {
    type: 'content_block_start',
    index: 0,
    content_block: call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' },
  },
  {
    type: 'content_block_delta',
    index: 0,
    delta: call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: LAST_WORDS },
  },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
  { type: 'message_stop' },
];

function responseItem(id: string, call?: AgentCall): object {
  if (!call)
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: LAST_WORDS }] };
  const { name, input, namespace } = call;
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

const responses: Reply = (id, call) => [
  { type: 'response.created', response: { id } },
  { type: 'response.output_item.done', item: responseItem(id, call) },
  { type: 'response.completed', response: { id, usage: { ...usage, total_tokens: total } } },
];

const generateContent: Reply = (_, call) => {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: LAST_WORDS }];
  const usageMetadata = {
    promptTokenCount: INPUT_TOKENS,
    candidatesTokenCount: OUTPUT_TOKENS,
    totalTokenCount: total,
  };
  return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
};

const chatCompletions: Reply = (id, call) => {
  const asked = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = asked
    ? { tool_calls: [{ index: 0, id, type: 'function', function: asked }] }
    : { content: LAST_WORDS };
  return [
    { choices: [{ index: 0, delta: { role: 'assistant', ...said } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
    {
      choices: [],
      usage: { prompt_tokens: INPUT_TOKENS, completion_tokens: OUTPUT_TOKENS, total_tokens: total },
    },
  ];
};

/** Each with the key under which a request holds the conversation. */
const APIS: [path: RegExp, conversation: string, reply: Reply][] = [
  [/^\/v1\/messages(?:\?|$)/, 'messages', messages],
  [/^\/v1\/responses$/, 'input', responses],
  [/:streamGenerateContent\?/, 'contents', generateContent],
  [/^\/v1\/chat\/completions$/, 'messages', chatCompletions],
];

export async function startAgentModel(steps: AgentStep[]) {
  const remaining = [...steps];
  /** `transcript` is every message that the model was last sent, as JSON. */
  const model = { transcript: '' };
  const server = createServer(async (request, response) => {
    const [, conversation = '', reply] = APIS.find(([path]) => path.test(request.url ?? '')) ?? [];
    if (!reply) return void response.writeHead(404).end();
    const body = (await json(request)) as Record<string, unknown[] | undefined>;
    // A request that offers no tools is a side task, such as naming the session.
    const step = body.tools?.length ? remaining.shift() : undefined;
    if (body.tools?.length) model.transcript = JSON.stringify(body[conversation]);
    const call = typeof step === 'function' ? await step(model.transcript) : step;
    const events = reply(call?.id ?? `toolu_${randomUUID()}`, call).map(
      (event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(events.join(''));
  });
  // As the proxy too, it refuses whatever is meant for another host.
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  });
}
