// What gh needs beyond its row of policies/sign-ins.yaml.
import { parse } from 'yaml';
import { isObject } from '../../../../../engine/json.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { ConfinedCommand } from '../../part.ts';
import { answerOf, ownVariables } from '../../outside.ts';

interface Found {
  variables: Record<string, string>;
  hosts: string[];
}

/** Logs and artifacts come from here. Anyone can rent a name under it. */
const DOWNLOADS = '*.blob.core.windows.net';
const IS_GITHUBS_OWN = /^github\.(?:com|localhost)$|\.ghe\.com$/;
const variableFor = (host: string): string =>
  IS_GITHUBS_OWN.test(host) ? 'GH_TOKEN' : 'GH_ENTERPRISE_TOKEN';

/** `settings` is the text of its files. A host that is listed there with no token keeps it in the keyring, which no sandbox can reach. */
export async function completeGh(
  command: ConfinedCommand,
  gh: string,
  found: Found,
  settings: string,
): Promise<Found> {
  const variables = { ...found.variables };
  const hosts = [...found.hosts, ...(variables.GH_HOST ? [variables.GH_HOST] : [])];
  const parsed: unknown = orUndefined(() => parse(settings, { uniqueKeys: false }) as unknown);
  for (const [host, entry] of Object.entries(isObject(parsed) ? parsed : {})) {
    const name = variableFor(host);
    const isSet = variables[name] ?? variables[name.replace('GH_', 'GITHUB_')];
    if (isSet || !isObject(entry) || !('user' in entry) || entry.oauth_token) continue;
    const token = await answerOf([gh, 'auth', 'token', '--hostname', host], ownVariables(command));
    if (token) variables[name] = token.trim();
  }
  // gh sends an enterprise token to whichever host it is pointed at, and any other only to that token's own.
  const goesAnywhere = variables.GH_ENTERPRISE_TOKEN ?? variables.GITHUB_ENTERPRISE_TOKEN;
  const ofJob = [...(command.mandate?.mandate.rules ?? [])].flatMap(({ family, text }) =>
    family === 'program_hosts' ? text : [],
  );
  return {
    variables,
    hosts: [...hosts.flatMap((host) => [host, `*.${host}`]), ...(goesAnywhere ? [] : [DOWNLOADS, ...ofJob])],
  };
}
