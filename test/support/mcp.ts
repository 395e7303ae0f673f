import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { launchOf } from '../../main/system/launch.ts';
import { root } from '../../scripts/runtime.js';

/** The command that starts the tests' own Node, which may be Electron's. */
export const NODE = process.versions.electron
  ? ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', process.execPath]
  : [process.execPath];

/** The command that starts the real filesystem server on `folder`. */
export const filesystemServer = (folder: string) => [
  ...NODE,
  join(root, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'),
  folder,
];

/** What a client's settings hold for `countersign mcp`. */
export function clientSettings(home: string, badge: string) {
  const launch = launchOf(home, 'mcp');
  return { ...launch, env: { ...launch.env, COUNTERSIGN_BADGE: badge } };
}

export async function connectClient(home: string, badge: string) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport(clientSettings(home, badge)));
  return client;
}

/** A client of the real `countersign mcp` that reads its answers as text, and so alters no number. */
export async function callAsText(home: string, badge: string, name: string) {
  const { command, args, env } = clientSettings(home, badge);
  const child = spawn(command, args, { env });
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  };
  const requests = [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name, arguments: {} } },
  ];
  for (const request of requests) child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`);
  try {
    for await (const line of createInterface({ input: child.stdout }))
      if (JSON.parse(line).id === 2) return line;
  } finally {
    child.stdin.end();
  }
}

export const wikiTool = (name: string, description = 'Works on a page.'): Tool => ({
  name,
  description,
  inputSchema: { type: 'object' },
});

/** A streamable-HTTP server that wants `token`, echoes it, and whose `tools` a test can change. */
export async function startWikiServer(token: string) {
  const wiki = {
    tools: [wikiTool('get-page'), wikiTool('delete-page')],
    calls: [] as string[],
    hangsUp: false,
  };
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`)
      return void response.writeHead(401).end('Unauthorized');
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const server = new Server({ name: 'wiki', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: wiki.tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      wiki.calls.push(params.name);
      if (wiki.hangsUp) response.destroy();
      return { content: [{ type: 'text', text: `${params.name} with ${token}` }] };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(wiki, {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    close: () => void http.close().closeAllConnections(),
  });
}
