// What a confined command may contact, as a part of its sandbox.
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allowancesOf, connectionsTo, mayUseNetwork } from '../../../../../engine/confinement/hosts.ts';
import { registriesOf } from '../../../../../engine/confinement/registries.ts';
import { readProgramHost } from '../../../../../engine/mandate/program-rules.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { Part, PartMaker } from '../../part.ts';
import type { LinuxSession } from '../session.ts';
import { registryTable } from '../../tables.ts';
import { systemResolver } from '../../network/route.ts';
import { NAME_SERVER, PROXY_PORT, SessionNetwork } from './session-network.ts';
import type { NetworkUser } from '../../network/session-rules.ts';
import { proxyVariables } from '../../network/variables.ts';

/** Loopback goes around the proxy, so that a server which the session has started is reached as usual. */
const VARIABLES = proxyVariables(PROXY_PORT, ['localhost', '127.0.0.1', '::1', '0.0.0.0']);
/** `use-vc` asks over TCP, which is all that a forward carries. */
const RESOLVER_SETTINGS = `nameserver ${NAME_SERVER}\noptions use-vc\n`;

/** `ownPorts` gives those on which the gate listens, which no rule opens. */
export function confinedNetwork(ownPorts: () => number[], resolve = systemResolver) {
  const surroundings = { ownPorts, resolve };
  const networks = new WeakMap<LinuxSession, SessionNetwork>();

  async function connect(session: LinuxSession, user: NetworkUser): Promise<Part> {
    const settings = join(session.folder, 'resolv.conf');
    if (!networks.has(session)) writeFileSync(settings, RESOLVER_SETTINGS);
    const network = networks.get(session) ?? new SessionNetwork(session, surroundings);
    networks.set(session, network);
    await network.join(user);
    const path = orUndefined(() => realpathSync.native('/etc/resolv.conf'));
    return {
      mounts: path ? [{ kind: 'readable', path, from: settings }] : [],
      variables: VARIABLES,
      finish: () => network.reportClosedPorts().finally(() => (user.isFinished = true)),
      close: () => network.leave(user),
    };
  }

  const part: PartMaker<LinuxSession> = async (command) => {
    if (!mayUseNetwork(command)) return { variables: VARIABLES };
    const { session, hostVariables, refuse } = command;
    const { targets, variables } = registriesOf(registryTable(), command, hostVariables);
    const connected = await connect(session, {
      allowances: allowancesOf(command, targets),
      hostVariables,
      refuse,
    });
    return { ...connected, variables: { ...variables, ...connected.variables } };
  };

  return {
    part,
    /** For a program that the gate runs in a session of its own. `hosts` are written as in `program_hosts`. */
    partFor(
      session: LinuxSession,
      hosts: string[],
      hostVariables: NetworkUser['hostVariables'],
      refuse: NetworkUser['refuse'],
    ): Promise<Part> {
      const allowances = hosts
        .flatMap((host) => readProgramHost(host) ?? [])
        .map((host) => connectionsTo(host));
      return connect(session, { allowances, hostVariables, refuse });
    },
  };
}

export type ConfinedNetwork = ReturnType<typeof confinedNetwork>;
