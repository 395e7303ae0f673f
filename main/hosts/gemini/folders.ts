import { join } from 'node:path';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';

export const geminiFolder = (env: Environment): string => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');

/** An administrator's settings are in one of these, and override the user's. */
export const MANAGED_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'];

export const EXTENSION = 'extensions/countersign';
