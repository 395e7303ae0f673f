import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import type { Json } from '../../../engine/json.ts';
import { command } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { claudeCodeFeature } from '../../hosts/claude-code/feature.ts';
import { CommandTools } from './command-tools.ts';
import { definitionCommands } from './definition-commands.ts';
import { watchDefinitions } from './definition-watch.ts';
import { announceLocalToolkits, localToolkitCommands } from './local-toolkits.ts';
import { mcpCommands } from '../mcp/commands.ts';
import { McpServers } from '../mcp/servers.ts';
import { Relay } from '../mcp/relay.ts';

/** Whoever has no badge asks as Hermes's main profile. */
const profileOf = (caller: Caller): string => (caller.kind === 'badge' ? caller.profile : 'default');

async function lookThroughGate(
  { gate }: Core,
  caller: Caller,
  tool: string,
): Promise<{ result?: Json; error?: string }> {
  const [profile, id] = [profileOf(caller), randomUUID()];
  const session_id = caller.kind === 'badge' ? caller.sessionId : undefined;
  const { state, reason } = gate.submit(
    { profile, remote: false },
    { call_id: id, tool, input: {}, session_id },
  );
  if (state === 'denied') return { error: reason };
  if (state === 'waiting') {
    gate.withdraw(profile, id);
    return { error: `${tool} needs a card under this policy, so ask the agent to call it.` };
  }
  const { result, error } = await gate.execute(profile, id);
  return { result, error };
}

export function toolsFeature(core: Core) {
  const commandTools = new CommandTools(core);
  const servers = new McpServers(core);
  const relay = new Relay(core, commandTools, servers);
  const claudeCode = claudeCodeFeature(core);
  let stopWatching: (() => void) | undefined;
  announceLocalToolkits(core, commandTools, servers);

  const commands = {
    ...definitionCommands(core, commandTools, (name) => servers.has(name)),
    ...mcpCommands(core, servers, (name) => commandTools.get(name) !== undefined),
    ...localToolkitCommands(core, commandTools, servers),
    ...claudeCode.commands,
    'mcp.tools': command({
      access: 'read',
      input: z.strictObject({}),
      run: (_, caller) => relay.offerTo(profileOf(caller)),
    }),
    'mcp.revision': command({
      access: 'read',
      input: z.strictObject({ after: z.string().optional() }),
      run: ({ after }) => relay.revisionAfter(after),
    }),
    'jw3.status': command({
      access: 'read',
      input: z.strictObject({}),
      async run(_, caller) {
        if (!commandTools.get('jw3')) throw new Refusal('not_found', 'The JW3 tools have not been added.');
        const look = (tool: string): ReturnType<typeof lookThroughGate> =>
          lookThroughGate(core, caller, tool);
        const [positions, risk] = await Promise.all([look('jw3_positions'), look('jw3_risk')]);
        return { positions, risk };
      },
    }),
  };
  const feature = {
    commands,
    toolSources: [commandTools, servers, relay, ...claudeCode.toolSources],
    gaps: claudeCode.gaps,
    start() {
      stopWatching = watchDefinitions(core, commandTools);
    },
    stop() {
      stopWatching?.();
      claudeCode.stop();
      return servers.stop();
    },
  } satisfies Feature;
  return { ...feature, governedPrograms: (): string[] => commandTools.programs() };
}
