// A model on loopback that speaks Anthropic's Messages API, makes a list of tool calls in turn, and then stops.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ClaudeCall {
  name: string;
  input: object;
  /** The `tool_use` id. Absent: a new one. */
  id?: string;
}

/** A function is called when its turn comes, so that a test can act in the middle of a session. */
export type ClaudeStep = ClaudeCall | (() => ClaudeCall | Promise<ClaudeCall>);

function eventsOf(call: ClaudeCall | undefined) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', content: [], usage };
  const id = call?.id ?? `toolu_${randomUUID()}`;
  return [
    { type: 'message_start', message: { ...message, model: 'scripted' } },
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
        : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

export async function startClaudeModel(steps: ClaudeStep[]) {
  const remaining = [...steps];
  /** `transcript` is every message that the model was last sent, as JSON. */
  const model = { transcript: '', offered: [] as string[] };
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(?:\?|$)/.test(request.url ?? '')) return void response.writeHead(404).end();
    const { messages, tools = [] } = (await json(request)) as { messages: []; tools?: { name: string }[] };
    // A request that offers no tools is a side task, such as naming the session.
    const step = tools.length > 0 ? remaining.shift() : undefined;
    if (tools.length > 0) {
      model.transcript = JSON.stringify(messages);
      model.offered = tools.map(({ name }) => name);
    }
    const events = eventsOf(typeof step === 'function' ? await step() : step);
    response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  // As the proxy too, it refuses whatever is meant for another host.
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  });
}
