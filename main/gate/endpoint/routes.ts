import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { activityReport } from '../../protocol/activity.ts';
import type { Requester } from '../../protocol/caller.ts';
import type { Requested } from '../../protocol/client.ts';
import { parseInput } from '../../protocol/input.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import { APP_VERSION } from '../../system/paths.ts';
import type { Requests } from '../cards/requests.ts';
import { LONGEST_BACKLOG, type EventLog } from '../event-log.ts';
import { answerCallRoute, hangUpOf, waitSeconds } from './call-routes.ts';
import { answerHookRoute, type HookRouteUses } from './hook-route.ts';
import { readBody, refuseBrowsers, sendJson, type Exchange } from './http.ts';
import type { LargeBodies } from './large-bodies.ts';
import type { GateProof } from './proof.ts';

interface RouteUses extends HookRouteUses {
  requests: Requests;
}

/** What the endpoint needs of the service that it is part of. */
export interface EndpointOwner {
  /** These are made anew with the store, so a request reads them only once `reopening` is over. */
  readonly core: RouteUses;
  readonly reopening: Promise<unknown> | undefined;
  readonly events: EventLog;
  retryRecovery(): void;
  request(name: string, input: unknown, caller: Requester): Promise<Requested<unknown>>;
}

/** Runs a command line that an agent's host forwarded, with the rights of `request`. */
export type RunSlashCommand = (
  request: (name: string, input: unknown) => Promise<Requested<unknown>>,
  words: { line?: string; argv?: string[]; cwd?: string },
) => Promise<unknown>;

interface EndpointState {
  cliTokenHash: string;
  proof: GateProof;
  largeBodies: LargeBodies;
  runSlashCommand: RunSlashCommand;
}

/** Raised only when an older plugin could no longer be served. */
const PROTOCOL = 1;
const MISMATCH = `The plugin and Countersign ${APP_VERSION} do not match; one of them needs updating.`;

const PROOF_ROUTE = '/v1/proof?';
const ACTIVITY = z.object({ items: z.array(activityReport).max(1000) });
const SLASH = z.object({
  line: z.string().max(10_000).optional(),
  argv: z.array(z.string()).max(100).optional(),
  session_id: z.string().max(256).nullish(),
  cwd: z.string().nullish(),
});

async function answerBadge(
  service: EndpointOwner,
  badge: BadgeRecord,
  { method, segments: [name, id], body }: Exchange,
  runSlashCommand: RunSlashCommand,
): Promise<unknown> {
  const { gate, noteActivity, policy, clock } = service.core;
  const { profile } = badge;
  if (method === 'POST' && name === 'commands' && id)
    return service.request(id, body, { kind: 'badge', profile });
  switch (id === undefined && `${method} ${name}`) {
    case 'GET hello':
      return { version: APP_VERSION, protocol: PROTOCOL, profile };
    case 'GET tools':
      return { tools: gate.listTools() };
    case 'POST activity': {
      const who = { profile, role: policy.current.roleOf(profile)?.name, at: clock.now() };
      for (const item of parseInput(ACTIVITY, body).items) noteActivity({ ...item, ...who });
      return {};
    }
    case 'POST cli': {
      const { session_id, cwd, ...words } = parseInput(SLASH, body);
      const caller = { kind: 'badge', profile, sessionId: session_id ?? undefined } as const;
      const request = (command: string, input: unknown) => service.request(command, input, caller);
      return runSlashCommand(request, { ...words, cwd: cwd ?? undefined });
    }
    default:
      throw new Refusal('not_found', 'There is no such route.');
  }
}

/** Cards are the founder's to read, so the command line hears only that they have changed. */
function streamEvents(events: EventLog, { query, response }: Exchange): void {
  const after = new URLSearchParams(query).get('after');
  if (after !== null && !/^\d+$/.test(after))
    throw new Refusal('invalid_input', "after must be an event's seq.");
  response.writeHead(200, { 'Content-Type': 'application/x-ndjson' }).flushHeaders();
  const unsubscribe = events.subscribe(
    (json, type) => {
      if (response.writableLength > LONGEST_BACKLOG) response.destroy();
      else if (type !== 'card-raised') response.write(`${json}\n`);
    },
    after === null ? undefined : Number(after),
  );
  response.once('close', unsubscribe);
}

async function answerCommandLine(service: EndpointOwner, exchange: Exchange): Promise<unknown> {
  const { method, segments, query, body, response } = exchange;
  const [name, id] = segments;
  if (method === 'POST' && name === 'commands' && id) return service.request(id, body, { kind: 'cli' });
  if (method === 'GET' && name === 'events') return streamEvents(service.events, exchange);
  if (method !== 'GET' || name !== 'requests' || !id)
    throw new Refusal('no_badge', 'This route needs a badge.');
  const outcome = service.core.requests.outcomeOf(id);
  const stillWaiting = { state: 'waiting', cardId: id, reachable: true };
  const signal = hangUpOf(response);
  const timeUp = sleep(waitSeconds(query) * 1000, undefined, { signal }).catch(() => undefined);
  return (await Promise.race([outcome, timeUp])) ?? stillWaiting;
}

function splitPath(url: string): Pick<Exchange, 'segments' | 'query'> {
  const [path = '', query = ''] = url.split('?', 2);
  const [, version, ...segments] = path.split('/');
  if (version !== 'v1' || segments.length > 3) throw new Refusal('not_found', 'There is no such route.');
  try {
    return { segments: segments.map(decodeURIComponent), query };
  } catch {
    throw new Refusal('invalid_input', 'The path is not properly percent-encoded.');
  }
}

export async function route(
  service: EndpointOwner,
  { cliTokenHash, proof, largeBodies, runSlashCommand }: EndpointState,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { headers, method = '', url = '' } = request;
  refuseBrowsers(request);
  if (method === 'GET' && url.startsWith(PROOF_ROUTE)) {
    const hashes = [cliTokenHash, ...service.core.badges.tokenHashes];
    return sendJson(response, 200, proof.answer(url.slice(PROOF_ROUTE.length), request.socket, hashes));
  }
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  const noBadge = (): Refusal =>
    new Refusal('no_badge', token ? 'This badge is not valid.' : 'The request has no badge.');
  const isCommandLine = !service.core.badges.holderOf(token);
  if (isCommandLine && sha256(token) !== cliTokenHash) throw noBadge();
  const protocol = headers['countersign-protocol'];
  if (protocol !== undefined && protocol !== String(PROTOCOL))
    throw new Refusal('version_mismatch', MISMATCH);
  const { segments, query } = splitPath(url);
  const body = await readBody(request, (start) => largeBodies.takeTurn(token, start));
  service.retryRecovery();
  while (service.reopening) await service.reopening;
  const { badges, stops, clock } = service.core;
  const exchange = { method, segments, query, body, response };
  const isCall = segments[0] === 'calls' || segments[0] === 'hooks';
  try {
    stops.catchUp();
  } catch (error) {
    // Commands go on, since halting is one of them.
    if (isCall) throw error;
  }

  let answer: unknown;
  if (isCommandLine) {
    answer = answerCommandLine(service, exchange);
  } else {
    // Looked up again: it may have been revoked while the body was on its way.
    const badge = badges.holderOf(token);
    if (!badge) throw noBadge();
    badge.lastSeenAt = clock.now();
    badge.pluginVersion =
      (headers['countersign-plugin'] as string | undefined)?.slice(0, 40) ?? badge.pluginVersion;
    if (segments[0] === 'hooks') answer = answerHookRoute(service.core, badge, exchange);
    else if (isCall) answer = answerCallRoute(service.core, badge, exchange);
    else answer = answerBadge(service, badge, exchange, runSlashCommand);
  }
  if (answer instanceof Promise) answer = await answer;
  if (!response.headersSent) sendJson(response, 200, answer);
}
