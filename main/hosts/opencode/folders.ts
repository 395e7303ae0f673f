import { join } from 'node:path';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';

export const openCodeFolder = (env: Environment): string =>
  join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode');

/** It reads all of these in its folder, and a later one overrides an earlier. */
export const SETTINGS_FILES = ['config.json', 'opencode.json', 'opencode.jsonc'];
