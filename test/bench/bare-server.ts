// The baseline: a blank Electron app that reads a request, adds one row with no index, unsynced, and answers `{}`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronProgram, root } from '../../scripts/runtime.js';
import { type DesktopSession, stopProcess } from '../support/desktop-session.ts';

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

export async function startBareServer({ folder, env }: DesktopSession) {
  const script = join(folder, 'committing.cjs');
  writeFileSync(script, `${COMMIT}\n${SERVE}`);
  const args = ['--no-sandbox', '--disable-gpu', script];
  const child = spawn(electronProgram(), args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const [port] = await once(child.stdout, 'data');
  return { url: `http://127.0.0.1:${Number(port)}`, close: () => stopProcess(child, 'SIGKILL') };
}
