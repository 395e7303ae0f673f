// A tool of an MCP server. It is held, and cannot be called, while its definition differs from the accepted one.
import { stricterVerb, type Verb } from '../../../engine/call.ts';
import type { Classification } from '../../../engine/catalog/classify.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { classifyMcpTool } from '../../../engine/tools/mcp.ts';
import type { McpToolDefinition } from '../../protocol/mcp.ts';
import { safeName } from './safe-name.ts';

export interface ServerTool {
  /** What agents, rules and receipts call it: `server__tool`. Kept once given. */
  name: string;
  /** As the server last described it. */
  latest: McpToolDefinition;
  /** Absent for a tool that appeared after the server was added. */
  accepted?: McpToolDefinition;
  /** The founder's choice, for the accepted definition only. */
  verb?: Verb;
  /** No longer listed. Remembered, so that it cannot return changed and unnoticed. */
  gone?: boolean;
}

export const isSame = (first: unknown, second: unknown): boolean =>
  canonicalJson(first) === canonicalJson(second);

export const isHeld = ({ latest, accepted }: ServerTool): boolean => !isSame(latest, accepted);

/** The tool's own verb, which the policy may override. For a held tool, the one that accepting it would give. */
export function verbOf(server: string, tool: ServerTool): Classification & { isChosen: boolean } {
  const classified = classifyMcpTool(server, tool.latest.name, tool.latest.annotations);
  const { verb } = tool;
  // When the definition changes, the verb that the founder chose stays only if it is the stricter.
  return verb && (!isHeld(tool) || stricterVerb(verb, classified.verb) !== classified.verb)
    ? { verb, reason: 'You chose this verb.', isChosen: true }
    : { ...classified, isChosen: false };
}

/** The server's tools once it has listed `listed`. One that was never accepted is forgotten when it goes. */
export function withListing(server: string, known: ServerTool[], listed: McpToolDefinition[]): ServerTool[] {
  const byName = new Map(listed.map((definition) => [definition.name, definition]));
  const tools = known.map(({ gone, ...tool }): ServerTool => {
    const latest = byName.get(tool.latest.name);
    byName.delete(tool.latest.name);
    return latest ? { ...tool, latest } : { ...tool, gone: true };
  });
  const taken = new Set(tools.map(({ name }) => name));
  for (const latest of byName.values()) {
    const name = safeName(`${server}__${latest.name}`, (candidate) => taken.has(candidate));
    taken.add(name);
    tools.push({ name, latest });
  }
  return tools.filter(({ gone, accepted }) => accepted ?? !gone);
}
