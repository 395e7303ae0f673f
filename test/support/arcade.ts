import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { CallRequest } from '../../engine/call.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { ServiceEvent } from '../../main/protocol/events.ts';
import { startArcade, type ArcadeOptions } from '../stand-ins/arcade.ts';
import { startService } from './service.ts';

const ALL = ['look', 'draft', 'ship'];

export const ACME = {
  principal_prefix: 'acme',
  catalog: true,
  profile_roles: { default: 'support' },
  rules: [
    { tool: 'Stripe.CreateRefund', verb: 'ship', amount: 'amount', unit: 'cents' },
    { tool: 'StripeApi.CreatePayout', verb: 'ship', amount: 'amount', unit: 'cents' },
  ],
  roles: {
    support: {
      grants: [
        { toolkit: 'gmail', verbs: ALL },
        { toolkit: 'googledocs', verbs: ['draft'] },
      ],
    },
    sales: {
      grants: [
        { toolkit: 'gmail', verbs: ['look'] },
        { toolkit: 'github', verbs: ['look', 'draft'] },
      ],
    },
    treasurer: {
      approval: 'mandate',
      limits: { per_call: 60, per_day: 100 },
      grants: [
        { toolkit: 'stripe', verbs: ALL },
        { toolkit: 'stripeapi', verbs: ALL },
      ],
    },
    night: { unattended: 'queue', grants: [{ toolkit: 'gmail', verbs: ALL }] },
  },
};

export const EMAIL = { recipient: 'dana@example.com', subject: 'Your order', body: 'It left today.' };

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

type Options = Parameters<typeof startService>[0] & { arcade?: ArcadeOptions; synced?: boolean };

/** The service with the stand-in behind it, the catalog synced, and the verifier on a free port. */
export async function startWithArcade({ arcade: options, synced = true, ...rest }: Options = {}) {
  const port = await freePort();
  const arcade = await startArcade({ verifierUrl: `http://127.0.0.1:${port}`, ...options });
  onTestFinished(() => arcade.close());
  const profiles = ['default', 'sales', 'treasurer', 'night', 'stranger'];
  const app = await startService({ policy: ACME, profiles, ...rest, env: { ...arcade.env, ...rest.env } });
  await app.invoke('arcade.configure', { verifier_port: port });
  if (synced) await app.invoke('catalog.sync', {});
  const notices: Extract<ServiceEvent, { type: 'notice' }>[] = [];
  app.core.events.subscribe((event) => void (event.type === 'notice' && notices.push(event)));

  /** Asks, and runs the call if it is allowed at once. */
  async function use(profile: string, tool: string, input: JsonObject = {}, extra?: Partial<CallRequest>) {
    const answer = await app.agent(profile).call(tool, input, extra);
    return answer.state === 'allowed' ? app.agent(profile).execute(answer.call_id) : answer;
  }
  const execute = (profile: string, tool: string, input: JsonObject = {}, extra?: Partial<CallRequest>) =>
    use(profile, 'arcade_execute', { tool, input }, extra);

  return { app, arcade, notices, use, execute };
}
