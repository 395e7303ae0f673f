import { join } from 'node:path';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';

export const codexFolder = (env: Environment): string => env.CODEX_HOME || join(homeOf(env), '.codex');

/** An administrator's settings are here. */
export const MANAGED_FOLDER = '/etc/codex';
