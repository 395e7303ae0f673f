// The only file that uses Arcade's SDK. Nothing that it returns holds a provider's token.
import { setTimeout as delay } from 'node:timers/promises';
import type { Arcade } from '@arcadeai/arcadejs';
import type { AuthProviderResponse } from '@arcadeai/arcadejs/resources/admin/auth-providers';
import type { UserConnectionResponse } from '@arcadeai/arcadejs/resources/admin/user-connections';
import type { ToolDefinition, ToolListParams } from '@arcadeai/arcadejs/resources/tools/tools';
import type { Verb } from '../../../engine/call.ts';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { numberText, parseExactJson } from '../../../engine/exact-json.ts';
import { isObject, type Json, type JsonObject } from '../../../engine/json.ts';
import { MASK, redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { Confirmation } from '../../../verifier/verifier.ts';
import type { Requirement } from '../../protocol/catalog.ts';

interface ClientOptions {
  key: string;
  baseUrl: string;
  /** For one request, body included. */
  timeoutSeconds: number;
}

export interface ArcadeCall {
  /** A qualified name, such as `Gmail.SendEmail`. */
  tool: string;
  input: JsonObject;
  principal: string;
  /** Names the role in a notice of a missing sign-in. */
  role?: string;
  verb: Verb | null;
  idempotencyKey: string;
}

interface Authorization {
  id?: string;
  status: string;
  url?: string;
}

/** An OAuth app that is configured in the Arcade project. */
export interface AuthProvider {
  instance: string;
  vendor?: string;
}

export interface ArcadeConnection {
  /** The id that deletes it. */
  id: string;
  instance: string;
  /** The instance's vendor or, with none, the instance again. */
  provider: string;
  isActive: boolean;
  scopes: string[];
}

/** A request that got no good answer. */
export class ArcadeFailure extends Refusal {
  /** Absent when no answer came. */
  status?: number;
  /** Arcade's own name for the error. */
  kind?: string;
  /** No connection was made, so Arcade cannot have acted. */
  neverSent = false;
  retryAfterSeconds?: number;

  constructor(message: string) {
    super('arcade_failed', message);
  }
}

const PAGE_SIZE = 100;
const READ_ATTEMPTS = 3;
const LONGEST_PAUSE_SECONDS = 5;
const STATUS_WAIT_SECONDS = 45;
const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT/;
const TOKEN_NAME = '(?:access|refresh|id|oauth|bearer)[_-]?token';
const TOKEN_KEY = new RegExp(`^${TOKEN_NAME}$`, 'i');
/** In a link, or in JSON that is held as text. */
const TOKEN_IN_TEXT = new RegExp(
  String.raw`((?:\b|%3F|%26)${TOKEN_NAME}(?:=|%3D|\\?": ?\\?"))[\w.~+/=%|-]+`,
  'gi',
);

type Send<Answer> = (sdk: Arcade, options: { signal: AbortSignal }) => Promise<Answer>;

function codeOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return (error as NodeJS.ErrnoException).code ?? codeOf(error.cause);
}

function isTemporary({ status }: ArcadeFailure): boolean {
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

function withoutToken({ id, status = 'pending', url }: Partial<Authorization>): Authorization {
  return { id, status, url };
}

export class ArcadeClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Throws unless Arcade accepts the key. */
  async check(): Promise<void> {
    await this.#toolPage({ limit: 1 });
  }

  async listTools(
    toolkit?: string,
    onProgress?: (done: number, total: number) => void,
  ): Promise<ToolDefinition[]> {
    const tools = new Map<string, ToolDefinition>();
    // The SDK's own paging trusts the offset in the answer, and never ends if that is missing.
    for (let offset = 0; ;) {
      const { items, total } = await this.#toolPage({ toolkit, offset, limit: PAGE_SIZE });
      const before = tools.size;
      for (const tool of items) tools.set(tool.fully_qualified_name ?? tool.qualified_name, tool);
      offset += items.length;
      onProgress?.(offset, Math.max(offset, total));
      if (total > 0 && offset >= total) break;
      if (tools.size > before) continue;
      if (total > 0) throw new ArcadeFailure(`Arcade's list of tools broke off at ${before} of ${total}.`);
      break;
    }
    // Arcade is said to ignore the filter at times.
    const wanted = toolkit && `${toolkit.toLowerCase()}.`;
    return [...tools.values()].filter(
      (tool) => !wanted || tool.qualified_name.toLowerCase().startsWith(wanted),
    );
  }

  /** Arcade's answer as it came, less any token. Only a look is ever sent twice, since it changes nothing. */
  async execute({ tool, input, principal, verb, idempotencyKey }: ArcadeCall): Promise<Json> {
    const send: Send<Json> = async (sdk, options) => {
      const body = { tool_name: tool, input, user_id: principal };
      const response = await sdk.tools.execute(body, { ...options, idempotencyKey }).asResponse();
      // The SDK's own parsing would round a long id.
      return parseExactJson(await response.text());
    };
    return this.#scrub(await (verb === 'look' ? this.#withRetries(send) : this.#once(send)));
  }

  async authorize(
    principal: string,
    { provider, isInstance, providerType, scopes }: Requirement,
  ): Promise<Authorization> {
    const named = isInstance ? { id: provider } : { provider_id: provider };
    const auth_requirement = { ...named, provider_type: providerType, oauth2: { scopes } };
    return withoutToken(
      await this.#once((sdk, options) =>
        sdk.auth.authorize({ user_id: principal, auth_requirement }, options),
      ),
    );
  }

  /** Waits a while for a pending authorization to change. */
  async awaitStatus(id: string, signal: AbortSignal): Promise<Authorization> {
    const send: Send<Partial<Authorization>> = (sdk, options) =>
      sdk.auth.status(
        { id, wait: STATUS_WAIT_SECONDS },
        { signal: AbortSignal.any([signal, options.signal]) },
      );
    return withoutToken(await this.#once(send, STATUS_WAIT_SECONDS + this.#options.timeoutSeconds));
  }

  async confirmUser(flowId: string, principal: string): Promise<Confirmation | undefined> {
    try {
      const answer = await this.#once((sdk, options) =>
        sdk.auth.confirmUser({ flow_id: flowId, user_id: principal }, options),
      );
      const next = answer.next_uri;
      const isSafe = next?.startsWith('https://') || next?.startsWith(`${this.#options.baseUrl}/`);
      return { authorizationId: answer.auth_id, nextUrl: isSafe ? next : undefined };
    } catch (error) {
      if (error instanceof ArcadeFailure && (error.status === 400 || error.status === 404)) return undefined;
      throw error;
    }
  }

  /** Where the project sends a browser after a consent. `url` is absent for Arcade's own verifier. */
  async verifierSetting(): Promise<{ url?: string; isSkipped: boolean }> {
    const setting = await this.#once((sdk, options) =>
      sdk.get<{ verifier_url?: string | null; unsafe_skip_verification?: boolean }>(
        '/v1/admin/settings/session_verification',
        options,
      ),
    );
    return { url: setting.verifier_url || undefined, isSkipped: Boolean(setting.unsafe_skip_verification) };
  }

  /** The only link between a tool, which names a vendor, and a connection, which names an instance. */
  async authProviders(): Promise<AuthProvider[]> {
    const providers = await this.#listAll<AuthProviderResponse>('/v1/admin/auth_providers');
    return providers.flatMap(({ id, provider_id }) => (id ? [{ instance: id, vendor: provider_id }] : []));
  }

  async connections(principal: string, providers: AuthProvider[]): Promise<ArcadeConnection[]> {
    const rows = await this.#listAll<UserConnectionResponse>('/v1/admin/user_connections', {
      user_id: principal,
    });
    return rows.flatMap((row) => {
      const { connection_id: id = row.id, provider_id: instance } = row;
      if (!id || !instance || row.user_id !== principal) return [];
      const provider = providers.find((each) => each.instance === instance)?.vendor || instance;
      const isActive = (row.connection_status ?? 'active') === 'active';
      return [{ id, instance, provider, isActive, scopes: row.scopes ?? [] }];
    });
  }

  async disconnect(connectionId: string): Promise<void> {
    await this.#once((sdk, options) => sdk.admin.userConnections.delete(connectionId, options));
  }

  async #listAll<Item>(path: string, filter: object = {}): Promise<Item[]> {
    const all: Item[] = [];
    for (;;) {
      const query = { ...filter, limit: PAGE_SIZE, offset: all.length };
      const page = await this.#withRetries((sdk, options) =>
        sdk.get<{ items?: Item[] | null; total_count?: number }>(path, { ...options, query }),
      );
      all.push(...(page.items ?? []));
      if (!page.items?.length || all.length >= (page.total_count ?? 0)) return all;
    }
  }

  #toolPage(query: ToolListParams): Promise<{ items: ToolDefinition[]; total: number }> {
    return this.#withRetries(async (sdk, options) => {
      const toolkit = query.toolkit?.toLowerCase();
      const response = await sdk.tools.list({ ...query, toolkit }, options).asResponse();
      const page = (await response.json()) as { items?: ToolDefinition[] | null; total_count?: number };
      const items = page.items === null ? [] : page.items;
      if (!Array.isArray(items) || items.some((tool) => typeof tool?.qualified_name !== 'string'))
        throw new Error('it is not a list of tools');
      return { items, total: page.total_count ?? 0 };
    });
  }

  /** The SDK's own retries obey `Retry-After` without a cap, so they are turned off. Use this only for a request that changes nothing. */
  async #withRetries<Answer>(send: Send<Answer>): Promise<Answer> {
    const giveUpAt = Date.now() + this.#options.timeoutSeconds * SECOND;
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#once(send);
      } catch (error) {
        if (!(error instanceof ArcadeFailure) || !isTemporary(error) || attempt === READ_ATTEMPTS)
          throw error;
        const pause = error.retryAfterSeconds ?? attempt / 4;
        if (pause > LONGEST_PAUSE_SECONDS || Date.now() + pause * SECOND > giveUpAt) throw error;
        await delay(pause * SECOND);
      }
    }
  }

  async #once<Answer>(send: Send<Answer>, seconds = this.#options.timeoutSeconds): Promise<Answer> {
    // Loaded on first use, so that an app with no Arcade account never pays for it.
    const { Arcade, APIError } = await import('@arcadeai/arcadejs');
    const sdk = new Arcade({
      apiKey: this.#options.key,
      baseURL: this.#options.baseUrl,
      maxRetries: 0,
      timeout: (seconds + 1) * SECOND,
      // ARCADE_LOG=debug would print tokens, and following a redirect would send a call twice.
      logLevel: 'off',
      fetchOptions: { redirect: 'error' },
    });
    // The SDK's timer stops at the headers. This one also covers a body that stalls.
    const signal = AbortSignal.timeout(Math.ceil(seconds * SECOND));
    try {
      return await send(sdk, { signal });
    } catch (error) {
      if (error instanceof APIError && error.status)
        throw this.#refusal(error.status, error.error, error.headers?.get('retry-after'));
      if (signal.aborted) throw new ArcadeFailure(`Arcade did not answer within ${seconds} s.`);
      const code = codeOf(error);
      const neverSent = NO_CONNECTION.test(code);
      const message = neverSent
        ? `Arcade cannot be reached at ${this.#options.baseUrl} (${code}).`
        : `Arcade's answer was lost or unreadable: ${code || this.#quote(messageOf(error))}`;
      throw Object.assign(new ArcadeFailure(message), { neverSent });
    }
  }

  #refusal(status: number, body: unknown, retryAfter?: string | null): ArcadeFailure {
    const { name, message } = isObject(body) ? body : ({} as JsonObject);
    const retryAfterSeconds = retryAfter && Number(retryAfter) >= 0 ? Number(retryAfter) : undefined;
    const wait = retryAfterSeconds ? ` Try again in ${retryAfterSeconds} s.` : '';
    const known = { 401: 'Arcade does not accept the API key.', 429: `Arcade is limiting requests.${wait}` }[
      status
    ];
    const other = `Arcade answered ${status}${typeof message === 'string' ? `: ${this.#quote(message)}` : '.'}`;
    return Object.assign(new ArcadeFailure(known ?? other), { status, kind: name, retryAfterSeconds });
  }

  #quote(text: string): string {
    return clip(redactText(text.replaceAll(this.#options.key, MASK)), 500);
  }

  /** A tool's own result can hold a token too. Page and sync tokens are not credentials, and stay. */
  #scrub(value: Json, parent = ''): Json {
    if (typeof value === 'string')
      return value.replaceAll(this.#options.key, MASK).replace(TOKEN_IN_TEXT, `$1${MASK}`);
    if (Array.isArray(value)) return value.map((item) => this.#scrub(item));
    if (!isObject(value) || numberText(value) !== undefined) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => {
        const isToken = TOKEN_KEY.test(key) || (key === 'token' && parent === 'context');
        return [key, isToken ? MASK : this.#scrub(member, key)];
      }),
    );
  }
}
