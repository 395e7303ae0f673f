import { hostToolName } from '../call.ts';

const HARMLESS_HOST_TOOLS = new Set([
  'read_file',
  'search_files',
  'web_search',
  'session_search',
  'skills_list',
  'skill_view',
  'todo',
  'clarify',
  'tool_search',
  'tool_describe',
  'kanban_show',
  'kanban_list',
  'kanban_heartbeat',
  'kanban_block',
]);

/** Host tools that change nothing that others see, and so pass while halted. */
export function isHarmlessHostTool(tool: string): boolean {
  return HARMLESS_HOST_TOOLS.has(hostToolName(tool));
}
