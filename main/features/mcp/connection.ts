// One live connection to an upstream server. Imported on first use, so that an idle app never loads the SDK.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  ToolListChangedNotificationSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { Refusal } from '../../../engine/errors.ts';
import { parseExactJson } from '../../../engine/exact-json.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { RunResult } from '../../gate/ports.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { hideSecrets } from '../../../engine/tools/secrets.ts';
import { APP_VERSION, type Environment } from '../../system/paths.ts';
import { unpackStructuredContent } from './exact-results.ts';
import { explainFailure, isAnswer, isUnknownMethod } from './failures.ts';
import { httpTransport } from './http-transport.ts';
import { ProcessTransport } from './process-transport.ts';
import type { ServerSpec } from './server-spec.ts';
import { environmentFor } from '../../system/program.ts';

// `npx` may have to download the server first.
const CONNECT_MILLISECONDS = 120_000;
const CALL_MILLISECONDS = 300_000;
const MOST_TOOLS = 2000;
const LONGEST_MESSAGE = 2000;

export type ToolDefinition = Pick<
  Tool,
  'name' | 'title' | 'description' | 'inputSchema' | 'outputSchema' | 'annotations'
>;

export interface ConnectionOptions {
  spec: ServerSpec;
  secrets: Record<string, string>;
  env: Environment;
  /** Closes the connection, also while it is being opened. */
  signal: AbortSignal;
  onToolsChanged: () => void;
  onClosed: () => void;
}

export class Connection {
  readonly #client = new Client({ name: 'countersign', version: APP_VERSION });
  readonly #options: ConnectionOptions;
  #process?: ProcessTransport;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, options.onToolsChanged);
    this.#client.onclose = options.onClosed;
  }

  #transport(): Transport {
    const { spec, secrets, env } = this.#options;
    if (spec.url) return httpTransport(spec.url, secrets);
    const command = spec.command ?? [];
    this.#process = new ProcessTransport(command, {
      ...environmentFor(command[0] ?? '', env, []),
      ...secrets,
    });
    return this.#process;
  }

  #hide(text: string): string {
    return hideSecrets(text, Object.values(this.#options.secrets));
  }

  #printable(text: string): string {
    return clip(redactText(this.#hide(text.trim())), LONGEST_MESSAGE);
  }

  #explain(error: unknown, detail = ''): string {
    return this.#printable(`${explainFailure(error, this.#process?.ending)}\n${detail}`);
  }

  async open(): Promise<void> {
    const { signal } = this.#options;
    signal.throwIfAborted();
    signal.addEventListener('abort', () => void this.close());
    try {
      await this.#client.connect(this.#transport(), { timeout: CONNECT_MILLISECONDS });
    } catch (error) {
      const explanation = this.#explain(error, this.#process?.lastWords);
      await this.close();
      throw new Refusal('unreachable', explanation);
    }
  }

  async listTools(): Promise<ToolDefinition[]> {
    const tools: ToolDefinition[] = [];
    let cursor: string | undefined;
    let pages = 0;
    try {
      do {
        const page = await this.#client.request(
          { method: 'tools/list', params: { cursor } },
          ListToolsResultSchema,
        );
        for (const { name, title, description, inputSchema, outputSchema, annotations } of page.tools) {
          tools.push({ name, title, description, inputSchema, outputSchema, annotations });
        }
        if (Math.max(tools.length, ++pages) > MOST_TOOLS)
          throw new Error(`It lists over ${MOST_TOOLS} tools.`);
        cursor = page.nextCursor;
      } while (cursor);
    } catch (error) {
      const noTools = 'The server offers no tools, and Countersign relays nothing else.';
      throw new Refusal('unreachable', isUnknownMethod(error) ? noTools : this.#explain(error));
    }
    return JSON.parse(this.#hide(JSON.stringify(tools))) as ToolDefinition[];
  }

  /** Sent once, and never again whatever happens. */
  async call(name: string, input: JsonObject): Promise<RunResult> {
    try {
      const request = { method: 'tools/call', params: { name, arguments: input } } as const;
      const answer = await this.#client.request(request, CallToolResultSchema, {
        timeout: CALL_MILLISECONDS,
      });
      if (!answer.isError) {
        const exact = { ...answer, structuredContent: unpackStructuredContent(answer.structuredContent) };
        return { outcome: 'ok', result: parseExactJson(this.#hide(JSON.stringify(exact))) };
      }
      const said = answer.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
      return { outcome: 'error', error: this.#printable(said) || 'The tool failed, and gave no reason.' };
    } catch (error) {
      return { outcome: isAnswer(error) ? 'error' : 'may_have_run', error: this.#explain(error) };
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
