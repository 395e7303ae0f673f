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

export interface ConsentRequest {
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
  /** Ends the polling and the timer. */
  stop(): void;
}

const keyOf = (principal: string, provider: string): string => JSON.stringify([principal, provider]);
const labelOf = ({ apps, roles }: ConsentRequest): string => `${listOf(apps)} as ${listOf(roles)}`;

export class Consents {
  readonly #parts: ConsentParts;
  readonly #account: Account;
  readonly #verifier: Verifier;
  readonly #pending = new Map<string, Pending>();
  readonly #starting = new Map<string, Promise<unknown>>();
  /** Counts the calls of `cancelAll`, which must also end a consent that is still starting. */
  #round = 0;
  #isClosed = false;

  constructor(parts: ConsentParts, account: Account) {
    this.#parts = parts;
    this.#account = account;
    this.#verifier = new Verifier(parts.clock);
  }

  isPending(principal: string, provider: string): boolean {
    return this.#pending.has(keyOf(principal, provider));
  }

  /** The link to open, or undefined if the principal has already consented. Asking again gives the same link. */
  begin(request: ConsentRequest): Promise<string | undefined> {
    const key = keyOf(request.principal, request.requirement.provider);
    const round = this.#round;
    const link = Promise.allSettled([this.#starting.get(key)]).then(() => this.#begin(key, request, round));
    this.#starting.set(key, link);
    return link;
  }

  cancel(principal: string, provider: string): void {
    this.#end(keyOf(principal, provider), 'expired');
  }

  /** As `cancelAll`, but for good, so that a command that is still under way cannot start the verifier again. */
  close(): void {
    this.#isClosed = true;
    this.cancelAll();
  }

  cancelAll(): void {
    this.#round += 1;
    for (const key of this.#pending.keys()) this.#end(key, 'expired');
    this.#verifier.close();
  }

  async #begin(key: string, request: ConsentRequest, round: number): Promise<string | undefined> {
    const { principal, requirement } = request;
    const earlier = this.#pending.get(key);
    if (
      earlier?.link &&
      requirement.scopes.every((scope) => earlier.request.requirement.scopes.includes(scope))
    )
      return earlier.link;
    this.#end(key, 'expired');

    const client = await this.#account.client();
    const { id, status, url } = await client.authorize(principal, requirement);
    this.#refuseIfCancelled(round);
    if (status === 'completed') return undefined;
    if (!id || !url || !/^https?:\/\//.test(url) || status === 'failed')
      throw new Refusal('no_link', `Arcade gave no sign-in link for ${labelOf(request)}.`);

    // A shared principal is the founder's own Arcade account, which Arcade verifies by itself.
    const needsVerifier = !this.#parts.policy.current.file.shared_principal;
    const ownUrl = verifierUrl(this.#account.verifierAddress);
    await requireMatchingVerifier(client, { ownUrl, isNeeded: needsVerifier, principal });
    this.#refuseIfCancelled(round);
    if (!this.#parts.endpoint.url) {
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
    const link = needsVerifier ? await this.#verifier.begin(consent, this.#account.verifierAddress) : url;
    this.#refuseIfCancelled(round);
    const polling = new AbortController();
    const cancelTimer = this.#parts.clock.after(LIFETIME, () => this.#end(key, 'expired'));
    const stop = (): void => {
      cancelTimer();
      polling.abort();
    };
    const pending: Pending = { request, id, link, stop };
    this.#pending.set(key, pending);
    this.#follow(key, pending, client, polling.signal).catch((error: unknown) => {
      if (!polling.signal.aborted) console.error('A sign-in could not be recorded:', error);
    });
    this.#parts.events.changed('arcade');
    return link;
  }

  #refuseIfCancelled(round: number): void {
    if (round !== this.#round || this.#isClosed)
      throw new Refusal('cancelled', 'The sign-in was cancelled as it started.');
  }

  /** Polls until the consent ends. The SDK's `waitForCompletion` has no deadline, and loops without pause on a failure. */
  async #follow(
    key: string,
    { id, request }: Pending,
    client: ArcadeClient,
    signal: AbortSignal,
  ): Promise<void> {
    for (;;) {
      const answer = await client.awaitStatus(id, signal).catch(() => undefined);
      signal.throwIfAborted();
      if (answer?.status === 'completed' || answer?.status === 'failed') {
        this.#end(key, answer.status === 'completed' ? 'used' : 'expired');
        return this.#announce(request, answer.status === 'completed');
      }
      await delay(PAUSE_BETWEEN_POLLS, undefined, { signal });
    }
  }

  #announce(request: ConsentRequest, isConnected: boolean): void {
    const { principal, roles, requirement } = request;
    const title = `${isConnected ? 'Connected' : 'Could not connect'} ${labelOf(request)}`;
    const body = isConnected ? `Arcade knows it as ${principal}.` : 'The consent was refused, or failed.';
    this.#parts.events.emit({ type: 'notice', title, body, route: { screen: 'roles', id: roles[0] } });
    if (!isConnected) return;
    this.#parts.receipts.record('connect', {
      verb: 'connect',
      decision: 'connected',
      role: roles[0],
      principal,
      reason: `${title}.`,
      input: { provider: requirement.provider, scopes: requirement.scopes },
    });
  }

  #end(key: string, state: 'used' | 'expired'): void {
    const pending = this.#pending.get(key);
    if (!pending) return;
    this.#pending.delete(key);
    pending.stop();
    this.#verifier.end(pending.id, state);
    this.#parts.events.changed('arcade');
  }
}
