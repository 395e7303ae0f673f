// `node`, but always one that runs TypeScript files and better-sqlite3.
import { spawnSync } from 'node:child_process';
import { nodeRuntime } from './runtime.js';

const { program, env } = nodeRuntime([22, 18]);
process.exit(spawnSync(program, process.argv.slice(2), { stdio: 'inherit', env }).status ?? 1);
