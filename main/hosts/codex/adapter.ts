// Codex's tools, under the names that its hooks give them.
import { tableOf } from '../../../engine/table.ts';
import type { HostAdapter } from '../../gate/host-adapter.ts';
import type { Environment } from '../../system/paths.ts';
import { fileTool, patchTool, translateBy, withinSession, type HostTool } from '../common/tool-table.ts';
import { GUARD } from './adapter-guard.ts';
import { codexFolder } from './folders.ts';

const TOOLS = tableOf<HostTool>({
  // Each command has a shell of its own, and the payload's `cwd` is the command's `workdir`.
  Bash: {
    action: ({ command }) => ({ kind: 'shell', command: String(command) }),
    tool: 'terminal',
    needs: 'command',
  },
  apply_patch: patchTool('command'),
  view_image: fileTool('read', 'read_file', 'path'),
  spawn_agent: { tool: 'delegate_task', rename: { message: 'goal' } },
  'update_plan create_goal get_goal update_goal': { tool: 'todo' },
  'tool_search list_mcp_resources list_mcp_resource_templates list_agent_models': { tool: 'tool_search' },
  request_user_input: { tool: 'clarify' },
});

/** Codex may put its namespace in front of these. */
const FOR_SUBAGENTS =
  /^(?:multi_agent_v\d|collaboration)?(?:(?:close|resume|wait|interrupt)_agent|list_agents|send_(?:input|message)|followup_task)$/;

export function codexAdapter(env: Environment): HostAdapter {
  return {
    name: 'codex',
    title: 'Codex',
    translate: (name, input) =>
      FOR_SUBAGENTS.test(name) ? withinSession(name, input) : translateBy(TOOLS, name, input),
    // A policy that version 0.1.0 stored must still load, so a rule with one of these names is not refused.
    toolNames: new Map(),
    guard: { ...GUARD, folders: [codexFolder(env)] },
  };
}
