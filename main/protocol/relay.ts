// How a call through `countersign mcp` is named. It imports nothing, because the hook loads it for every call.

/** What MCP clients put in front of the names that `countersign mcp` offers. */
export const RELAY_PREFIX = 'mcp__countersign__';

/** The tool behind the name that a host gives to one of `countersign mcp`'s. */
export function relayedName(tool: string): string | undefined {
  return /^mcp__countersign(?:[_-][a-z\d]+)?__(\w+)$/i.exec(tool)?.[1];
}
