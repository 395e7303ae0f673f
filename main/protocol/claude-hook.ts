// What the hook for Claude Code and the gate agree on.

/** Starts the id of every call that the hook sends. */
export const CALL_ID_PREFIX = 'cc-';

/** The hook's name for a call that will reach the gate again through `countersign mcp`, and is decided then. */
export const RELAYED_CALL = 'countersign_relay';
