// How the gate reaches a target for a command.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { LOCALHOST, type Target } from '../../../../engine/confinement/addresses.ts';
import { tunnelThrough } from './upstream.ts';

/** Gives the addresses of a name. */
export type Resolver = (name: string) => Promise<string[]>;

export interface Route {
  /** The connection goes to one of these. The name is not looked up again, since it could then lead elsewhere. */
  addresses: string[];
  /** Where this is set, it finds the target by itself. */
  upstream?: URL;
}

export const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

export async function routeTo(
  { name }: Target,
  upstream: URL | undefined,
  resolve: Resolver,
): Promise<Route> {
  const bare = name.replace(/[[\]]/g, '');
  if (name === LOCALHOST) return { addresses: ['127.0.0.1', '::1'] };
  if (isIP(bare)) return { addresses: [bare], upstream };
  // Behind a proxy, this machine often cannot look up names at all.
  return { addresses: await (upstream ? resolve(name).catch(() => []) : resolve(name)), upstream };
}

export function connectDirectly({ addresses }: Route, port: number, signal: AbortSignal): Socket {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return connect({
    host: 'looked-up.invalid',
    lookup: (_name, _options, give) => process.nextTick(give, null, found),
    autoSelectFamily: true,
    allowHalfOpen: true,
    noDelay: true,
    port,
    signal,
  });
}

export async function connectBy(route: Route, target: Target, signal: AbortSignal): Promise<Socket> {
  if (route.upstream) return tunnelThrough(route.upstream, target, signal);
  const socket = connectDirectly(route, target.port, signal);
  await once(socket, 'connect');
  return socket;
}
