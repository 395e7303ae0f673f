// Where Claude Code keeps its settings.
import { join } from 'node:path';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';

export const claudeFolder = (env: Environment): string =>
  env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');

/** An administrator's settings are here, and override the user's. */
export const MANAGED_FOLDERS = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
  linux: '/etc/claude-code',
};
