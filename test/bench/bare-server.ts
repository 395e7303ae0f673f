// The baseline: a server that reads a request and answers `{}`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronProgram, root } from '../../scripts/runtime.js';
import { type DesktopSession, stopProcess } from '../support/desktop-session.ts';

/**
 * Targets are set against `node`. The others show what no decision can be faster than: `electron` is the same server
 * in a blank app's main process, and `committing` also adds one row with no index, unsynced, for each request.
 */
export const BASELINES = ['node', 'electron', 'committing'] as const;

const COMMIT = `const Database = require(${JSON.stringify(join(root, 'node_modules/better-sqlite3'))});
const database = new Database(__filename + '.db');
database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE rows (body)');
const insert = database.prepare('INSERT INTO rows VALUES (?)');
const work = () => insert.run('x'.repeat(600));`;

const SERVE = `const server = require('node:http').createServer({ keepAliveTimeout: 0 }, (request, response) =>
  request.resume().on('end', () => {
    work();
    response.writeHead(200, ['Content-Type', 'application/json', 'Content-Length', 2]).end('{}');
  }));
server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

export async function startBareServer({ folder, env }: DesktopSession, kind: (typeof BASELINES)[number]) {
  const script = join(folder, `${kind}.cjs`);
  writeFileSync(script, `${kind === 'committing' ? COMMIT : 'const work = () => {};'}\n${SERVE}`);
  const isNode = kind === 'node';
  const child = spawn(electronProgram(), isNode ? [script] : ['--no-sandbox', '--disable-gpu', script], {
    env: isNode ? { ELECTRON_RUN_AS_NODE: '1' } : env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [port] = await once(child.stdout, 'data');
  return { url: `http://127.0.0.1:${Number(port)}`, close: () => stopProcess(child, 'SIGKILL') };
}
