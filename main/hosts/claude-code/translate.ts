import { claudeCodeAdapter } from './adapter.ts';

export { CALL_ID_PREFIX, RELAYED_CALL as ON_ITS_WAY } from '../../protocol/claude-hook.ts';
export const CLAUDE_TOOLKIT = 'claude-code';
export const { translate: translateClaudeTool } = claudeCodeAdapter({});
