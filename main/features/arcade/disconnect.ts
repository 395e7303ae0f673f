import type { ArcadeAccess } from './access.ts';
import type { Connection } from './client.ts';
import { findRole } from './connect.ts';
import { isFor } from './connections.ts';
import { findApp } from './reach.ts';

async function remove(
  access: ArcadeAccess,
  held: Connection[],
  { principal, role, what }: { principal: string; role?: string; what: string },
): Promise<number> {
  const client = await access.account.client();
  try {
    for (const { id, provider } of held) {
      await client.disconnect(id);
      access.core.receipts.record('disconnect', {
        verb: 'connect',
        decision: 'disconnected',
        role,
        principal,
        reason: `Disconnected ${what} as ${role ?? principal}.`,
        input: { provider },
      });
    }
  } finally {
    access.core.events.changed('arcade');
  }
  return held.length;
}

/** Removes the principal's connections to the app's provider, and so to that provider's other apps too. */
export async function disconnectApp(
  access: ArcadeAccess,
  wanted: { role: string; toolkit: string },
): Promise<number> {
  const connections = access.connections();
  const { name, principal } = findRole(connections.policy, wanted.role);
  const app = findApp(connections.policy, wanted.toolkit);
  // Asked of the app, not of the role's grants: the sign-in outlasts a grant that was removed.
  const providers = await connections.providersOf(app);
  for (const provider of providers) access.consents.cancel(principal, provider);
  const held = (await connections.all(principal)).filter((connection) =>
    providers.some((provider) => isFor(connection, provider)),
  );
  return remove(access, held, { principal, role: name, what: app.title });
}

/** For a sign-in that no role or app leads to any more. */
export async function disconnectProvider(
  access: ArcadeAccess,
  { principal, provider }: { principal: string; provider: string },
): Promise<number> {
  const held = (await access.connections().all(principal)).filter((connection) =>
    isFor(connection, provider),
  );
  return remove(access, held, { principal, what: provider });
}
