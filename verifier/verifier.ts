// Arcade's "custom user verifier". Arcade sends a browser here with nothing but a flow id, so the link that
// starts a sign-in passes through here first and leaves a cookie, which is what names the role on return.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SECOND } from '../engine/durations.ts';
import { messageOf, Refusal } from '../engine/errors.ts';
import { browserServer, type BrowserReply, type BrowserRequest } from './browser-server.ts';
import { PAGES, render, type Page } from './pages.ts';

export interface VerifierAddress {
  host: string;
  port: number;
  /** Where the browser finds it, if that is not the host and port. */
  publicUrl?: string;
}

export interface Confirmation {
  authorizationId: string;
  nextUrl?: string;
}

interface Consent {
  authorizationId: string;
  /** The provider's consent page. */
  url: string;
  /** "Gmail as support". */
  label: string;
  /** Confirms the flow as this consent's principal. Undefined when Arcade says that it is not theirs. */
  confirm(flowId: string): Promise<Confirmation | undefined>;
  onConfirmed(): void;
}

/** One consent's way through the browser. */
interface Visit {
  consent: Consent;
  /** The secrets in the link, in the browser's cookie and in the page's form, in that order. */
  ticket: string;
  cookie: string;
  token: string;
  state: 'pending' | 'used' | 'expired';
  /** Set while Arcade is being asked, so that a double click confirms once. */
  confirming?: Promise<Reply>;
}

type Reply = Page | { location: string; cookie?: string };

/** How long it listens after the last consent ends, so that a reload gets a page and not a closed port. */
export const GRACE_MS = 5 * SECOND;

const secret = (): string => randomBytes(24).toString('base64url');

export function verifierUrl({ host, port, publicUrl }: VerifierAddress): string {
  return publicUrl ?? `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

interface Timers {
  /** Returns the function that cancels it. */
  after(milliseconds: number, action: () => void): () => void;
}

export class Verifier {
  readonly #timers: Timers;
  readonly #confirmedFlows = new Set<string>();
  #visits: Visit[] = [];
  #listening?: Promise<Server>;
  #cancelClosing?: () => void;
  #url = new URL('http://127.0.0.1');
  #hosts: string[] = [];

  constructor(timers: Timers) {
    this.#timers = timers;
  }

  get isOpen(): boolean {
    return this.#listening !== undefined;
  }

  /** Listens, if it was not already, and returns the link that starts this consent. */
  async begin(consent: Consent, address: VerifierAddress): Promise<string> {
    const ticket = secret();
    const cookie = `countersign_${secret().slice(0, 8)}=${secret()}`;
    this.#cancelClosing?.();
    this.#visits.unshift({ consent, ticket, cookie, token: secret(), state: 'pending' });
    try {
      await (this.#listening ??= this.#listen(address));
    } catch (error) {
      this.close();
      throw error;
    }
    return new URL(`?start=${ticket}`, this.#url).href;
  }

  end(authorizationId: string, state: 'used' | 'expired'): void {
    const pending = this.#visits.filter((visit) => visit.state === 'pending');
    const ended = pending.filter(({ consent }) => consent.authorizationId === authorizationId);
    for (const visit of ended) visit.state = state;
    if (ended.length > 0 && ended.length === pending.length)
      this.#cancelClosing = this.#timers.after(GRACE_MS, () => this.close());
  }

  /** Stops listening with no grace, and forgets every link. */
  close(): void {
    this.#cancelClosing?.();
    this.#listening?.then(
      (server) => server.close().closeAllConnections(),
      () => undefined,
    );
    this.#listening = undefined;
    this.#visits = [];
    this.#confirmedFlows.clear();
  }

  async #listen(address: VerifierAddress): Promise<Server> {
    const server = browserServer((request) => this.reply(request));
    try {
      await once(server.listen(address.port, address.host), 'listening');
    } catch (error) {
      const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const cause = isTaken ? 'another program is using that port' : messageOf(error);
      throw new Refusal(
        'verifier_unavailable',
        `The verifier cannot listen on ${address.host}:${address.port}: ${cause}. ` +
          "Free the port, or choose another in Setup and in Arcade's dashboard.",
      );
    }
    const { port } = server.address() as AddressInfo;
    this.#url = new URL(verifierUrl({ ...address, port }));
    // A proxy may pass on either its own name or ours.
    this.#hosts = [this.#url.host, new URL(verifierUrl({ host: address.host, port })).host];
    return server;
  }

  /** For a browser on this machine, or one whose request a paired computer has passed on. */
  async reply(request: BrowserRequest): Promise<BrowserReply> {
    const reply = await this.#answer(request).catch((error: unknown): Page => ({
      status: 502,
      title: 'The sign-in could not be confirmed',
      text: `${messageOf(error)} Go back and try again.`,
    }));
    if ('status' in reply) return { status: reply.status, html: render(reply) };
    const secure = this.#url.protocol === 'https:' ? '; Secure' : '';
    const cookie = reply.cookie && `${reply.cookie}; Max-Age=1800; Path=/; HttpOnly; SameSite=Lax${secure}`;
    return { status: 303, location: reply.location, cookie };
  }

  async #answer(request: BrowserRequest): Promise<Reply> {
    const { host = '', origin, cookie = '' } = request;
    if (!this.#hosts.includes(host) || (origin !== undefined && origin !== this.#url.origin))
      return PAGES.stray;
    const query = new URLSearchParams(request.url.split('?')[1]);
    if (request.method === 'GET' && query.has('start')) return this.#start(query.get('start'));

    const flowId = query.get('flow_id');
    const cookies = cookie.split(/; */);
    const opened = this.#visits.filter((visit) => cookies.includes(visit.cookie));
    if (flowId && this.#confirmedFlows.has(flowId)) return PAGES.used;
    if (!flowId || !opened[0]) return PAGES.stray;
    if (request.method === 'GET')
      return this.#ask(opened, flowId) ?? PAGES[opened[0].state as 'used' | 'expired'];

    if (request.method !== 'POST') return PAGES.stray;
    const token = new URLSearchParams(request.form).get('token');
    const visit = opened.find((each) => each.token === token);
    if (!visit) return PAGES.stray;
    if (visit.state !== 'pending') return PAGES[visit.state];
    return (visit.confirming ??= this.#confirm(visit, flowId).finally(() => delete visit.confirming));
  }

  #start(ticket: string | null): Reply {
    const visit = this.#visits.find((each) => each.ticket === ticket);
    if (!visit) return PAGES.expired;
    if (visit.state !== 'pending') return PAGES[visit.state];
    // The one opened last is offered first.
    this.#visits = [visit, ...this.#visits.filter((each) => each !== visit)];
    return { location: new URL(visit.consent.url).href, cookie: visit.cookie };
  }

  /** Any site can send a browser here, so a GET only ever asks. */
  #ask(opened: Visit[], flowId: string): Page | undefined {
    const named = opened.filter(({ consent }) => consent.authorizationId === flowId);
    const pending = (named.length > 0 ? named : opened).filter(({ state }) => state === 'pending');
    if (pending.length === 0) return undefined;
    return {
      status: 200,
      title: pending.length === 1 ? 'Finish signing in' : 'Which sign-in is this?',
      text: 'Go on only if you have just given your consent in this tab. The role will act in that account.',
      choices: pending.map(({ consent, token }) => ({ label: `Connect ${consent.label}`, token })),
    };
  }

  async #confirm({ consent }: Visit, flowId: string): Promise<Reply> {
    const confirmation = await consent.confirm(flowId);
    if (!confirmation) return PAGES.mismatched;
    this.#confirmedFlows.add(flowId);
    if (confirmation.authorizationId !== consent.authorizationId) {
      return {
        status: 409,
        title: 'That was a different sign-in',
        text:
          `Arcade accepted it for this role, but it is not the one for ${consent.label}. ` +
          'Look at the Roles screen, and disconnect anything that you did not mean to connect.',
      };
    }
    this.end(consent.authorizationId, 'used');
    consent.onConfirmed();
    if (confirmation.nextUrl) return { location: new URL(confirmation.nextUrl).href };
    return { status: 200, title: `Connected ${consent.label}`, text: 'You can close this tab.' };
  }
}
