// Arcade's HTTP API on loopback, with a provider's consent page. Its bodies are typed by the SDK.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { AuthRequest, ConfirmUserRequest, ConfirmUserResponse } from '@arcadeai/arcadejs/resources/auth';
import type { Error as ErrorBody } from '@arcadeai/arcadejs/resources/shared';
import type {
  AuthorizeToolRequest,
  ExecuteToolRequest,
  ExecuteToolResponse,
  ToolDefinition,
} from '@arcadeai/arcadejs/resources/tools/tools';
import { Accounts, describeFlow, type Flow } from './arcade-accounts.ts';
import { SAMPLE_TOOLS } from './arcade-tools.ts';

export const ARCADE_KEY = 'arc_standin0123456789abcdefghij';

/** What the next execution meets. `hang` sends nothing; `stall` sends half a body; `drop` cuts the line. */
export type Fault =
  | 'hang'
  | 'stall'
  | 'drop'
  | { status: number; headers?: Record<string, string>; body?: unknown }
  | { response: ExecuteToolResponse };

export interface ArcadeOptions {
  tools?: ToolDefinition[];
  /** A tool's value, by qualified name. Other tools answer with an id and a URL. */
  results?: Record<string, (request: ExecuteToolRequest) => unknown>;
  /** How a user who has not signed in is turned away. Without it, everyone counts as signed in. */
  missingSignIn?: 'forbidden' | 'in_output';
  /** The project's custom user verifier. Without it, consent alone completes a flow. */
  verifierUrl?: string;
  /** The key may not use the routes under /v1/admin. */
  refusesAdmin?: boolean;
}

interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

const refusal = (status: number, name: string, message: string): Reply => ({
  status,
  body: { name, message } satisfies ErrorBody,
});
const html = (body: string): Reply => ({ headers: { 'content-type': 'text/html' }, body });

function page<Item>(items: Item[], query: URLSearchParams): Reply {
  const limit = Math.min(100, Number(query.get('limit') ?? 25));
  const offset = Number(query.get('offset') ?? 0);
  const shown = items.slice(offset, offset + limit);
  return { body: { items: shown, limit, offset, page_count: shown.length, total_count: items.length } };
}

export class ArcadeStandIn {
  url = '';
  /** May be changed while it runs. */
  readonly options: ArcadeOptions & { tools: ToolDefinition[] };
  readonly accounts = new Accounts();
  /** Every authenticated `POST /v1/tools/execute`, whatever became of it. */
  readonly executions: ExecuteToolRequest[] = [];
  readonly confirmations: ConfirmUserRequest[] = [];
  /** "METHOD /path" of every request. */
  readonly requests: string[] = [];
  readonly #faults: Fault[] = [];
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  constructor(options: ArcadeOptions) {
    this.options = { tools: SAMPLE_TOOLS, ...options };
  }

  /** What points the app at this server. */
  get env(): { ARCADE_BASE_URL: string; ARCADE_API_KEY: string } {
    return { ARCADE_BASE_URL: this.url, ARCADE_API_KEY: ARCADE_KEY };
  }

  failNext(...faults: Fault[]): void {
    this.#faults.push(...faults);
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '/', this.url);
    const route = `${request.method} ${pathname}`;
    const body = await text(request);
    this.requests.push(route);
    const hasKey = request.headers.authorization?.replace(/^Bearer /, '') === ARCADE_KEY;
    const reply = !pathname.startsWith('/v1/')
      ? this.#browse(route, searchParams)
      : hasKey
        ? await this.#answer(route, searchParams, body ? JSON.parse(body) : {})
        : refusal(401, 'invalid_api_key', 'Invalid API key');

    if (reply === 'hang') return;
    if (reply === 'drop') return void response.destroy();
    response.setHeader('content-type', 'application/json');
    if (reply === 'stall') return void response.write('{"success":');
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  }

  #browse(route: string, query: URLSearchParams): Reply {
    const flow = this.accounts.flows.find(({ id }) => id === query.get('id'));
    if (route === 'GET /done') return html('<title>Arcade</title><h1>Authorization successful</h1>');
    if (!flow) return refusal(404, 'not_found', 'No such page');
    if (route === 'GET /consent')
      return html(
        `<title>Consent</title><p>${flow.scopes.join(' ')}<form method=post><button>Allow</button>`,
      );
    flow.consented = true;
    const { verifierUrl } = this.options;
    if (!verifierUrl) this.accounts.settle(flow, 'completed');
    return {
      status: 303,
      headers: { location: verifierUrl ? `${verifierUrl}?flow_id=${flow.flowId}` : '/done' },
    };
  }

  async #answer(
    route: string,
    query: URLSearchParams,
    body: unknown,
  ): Promise<Reply | Extract<Fault, string>> {
    const { accounts } = this;
    const last = decodeURIComponent(route.slice(route.lastIndexOf('/') + 1));
    if (route === 'GET /v1/tools') {
      const wanted = query.get('toolkit')?.toLowerCase();
      const tools = this.options.tools.filter(
        ({ toolkit }) => !wanted || toolkit.name.toLowerCase() === wanted,
      );
      return page(tools, query);
    }
    if (route.startsWith('GET /v1/tools/')) {
      const tool = this.#find(last);
      return tool ? { body: tool } : refusal(400, 'tool_not_found', `Tool ${last} was not found`);
    }
    if (route === 'POST /v1/tools/execute') return this.#execute(body as ExecuteToolRequest);
    if (route === 'POST /v1/tools/authorize') {
      const { tool_name, user_id = '' } = body as AuthorizeToolRequest;
      const flow = this.#flowFor(this.#find(tool_name), user_id);
      return { body: flow ? describeFlow(flow, this.url) : { status: 'completed' } };
    }
    if (route === 'POST /v1/auth/authorize') {
      const { user_id, auth_requirement: needs } = body as AuthRequest;
      const provider = accounts.providerFor(needs);
      if (!provider) return refusal(400, 'bad_request', 'No such authorization provider');
      const flow = accounts.begin(user_id, provider, needs.oauth2?.scopes ?? []);
      return { body: describeFlow(flow, this.url) };
    }
    if (route === 'GET /v1/auth/status') {
      const flow = accounts.flows.find(({ id }) => id === query.get('id'));
      if (flow?.status === 'pending') await accounts.nextChange(Number(query.get('wait')));
      return flow
        ? { body: describeFlow(flow, this.url) }
        : refusal(404, 'not_found', 'No such authorization');
    }
    if (route === 'POST /v1/auth/confirm_user') return this.#confirm(body as ConfirmUserRequest);
    return route.includes(' /v1/admin/')
      ? this.#administer(route, query, last)
      : refusal(404, 'not_found', 'No such route');
  }

  #administer(route: string, query: URLSearchParams, last: string): Reply {
    const { accounts, options } = this;
    if (options.refusesAdmin) return refusal(403, 'forbidden', 'Forbidden');
    if (route === 'GET /v1/admin/auth_providers') return page(accounts.providers, query);
    if (route === 'GET /v1/admin/settings/session_verification')
      return { body: { verifier_url: options.verifierUrl ?? null, unsafe_skip_verification: false } };
    if (route === 'GET /v1/admin/user_connections') {
      const user = query.get('user_id');
      return page(
        accounts.connections.filter(({ user_id }) => !user || user_id === user),
        query,
      );
    }
    if (route.startsWith('DELETE /v1/admin/user_connections/')) {
      // The live service answers a row's own `id` with 500.
      if (!accounts.connections.some(({ connection_id }) => connection_id === last))
        return refusal(500, 'internal_error', 'Internal server error');
      accounts.connections = accounts.connections.filter(({ connection_id }) => connection_id !== last);
      return { status: 204 };
    }
    return refusal(404, 'not_found', 'No such route');
  }

  #find(name: string): ToolDefinition | undefined {
    return this.options.tools.find((tool) => tool.qualified_name === name);
  }

  #flowFor(tool: ToolDefinition | undefined, user: string): Flow | undefined {
    const needs = tool?.requirements?.authorization;
    const provider = needs && this.accounts.providerFor(needs);
    return provider ? this.accounts.begin(user, provider, needs.oauth2?.scopes ?? []) : undefined;
  }

  #confirm(request: ConfirmUserRequest): Reply {
    this.confirmations.push(request);
    const flow = this.accounts.flows.find(({ flowId }) => flowId === request.flow_id);
    if (!flow?.consented || flow.status !== 'pending') return refusal(404, 'not_found', 'No such flow');
    if (flow.user !== request.user_id) return refusal(400, 'coordinator_error', 'Bad request');
    this.accounts.settle(flow, 'completed');
    return { body: { auth_id: flow.id, next_uri: `${this.url}/done` } satisfies ConfirmUserResponse };
  }

  #execute(request: ExecuteToolRequest): Reply | Extract<Fault, string> {
    const count = this.executions.push(request);
    const fault = this.#faults.shift();
    if (typeof fault === 'string') return fault;
    if (fault && 'response' in fault) return { body: fault.response };
    if (fault) return { ...refusal(fault.status, 'fault', `Status ${fault.status}`), ...fault };

    const tool = this.#find(request.tool_name);
    if (!tool) return refusal(400, 'tool_not_found', `Tool ${request.tool_name} was not found`);
    const { missingSignIn, results } = this.options;
    const flow = missingSignIn && this.#flowFor(tool, request.user_id ?? '');
    if (flow?.status === 'pending') {
      const authorization = describeFlow(flow, this.url);
      return missingSignIn === 'in_output'
        ? { body: { success: false, output: { authorization } } satisfies ExecuteToolResponse }
        : { status: 403, body: { name: 'tool_authorization_required', message: 'Sign in', authorization } };
    }
    const artifact = { id: `item-${count}`, url: `https://app.example/items/${count}` };
    const value = results?.[request.tool_name]?.(request) ?? artifact;
    const output = { value, authorization: flow && describeFlow(flow, this.url) };
    return {
      body: { id: `te_${count}`, success: true, status: 'success', output } satisfies ExecuteToolResponse,
    };
  }
}

export async function startArcade(options: ArcadeOptions = {}): Promise<ArcadeStandIn> {
  const arcade = new ArcadeStandIn(options);
  await arcade.listen();
  return arcade;
}
