// The consents that are waiting for a person in a browser.
import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { listOf } from '../../../engine/text/list.ts';
import { Verifier, verifierUrl } from '../../../verifier/verifier.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Events } from '../../gate/events.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Requirement } from '../../protocol/catalog.ts';
import type { Clock } from '../../system/clock.ts';
import type { Account } from './account.ts';
import type { ArcadeClient } from './client.ts';
import { requireMatchingVerifier } from './verifier-check.ts';

const LIFETIME = 15 * MINUTE;
const PAUSE_BETWEEN_POLLS = 2 * SECOND;

export interface ConsentParts {
  policy: { readonly current: Policy };
  endpoint: EndpointAddress;
  receipts: Receipts;
  events: Events;
  clock: Clock;
}

interface ConsentRequest {
  principal: string;
  requirement: Requirement;
  roles: string[];
  /** The apps' titles. */
  apps: string[];
}

interface Pending {
  request: ConsentRequest;
  id: string;
  /** Absent once the verifier has used it, while Arcade finishes. */
  link?: string;
  /** Aborting it also ends the timer of the consent's lifetime. */
  polling: AbortController;
}

const keyOf = (principal: string, provider: string): string => JSON.stringify([principal, provider]);
const labelOf = ({ apps, roles }: ConsentRequest): string => `${listOf(apps)} as ${listOf(roles)}`;

export function arcadeConsents(parts: ConsentParts, account: Account) {
  const { policy, endpoint, receipts, events, clock } = parts;
  const verifier = new Verifier(clock);
  const waiting = new Map<string, Pending>();
  const starting = new Map<string, Promise<unknown>>();
  /** Counts the calls of `cancelAll`, which must also end a consent that is still starting. */
  let latestRound = 0;
  let isClosed = false;

  const isPending = (principal: string, provider: string): boolean => waiting.has(keyOf(principal, provider));
  const cancel = (principal: string, provider: string): void => end(keyOf(principal, provider), 'expired');

  /** The link to open, or undefined if the principal has already consented. Asking again gives the same link. */
  function begin(request: ConsentRequest): Promise<string | undefined> {
    const key = keyOf(request.principal, request.requirement.provider);
    const round = latestRound;
    const link = Promise.allSettled([starting.get(key)]).then(() => start(key, request, round));
    starting.set(key, link);
    return link;
  }

  /** As `cancelAll`, but for good, so that a command that is still under way cannot start the verifier again. */
  function close(): void {
    isClosed = true;
    cancelAll();
  }

  function cancelAll(): void {
    latestRound += 1;
    for (const key of waiting.keys()) end(key, 'expired');
    verifier.close();
  }

  async function start(key: string, request: ConsentRequest, round: number): Promise<string | undefined> {
    const { principal, requirement } = request;
    const earlier = waiting.get(key);
    const asked = earlier?.request.requirement.scopes ?? [];
    if (earlier?.link && requirement.scopes.every((scope) => asked.includes(scope))) return earlier.link;
    end(key, 'expired');

    const client = await account.client();
    const { id, status, url } = await client.authorize(principal, requirement);
    refuseIfCancelled(round);
    if (status === 'completed') return undefined;
    if (!id || !url || !/^https?:\/\//.test(url) || status === 'failed')
      throw new Refusal('no_link', `Arcade gave no sign-in link for ${labelOf(request)}.`);

    // A shared principal is the founder's own Arcade account, which Arcade verifies by itself.
    const needsVerifier = !policy.current.file.shared_principal;
    const ownUrl = verifierUrl(account.verifierAddress());
    await requireMatchingVerifier(client, { ownUrl, isNeeded: needsVerifier, principal });
    refuseIfCancelled(round);
    if (!endpoint.url) {
      if (!needsVerifier) return url;
      throw new Refusal('not_running', 'Start Countersign first: a sign-in returns to its verifier.');
    }
    const consent = {
      authorizationId: id,
      url,
      label: labelOf(request),
      confirm: (flowId: string) => client.confirmUser(flowId, principal),
      onConfirmed: () => delete pending.link,
    };
    const link = needsVerifier ? await verifier.begin(consent, account.verifierAddress()) : url;
    refuseIfCancelled(round);
    const polling = new AbortController();
    const cancelTimer = clock.after(LIFETIME, () => end(key, 'expired'));
    polling.signal.addEventListener('abort', cancelTimer);
    const pending: Pending = { request, id, link, polling };
    waiting.set(key, pending);
    follow(key, pending, client).catch((error: unknown) => {
      if (!polling.signal.aborted) console.error('A sign-in could not be recorded:', error);
    });
    events.changed('arcade');
    return link;
  }

  function refuseIfCancelled(round: number): void {
    if (round !== latestRound || isClosed)
      throw new Refusal('cancelled', 'The sign-in was cancelled as it started.');
  }

  /** Polls until the consent ends. The SDK's `waitForCompletion` has no deadline, and loops without pause on a failure. */
  async function follow(key: string, { id, request, polling: { signal } }: Pending, client: ArcadeClient) {
    for (;;) {
      const answer = await client.awaitStatus(id, signal).catch(() => undefined);
      signal.throwIfAborted();
      if (answer?.status === 'completed' || answer?.status === 'failed') {
        end(key, answer.status === 'completed' ? 'used' : 'expired');
        return announce(request, answer.status === 'completed');
      }
      await delay(PAUSE_BETWEEN_POLLS, undefined, { signal });
    }
  }

  function announce(request: ConsentRequest, isConnected: boolean): void {
    const { principal, roles, requirement } = request;
    const title = `${isConnected ? 'Connected' : 'Could not connect'} ${labelOf(request)}`;
    const body = isConnected ? `Arcade knows it as ${principal}.` : 'The consent was refused, or failed.';
    events.emit({ type: 'notice', title, body, route: { screen: 'roles', id: roles[0] } });
    if (!isConnected) return;
    receipts.record('connect', {
      verb: 'connect',
      decision: 'connected',
      role: roles[0],
      principal,
      reason: `${title}.`,
      input: { provider: requirement.provider, scopes: requirement.scopes },
    });
  }

  function end(key: string, state: 'used' | 'expired'): void {
    const pending = waiting.get(key);
    if (!pending) return;
    waiting.delete(key);
    pending.polling.abort();
    verifier.end(pending.id, state);
    events.changed('arcade');
  }

  return {
    verifier: verifier as Pick<Verifier, 'isOpen' | 'reply'>,
    isPending,
    begin,
    cancel,
    cancelAll,
    close,
  };
}

export type Consents = ReturnType<typeof arcadeConsents>;
