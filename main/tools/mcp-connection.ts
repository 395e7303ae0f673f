// One live connection to an upstream server. Imported on first use, so that an idle app never loads the SDK.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  ToolListChangedNotificationSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf, Refusal } from '../../engine/errors.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { RunResult } from '../../engine/ports.ts';
import { redactText } from '../../engine/text/redact.ts';
import { clip } from '../../engine/text/visible.ts';
import { hideSecrets } from '../../engine/tools/secrets.ts';
import { APP_VERSION, type Environment } from '../service/places.ts';
import type { ServerSpec } from './mcp-server-spec.ts';
import { environmentFor, homeOf } from './program.ts';

// `npx` may have to download the server first.
const CONNECT_MILLISECONDS = 120_000;
const CALL_MILLISECONDS = 300_000;
const MOST_TOOLS = 2000;
const LONGEST_MESSAGE = 2000;
const KEPT_COMPLAINT = 8000;

export type ToolDefinition = Pick<
  Tool,
  'name' | 'title' | 'description' | 'inputSchema' | 'outputSchema' | 'annotations'
>;

export interface ConnectionOptions {
  spec: ServerSpec;
  secrets: Record<string, string>;
  env: Environment;
  onToolsChanged: () => void;
  onClosed: () => void;
}

export class Connection {
  readonly #client = new Client({ name: 'countersign', version: APP_VERSION });
  readonly #options: ConnectionOptions;
  #complaint = '';

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, options.onToolsChanged);
    this.#client.onclose = options.onClosed;
  }

  #transport(): Transport {
    const { spec, secrets, env } = this.#options;
    if (spec.url) {
      // A redirect would carry the secret headers to an address that the founder never saw.
      return new StreamableHTTPClientTransport(new URL(spec.url), {
        requestInit: { headers: secrets },
        fetch: (url, init) => fetch(url, { ...init, redirect: 'error' }),
      });
    }
    const [command = '', ...args] = spec.command ?? [];
    const variables = { ...environmentFor(command, env, []), ...secrets };
    const transport = new StdioClientTransport({
      command,
      args,
      env: variables,
      cwd: homeOf(env),
      stderr: 'pipe',
    });
    transport.stderr?.on('data', (chunk) => {
      this.#complaint = (this.#complaint + String(chunk)).slice(-KEPT_COMPLAINT);
    });
    return transport;
  }

  #hide(text: string): string {
    return hideSecrets(text, Object.values(this.#options.secrets));
  }

  #explain(error: unknown, detail = ''): string {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    return clip(redactText(this.#hide(`${messageOf(error)}${cause}\n${detail}`.trim())), LONGEST_MESSAGE);
  }

  async open(): Promise<void> {
    try {
      await this.#client.connect(this.#transport(), { timeout: CONNECT_MILLISECONDS });
    } catch (error) {
      await this.close();
      throw new Refusal(
        'unreachable',
        this.#explain(error, this.#complaint.trim().split('\n').slice(-8).join('\n')),
      );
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
      throw new Refusal('unreachable', this.#explain(error));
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
      if (!answer.isError)
        return { outcome: 'ok', result: JSON.parse(this.#hide(JSON.stringify(answer))) as JsonObject };
      const said = answer.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
      return { outcome: 'error', error: this.#explain(said || 'The tool failed, and gave no reason.') };
    } catch (error) {
      const silences: number[] = [ErrorCode.ConnectionClosed, ErrorCode.RequestTimeout];
      const answered = error instanceof McpError && !silences.includes(error.code);
      return { outcome: answered ? 'error' : 'may_have_run', error: this.#explain(error) };
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
