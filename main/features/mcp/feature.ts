// MCP in both directions: the founder's servers, which the app calls, and the relay, through which agents call the app.
import type { Feature } from '../../gate/feature.ts';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import type { LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import { serverCommands, type ServerCommandParts } from './commands.ts';
import { ConnectionPool } from './connection-pool.ts';
import { createRelay, type ArcadeTools, type RelayParts } from './relay.ts';
import { ServerSecrets } from './server-secrets.ts';
import { McpServers } from './servers.ts';

export function mcpFeature(
  parts: ServerCommandParts & RelayParts & { keychain: Keychain },
  toolkits: LocalToolkits,
  arcade: ArcadeTools,
) {
  const { store, events, keychain, env, clock } = parts;
  const secrets = new ServerSecrets(keychain, env);
  // `refresh` keeps the reason for a failure in `problems`.
  const onToolsChanged = (server: string): void => void servers.refresh(server).catch(() => {});
  const servers = new McpServers({
    stored: store.collection('mcp-servers'),
    connections: new ConnectionPool({ env, clock, secrets, onToolsChanged }),
    secrets,
    events,
    onChange() {
      events.changed('mcp');
      toolkits.changed();
    },
  });
  toolkits.add(servers);
  const relay = createRelay(parts, toolkits, arcade);
  return {
    commands: { ...serverCommands(parts, servers, toolkits), ...relay.commands },
    toolSources: [servers, relay.source],
    stop: () => servers.stop(),
  } satisfies Feature;
}
