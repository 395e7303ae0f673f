// One live connection to one of the founder's servers. Imported on first use, so that an idle app never loads the SDK.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { MINUTE } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { parseExactJson } from '../../../engine/exact-json.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { errorText, hideSecrets } from '../../../engine/tools/secrets.ts';
import type { RunResult } from '../../gate/ports.ts';
import type { McpToolDefinition, ServerSpec } from '../../protocol/mcp.ts';
import { APP_VERSION, type Environment } from '../../system/paths.ts';
import { environmentFor } from '../../system/program.ts';
import { unpackStructuredContent } from './exact-results.ts';
import { explainFailure, isPlainRefusal, isUnknownMethod } from './failures.ts';
import { httpTransport } from './http-transport.ts';
import { ProcessTransport } from './process-transport.ts';

// `npx` may have to download the server first.
const CONNECT_TIMEOUT = 2 * MINUTE;
const CALL_TIMEOUT = 5 * MINUTE;
const MOST_TOOLS = 2000;
const NO_REASON = 'The tool failed, and gave no reason.';

export class Connection {
  readonly #client = new Client({ name: 'countersign', version: APP_VERSION });
  /** Resolves when either side has closed it. */
  readonly closed = new Promise<void>((resolve) => (this.#client.onclose = resolve));
  readonly #secrets: Record<string, string>;
  #process?: ProcessTransport;

  constructor(secrets: Record<string, string>, onToolsChanged: () => void) {
    this.#secrets = secrets;
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  }

  #transport(spec: ServerSpec, env: Environment): Transport {
    const secrets = this.#secrets;
    if (spec.url) return httpTransport(spec.url, secrets);
    const [program = '', ...args] = spec.command ?? [];
    this.#process = new ProcessTransport(program, args, { ...environmentFor(program, env, []), ...secrets });
    return this.#process;
  }

  #explain(error: unknown, detail = ''): string {
    return errorText(`${explainFailure(error, this.#process?.ending)}\n${detail}`, this.#secrets);
  }

  /** `signal` closes the connection, also while it is being opened. */
  async open(spec: ServerSpec, env: Environment, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => void this.close());
    try {
      await this.#client.connect(this.#transport(spec, env), { timeout: CONNECT_TIMEOUT });
    } catch (error) {
      const explanation = this.#explain(error, this.#process?.lastOutput);
      await this.close();
      throw new Refusal('unreachable', explanation);
    }
  }

  async listTools(): Promise<McpToolDefinition[]> {
    const tools: McpToolDefinition[] = [];
    let cursor: string | undefined;
    let pages = 0;
    try {
      do {
        const request = { method: 'tools/list', params: { cursor } } as const;
        const page = await this.#client.request(request, ListToolsResultSchema);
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
    return JSON.parse(hideSecrets(JSON.stringify(tools), this.#secrets)) as McpToolDefinition[];
  }

  /** Sent once, and never again whatever happens. */
  async call(name: string, input: JsonObject): Promise<RunResult> {
    try {
      const request = { method: 'tools/call', params: { name, arguments: input } } as const;
      const answer = await this.#client.request(request, CallToolResultSchema, { timeout: CALL_TIMEOUT });
      if (!answer.isError) {
        const exact = { ...answer, structuredContent: unpackStructuredContent(answer.structuredContent) };
        return { outcome: 'ok', result: parseExactJson(hideSecrets(JSON.stringify(exact), this.#secrets)) };
      }
      const said = answer.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
      return { outcome: 'error', error: errorText(said, this.#secrets) || NO_REASON };
    } catch (error) {
      return { outcome: isPlainRefusal(error) ? 'error' : 'may_have_run', error: this.#explain(error) };
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
