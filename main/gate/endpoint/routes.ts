import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { CallAnswer } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { activityReport, type Activity } from '../../protocol/activity.ts';
import { answerCallRoute, hangUpOf, waitSeconds } from './call-routes.ts';
import { parseInput } from '../../protocol/input.ts';
import { readBody, refuseBrowsers, sendJson, type Exchange } from './http.ts';
import type { LargeBodies } from './large-bodies.ts';
import { APP_VERSION } from '../../system/paths.ts';
import type { EventLog } from '../event-log.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Requested } from '../../protocol/client.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import type { Clock } from '../../system/clock.ts';
import type { Badges } from '../badges.ts';
import type { Gate } from '../calls/gate.ts';
import type { Requests } from '../cards/requests.ts';
import type { PendingStops } from '../halt/pending-stops.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { OutageMonitor } from '../receipts/outage.ts';

interface RouteTargets {
  gate: Gate;
  badges: Badges;
  receipts: Receipts;
  requests: Requests;
  stops: PendingStops;
  outage: OutageMonitor;
  policy: { current: Policy };
  clock: Clock;
  noteActivity(activity: Activity): void;
}

export interface Served {
  /** These are made anew with the store, so a request reads them only once `reopening` is over. */
  readonly core: RouteTargets;
  readonly reopening: Promise<unknown> | undefined;
  readonly events: EventLog;
  retryRecovery(): void;
  request(
    name: string,
    input: unknown,
    caller: Exclude<Caller, { kind: 'founder' }>,
  ): Promise<Requested<unknown>>;
}

/** Runs a command line that an agent's host forwarded, with the rights of `request`. */
export type RunSlashCommand = (
  request: (name: string, input: unknown) => Promise<Requested<unknown>>,
  words: { line?: string; argv?: string[]; cwd?: string },
) => Promise<unknown>;

interface EndpointState {
  isCliToken(token: string): boolean;
  largeBodies: LargeBodies;
  runSlashCommand: RunSlashCommand;
}

/** Raised only when an older plugin could no longer be served. */
const PROTOCOL = 1;
// A follower that reads no more is dropped, not buffered for.
const LONGEST_BACKLOG = 16 * 2 ** 20;

const ACTIVITY = { input: z.object({ items: z.array(activityReport).max(1000) }) };
const SLASH = {
  input: z.object({
    line: z.string().max(10_000).optional(),
    argv: z.array(z.string()).max(100).optional(),
    session_id: z.string().max(256).nullish(),
    cwd: z.string().nullish(),
  }),
};

async function answerBadge(
  service: Served,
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
      return runSlashCommand((command, input) => service.request(command, input, caller), {
        ...words,
        cwd: cwd ?? undefined,
      });
    }
    default:
      throw new Refusal('not_found', 'There is no such route.');
  }
}

function answerCall(core: RouteTargets, badge: BadgeRecord, exchange: Exchange): unknown {
  const [, callId, action] = exchange.segments;
  const { profile, remote, host } = badge;
  const answer = answerCallRoute(core.gate, { profile, remote, host }, exchange);
  if (callId === undefined && (answer as CallAnswer).code === 'gate_error') core.outage.noteDenial();
  // A claim waits for the disk, which is where an app stalls. `halt` may have given up on it and exited meanwhile.
  if (callId !== undefined && action === 'claim' && core.stops.catchUp())
    refuseIfStopped(core, badge, callId);
  return answer;
}

function refuseIfStopped(
  { gate, receipts, badges }: RouteTargets,
  { profile }: BadgeRecord,
  callId: string,
): void {
  const { state, code, reason } = gate.withdraw(profile, callId);
  const isRevoked = !badges.list().some((badge) => badge.profile === profile);
  if (state !== 'denied' && !isRevoked) return;
  const receipt = gate.report(profile, callId, 'not_run');
  if (receipt.amount_exact !== undefined) receipts.amend(receipt, { released: true });
  throw isRevoked ? new Refusal('no_badge', 'This badge is not valid.') : new Refusal(code ?? state, reason);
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

async function answerCommandLine(service: Served, exchange: Exchange): Promise<unknown> {
  const {
    method,
    segments: [name, id],
    query,
    body,
    response,
  } = exchange;
  if (method === 'POST' && name === 'commands' && id) return service.request(id, body, { kind: 'cli' });
  if (method === 'GET' && name === 'events') return streamEvents(service.events, exchange);
  if (method !== 'GET' || name !== 'requests' || !id)
    throw new Refusal('no_badge', 'This route needs a badge.');
  const outcome = service.core.requests.outcomeOf(id);
  const stillWaiting = { state: 'waiting', cardId: id, reachable: true };
  const timeUp = sleep(waitSeconds(query) * 1000, undefined, { signal: hangUpOf(response) }).catch(
    () => undefined,
  );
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
  service: Served,
  { isCliToken, largeBodies, runSlashCommand }: EndpointState,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { headers, method = '', url = '' } = request;
  refuseBrowsers(request);
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  const noBadge = (): Refusal =>
    new Refusal('no_badge', token ? 'This badge is not valid.' : 'The request has no badge.');
  const isCommandLine = !service.core.badges.holderOf(token);
  if (isCommandLine && !isCliToken(token)) throw noBadge();
  const protocol = headers['countersign-protocol'];
  if (protocol !== undefined && protocol !== String(PROTOCOL)) {
    throw new Refusal(
      'version_mismatch',
      `The plugin and Countersign ${APP_VERSION} do not match; one of them needs updating.`,
    );
  }
  const { segments, query } = splitPath(url);
  const body = await readBody(request, (start) => largeBodies.takeTurn(token, start));
  service.retryRecovery();
  while (service.reopening) await service.reopening;
  const { badges, stops, clock } = service.core;
  const exchange = { method, segments, query, body, response };
  const isCall = segments[0] === 'calls';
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
    answer = isCall
      ? answerCall(service.core, badge, exchange)
      : answerBadge(service, badge, exchange, runSlashCommand);
  }
  if (answer instanceof Promise) answer = await answer;
  if (!response.headersSent) sendJson(response, 200, answer);
}
