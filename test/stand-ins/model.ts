// A model on loopback that speaks the OpenAI chat API and follows scripts of tool calls.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** What the model says as it makes the call. */
  say?: string;
}

/** One turn of the model: a call, a parallel batch, or a function of what it has been told so far. */
export type Step = ToolCall | ToolCall[] | ((told: string[]) => ToolCall | Promise<ToolCall>);

export interface Script {
  /** Put this in a prompt, a job or a subagent's goal, and the model follows `steps` there. */
  prompt: string;
  steps: Step[];
  /** The result of each call in the latest run, as the model saw it. */
  told: string[];
  /** The names of the tools that the model was offered. */
  offered: string[];
  /** Every message of the latest run, the system prompt included. */
  transcript: string;
  finished: boolean;
  /** What a step that is a function threw. The run ends there. */
  error?: unknown;
}

export interface ScriptedModel {
  url: string;
  /** `prompt` is any text that the conversation's first user message contains. */
  script(steps: Step[], prompt?: string): Script;
  stop(): Promise<void>;
}

interface ChatRequest {
  stream?: boolean;
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string } }[];
}

export const USAGE = { prompt_tokens: 1200, completion_tokens: 34, total_tokens: 1234 };
/** Dollars a token, for the model named `priced`. The model named `scripted` has no known price. */
export const PRICES = { prompt: '0.000002', completion: '0.00001' };

const textOf = (content: unknown): string =>
  typeof content === 'string' ? content : JSON.stringify(content);

async function nextCalls(scripts: Script[], { messages, tools }: ChatRequest): Promise<ToolCall[]> {
  const opening = textOf(messages.find(({ role }) => role === 'user')?.content ?? '');
  const script = scripts.findLast(({ prompt }) => opening.includes(prompt));
  if (!script || !tools) return [];
  script.told = messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content));
  script.offered = tools.map((tool) => tool.function.name);
  script.transcript = JSON.stringify(messages);
  const step = script.steps[messages.filter(({ role }) => role === 'assistant').length];
  script.finished = step === undefined;
  try {
    return [(typeof step === 'function' ? await step(script.told) : step) ?? []].flat();
  } catch (error) {
    script.error = error;
    return [];
  }
}

function answer(response: ServerResponse, calls: ToolCall[], stream: boolean): void {
  const toolCalls = calls.map(({ tool, input }, index) => ({
    index,
    id: `call_${crypto.randomUUID().slice(0, 8)}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  const message = calls.length
    ? { role: 'assistant', content: calls[0]?.say ?? null, tool_calls: toolCalls }
    : { role: 'assistant', content: 'Done.' };
  const ending = { index: 0, finish_reason: calls.length ? 'tool_calls' : 'stop' };
  const common = { id: 'scripted', created: 0, model: 'scripted' };
  if (!stream) {
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ ...common, choices: [{ ...ending, message }], usage: USAGE }));
    return;
  }
  const chunks = [
    { choices: [{ index: 0, delta: message }] },
    { choices: [{ ...ending, delta: {} }] },
    { choices: [], usage: USAGE },
  ].map((chunk) => JSON.stringify({ ...common, object: 'chat.completion.chunk', ...chunk }));
  response.setHeader('Content-Type', 'text/event-stream');
  response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
}

export async function startModel(): Promise<ScriptedModel> {
  const scripts: Script[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/chat/completions') {
      const body = (await json(request)) as ChatRequest;
      answer(response, await nextCalls(scripts, body), body.stream ?? false);
    } else if (request.url === '/v1/models') {
      response.setHeader('Content-Type', 'application/json');
      response.end(JSON.stringify({ data: [{ id: 'scripted' }, { id: 'priced', pricing: PRICES }] }));
    } else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script(steps, prompt = `Follow script ${scripts.length + 1}.`) {
      const script = { prompt, steps, told: [], offered: [], transcript: '', finished: false };
      scripts.push(script);
      return script;
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
