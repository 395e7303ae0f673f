// MCP in both directions: the founder's servers, which the app calls, and the relay, through which agents call the app.
import type { Feature } from '../../gate/feature.ts';
import type { LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import { serverCommands, type ServerCommandParts } from './commands.ts';
import { createRelay, type ArcadeTools, type RelayParts } from './relay.ts';
import { McpServers, type ServerParts } from './servers.ts';

export function mcpFeature(
  parts: ServerParts & ServerCommandParts & RelayParts,
  toolkits: LocalToolkits,
  arcade: ArcadeTools,
) {
  const servers = new McpServers(parts, () => {
    parts.events.changed('mcp');
    toolkits.changed();
  });
  toolkits.add(servers);
  const relay = createRelay(parts, toolkits, arcade);
  return {
    commands: { ...serverCommands(parts, servers, toolkits), ...relay.commands },
    toolSources: [servers, relay.source],
    stop: () => servers.stop(),
  } satisfies Feature;
}
