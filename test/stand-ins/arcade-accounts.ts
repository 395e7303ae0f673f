import { randomUUID } from 'node:crypto';
import type { AuthProviderResponse } from '@arcadeai/arcadejs/resources/admin/auth-providers';
import type { UserConnectionResponse } from '@arcadeai/arcadejs/resources/admin/user-connections';
import type { AuthorizationResponse } from '@arcadeai/arcadejs/resources/shared';

export const PROVIDER_TOKEN = 'provider-token-that-must-go-nowhere';

export interface Flow {
  id: string;
  /** What the verifier is given. Arcade does not promise that it equals `id`, so here it does not. */
  flowId: string;
  user: string;
  /** The id of the configured provider. */
  provider: string;
  scopes: string[];
  status: 'pending' | 'completed' | 'failed';
  /** The person has said yes at the provider. */
  consented: boolean;
}

const configured = (id: string, vendor?: string): AuthProviderResponse => ({
  id,
  provider_id: vendor,
  type: 'oauth2',
  status: 'active',
});

/**
 * Who is signed in to what, in the Arcade stand-in. The ids follow CopilotKit/OpenBot's measurements of the live
 * service: `provider_id` is the vendor on a tool and on a provider, but the provider's own id on a connection.
 */
export class Accounts {
  providers = [
    configured('arcade-google', 'google'),
    configured('acme-app', 'github'),
    configured('arcade-slack', 'slack'),
    configured('arcade-xero'),
  ];
  connections: UserConnectionResponse[] = [];
  readonly flows: Flow[] = [];
  readonly #waiting = new Set<() => void>();

  /** The id of the provider that an authorization requirement names, by that id or by its vendor. */
  providerFor({ id, provider_id }: { id?: string; provider_id?: string }): string | undefined {
    return this.providers.find((each) =>
      id ? each.id === id : provider_id && each.provider_id === provider_id,
    )?.id;
  }

  /** Replaces the user's connection to that provider or vendor, scopes included. */
  connect(user: string, name: string, scopes: string[]): UserConnectionResponse {
    const provider = this.providerFor({ provider_id: name }) ?? name;
    const connection = {
      id: `at_${randomUUID()}`,
      connection_id: `ac_${randomUUID()}`,
      connection_status: 'active',
      user_id: user,
      provider_id: provider,
      provider_type: 'oauth2',
      scopes,
    };
    this.connections = [
      ...this.connections.filter((held) => held.user_id !== user || held.provider_id !== provider),
      connection,
    ];
    return connection;
  }

  covers(user: string, provider: string, scopes: string[]): boolean {
    const held = this.connections.find((each) => each.user_id === user && each.provider_id === provider);
    return held?.connection_status === 'active' && scopes.every((scope) => held.scopes?.includes(scope));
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
