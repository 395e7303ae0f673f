// How a call through `countersign mcp` is named.

/** What MCP clients put in front of the names that `countersign mcp` offers. */
export const RELAY_PREFIX = 'mcp__countersign__';

/** A hook's name for a call that will reach the gate again through `countersign mcp`, and is decided then. */
export const RELAYED_CALL = 'countersign_relay';

/** The tool behind the name that a host gives to one of `countersign mcp`'s. */
export function relayedName(tool: string): string | undefined {
  return /^mcp__countersign(?:[_-][a-z\d]+)?__(\w+)$/i.exec(tool)?.[1];
}
