import type { ReactNode } from 'react';
import { Loaded, Page, useCommand } from '../ui/index.ts';
import { CommandTools } from './CommandTools.tsx';
import { ConnectClient } from './ConnectClient.tsx';
import { HeldTools } from './HeldTools.tsx';
import { McpServers } from './McpServers.tsx';
import './tools.css';

export function ToolsScreen(): ReactNode {
  const mcp = useCommand('mcp.list', {});
  return (
    <Page title="Tools" description="Programs and MCP servers that Countersign runs for your agents.">
      {mcp.data && <HeldTools servers={mcp.data.servers} />}
      <CommandTools />
      <Loaded query={mcp}>
        {({ servers, launch }) => (
          <>
            <McpServers servers={servers} />
            <ConnectClient launch={launch} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
