// A proxy for a command that is only watched. It refuses nothing, and tells what the command's programs contact.
import {
  addressName,
  isLocalOrAddress,
  LOCALHOST,
  reachOf,
  usualName,
} from '../../../../engine/confinement/addresses.ts';
import type { VariableChanges } from '../../../../engine/confinement/variables.ts';
import type { Variables } from '../../../../engine/effects/effects.ts';
import { listeningPorts } from './listeners.ts';
import { HttpProxy } from './proxy.ts';
import { routeTo, systemResolver } from './route.ts';
import { upstreamFor } from './upstream.ts';
import { proxyVariables } from './variables.ts';

/**
 * `onContact` hears of all that a confined command would need a rule for. That takes in a private address that a
 * public name led to, and leaves out a server that the command itself started.
 */
export async function startRecordingProxy(
  hostVariables: Variables,
  onContact: (host: string, port: number) => void,
  resolve = systemResolver,
): Promise<{ variables: VariableChanges; close(): void }> {
  const listenedBefore = await listeningPorts();
  const proxy = new HttpProxy({
    allowsAnything: () => true,
    async route({ target, request }) {
      const { name, port } = target;
      if (name !== LOCALHOST || listenedBefore.has(port)) onContact(name, port);
      const route = await routeTo(target, upstreamFor(hostVariables, target, request !== undefined), resolve);
      for (const address of isLocalOrAddress(name) ? [] : route.addresses)
        if (reachOf(address) !== 'public') onContact(usualName(addressName(address)), port);
      return route;
    },
  });
  const { port, close } = await proxy.listen();
  return { variables: proxyVariables(port, []), close };
}
