import { randomUUID } from 'node:crypto';
import type { UserConnectionResponse } from '@arcadeai/arcadejs/resources/admin/user-connections';
import type { AuthorizationResponse } from '@arcadeai/arcadejs/resources/shared';

export const PROVIDER_TOKEN = 'provider-token-that-must-go-nowhere';

export interface Flow {
  id: string;
  /** What the verifier is given. Arcade does not promise that it equals `id`, so here it does not. */
  flowId: string;
  user: string;
  provider: string;
  scopes: string[];
  status: 'pending' | 'completed' | 'failed';
  /** The person has said yes at the provider. */
  consented: boolean;
}

/** Who is signed in to what, in the Arcade stand-in. */
export class Accounts {
  connections: UserConnectionResponse[] = [];
  readonly flows: Flow[] = [];
  readonly #waiting = new Set<() => void>();

  /** Replaces the user's connection to that provider, scopes included. */
  connect(user: string, provider: string, scopes: string[]): void {
    this.connections = [
      ...this.connections.filter((held) => held.user_id !== user || held.provider_id !== provider),
      { id: randomUUID(), user_id: user, provider_id: provider, scopes, connection_status: 'active' },
    ];
  }

  covers(user: string, provider: string, scopes: string[]): boolean {
    const held = this.connections.find((each) => each.user_id === user && each.provider_id === provider);
    return held !== undefined && scopes.every((scope) => held.scopes?.includes(scope));
  }

  begin(user: string, provider: string, scopes: string[]): Flow {
    const status = this.covers(user, provider, scopes) ? 'completed' : 'pending';
    const id = `ac_${randomUUID()}`;
    const flow: Flow = { id, flowId: randomUUID(), user, provider, scopes, status, consented: false };
    this.flows.push(flow);
    return flow;
  }

  settle(flow: Flow, status: 'completed' | 'failed'): void {
    flow.status = status;
    if (status === 'completed') this.connect(flow.user, flow.provider, flow.scopes);
    for (const wake of this.#waiting) wake();
  }

  /** Resolves when any flow settles, or after `seconds`. */
  nextChange(seconds: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, seconds * 1000).unref();
      this.#waiting.add(wake);
    });
  }
}

export function describeFlow(flow: Flow, baseUrl: string): AuthorizationResponse {
  const { id, status, scopes } = flow;
  const rest =
    status === 'completed' ? { context: { token: PROVIDER_TOKEN } } : { url: `${baseUrl}/consent?id=${id}` };
  return { id, status, scopes, user_id: flow.user, provider_id: flow.provider, ...rest };
}
