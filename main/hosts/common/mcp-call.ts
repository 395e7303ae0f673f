// A host's call to an MCP server. One to `countersign mcp` is decided when it arrives there, so the hook lets it pass.
import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { z } from 'zod';
import type { Json } from '../../../engine/json.ts';
import type { HookedCall } from '../../gate/hooks/hook-run.ts';
import { RELAYED_CALL, relayedName } from '../../protocol/relay.ts';
import { launchOf } from '../../system/launch.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { bundledPath, type Environment } from '../../system/paths.ts';
import { findProgram } from '../../system/program.ts';

const serverShape = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.unknown()).default({}),
});
/** Any other variable, such as NODE_OPTIONS, could make the right program run someone else's code. */
const OWN_VARIABLE = /^(?:COUNTERSIGN_(?:BADGE|HOME|JOB)|ELECTRON_RUN_AS_NODE)$/;

const realOf = (path: string): string => (isAbsolute(path) && orUndefined(() => realpathSync(path))) || path;

/** Whether a server's settings start this very installation's `countersign mcp`, for this data folder. */
function isOwnServer(server: Json | undefined, home: string, { PATH, HOME }: Environment): boolean {
  const { data } = serverShape.safeParse(server);
  if (!data || !Object.keys(data.env).every((name) => OWN_VARIABLE.test(name))) return false;
  const words = [findProgram(data.command, { PATH, HOME }) ?? '', ...data.args];
  const start = words.indexOf('mcp');
  const otherFolders = words.flatMap((word, index) => {
    return /^--data-folder=(.*)/s.exec(word)?.[1] ?? (words[index - 1] === '--data-folder' ? word : []);
  });
  const folders = [data.env.COUNTERSIGN_HOME ?? home, ...otherFolders];
  if (start < 0 || folders.some((folder) => resolve(String(folder)) !== home)) return false;
  const { command, args } = launchOf(home);
  const asText = (program: string[]): string => JSON.stringify(program.map(realOf));
  return [[command, ...args], [bundledPath('bin/countersign.js')]]
    .map(asText)
    .includes(asText(words.slice(0, start)));
}

/**
 * For a call whose tool is spelt `mcp__SERVER__TOOL`. `serversNamed` gives every definition in the host's settings
 * that the server's name may stand for. A server's name alone proves nothing, so any other is judged like a stranger's.
 */
export function withServerChecked(
  call: HookedCall,
  home: string,
  variables: Environment,
  serversNamed: (name: string) => (Json | undefined)[],
): HookedCall {
  const relayed = relayedName(call.tool);
  const asStrangers = { ...call, tool: call.tool.replace(/^(?:mcp__)?/i, 'mcp__unverified_') };
  if (relayed === undefined) return call.tool === RELAYED_CALL ? asStrangers : call;
  const servers = serversNamed(call.tool.slice('mcp__'.length, -`__${relayed}`.length));
  const isOwn = servers.length > 0 && servers.every((server) => isOwnServer(server, home, variables));
  return isOwn ? { ...call, tool: RELAYED_CALL, input: { tool: relayed } } : asStrangers;
}

/** Hosts change a server's name to fit it into a tool's, each in its own way. */
export function serversAlike(name: string, servers: Json | undefined): Json[] {
  const folded = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '_');
  return Object.entries(servers ?? {}).flatMap(([key, server]) =>
    folded(key) === folded(name) ? [server] : [],
  );
}
