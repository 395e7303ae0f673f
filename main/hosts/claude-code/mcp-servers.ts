// The MCP servers in Claude Code's settings.
import { join } from 'node:path';
import type { Json } from '../../../engine/json.ts';
import type { HookRun } from '../../gate/hooks/hook-run.ts';
import { foldersUp } from '../common/folders-up.ts';
import { homeOf } from '../../system/program.ts';
import { peekAtSettings } from '../common/json-settings.ts';
import { serversAlike } from '../common/mcp-call.ts';
import { objectOf, textOf } from '../common/payload.ts';

/** The payload says which kind of settings the server is from. One from a flag or a plugin is in no file that we know. */
export function serversNamed(name: string, { payload, variables }: HookRun): Json[] {
  const own = peekAtSettings(join(variables.CLAUDE_CONFIG_DIR || homeOf(variables), '.claude.json'));
  const folders = foldersUp(variables.CLAUDE_PROJECT_DIR || textOf(payload.cwd));
  const sources = {
    user: [own],
    local: folders.map((folder) => objectOf(objectOf(own.projects)[folder])),
    project: folders.map((folder) => peekAtSettings(join(folder, '.mcp.json'))),
  };
  const { source } = objectOf(payload.mcp_server);
  return Object.entries(sources)
    .flatMap(([kind, settings]) => (kind === (source ?? kind) ? settings : []))
    .flatMap(({ mcpServers }) => serversAlike(name, mcpServers));
}
