// What a confined command may contact on macOS: a proxy of its own, and the ports of this machine that it is allowed.
import { LOCALHOST } from '../../../../engine/confinement/addresses.ts';
import {
  allowancesOf,
  connectionsTo,
  loopbackPortsNamed,
  mayUseNetwork,
} from '../../../../engine/confinement/hosts.ts';
import { registriesOf } from '../../../../engine/confinement/registries.ts';
import { HttpProxy } from '../network/proxy.ts';
import { systemResolver } from '../network/route.ts';
import { SessionRules } from '../network/session-rules.ts';
import { proxyVariables } from '../network/variables.ts';
import type { ConfinedCommand, Part } from '../part.ts';
import { registryTable } from '../tables.ts';
import { allow, allowPorts } from './profile.ts';

/** Programs that are written in Go or Swift ask this service whether to trust a certificate. */
const CERTIFICATES = allow('mach-lookup', ['(global-name "com.apple.trustd.agent")']);

/** `signInHosts` are those of a program that has been given its sign-in. */
export async function networkPart(
  command: ConfinedCommand,
  signInHosts: string[],
  ownPorts: () => number[],
): Promise<Part> {
  if (!mayUseNetwork(command)) return {};
  const { hostVariables, refuse } = command;
  const { targets, variables } = registriesOf(registryTable(), command, hostVariables);
  const allowances = [
    ...allowancesOf(command, targets),
    ...signInHosts.map((host) => connectionsTo({ host })),
  ];
  const rules = new SessionRules({ ownPorts, resolve: systemResolver });
  rules.users.set({ allowances, hostVariables, refuse }, new Set());
  const { port, close } = await new HttpProxy(rules).listen();
  // A client such as psql knows no proxy. A port whose requests are held to a rule is reached through the proxy alone.
  const direct = (loopbackPortsNamed(allowances) ?? []).filter(
    (each) => !ownPorts().includes(each) && rules.allowsAnything({ name: LOCALHOST, port: each }),
  );
  return {
    statements: [...CERTIFICATES, ...allowPorts([port, ...direct])],
    variables: { ...variables, ...proxyVariables(port, []) },
    close,
  };
}
