// The baseline: a Node server that reads a request and answers `{}`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronProgram } from '../../scripts/runtime.js';
import { type DesktopSession, stopProcess } from '../support/desktop-session.ts';

const SCRIPT = `const server = require('node:http').createServer({ keepAliveTimeout: 0 }, (request, response) =>
  request.resume().on('end', () =>
    response.writeHead(200, ['Content-Type', 'application/json', 'Content-Length', 2]).end('{}')));
server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

/** In `electron` it runs in a blank app's main process, whose event loop is Chromium's. */
export async function startBareServer(
  { folder, env }: DesktopSession,
  runtime: 'node' | 'electron' = 'node',
) {
  const script = join(folder, 'bare.cjs');
  writeFileSync(script, SCRIPT);
  const isNode = runtime === 'node';
  const child = spawn(electronProgram(), isNode ? [script] : ['--no-sandbox', '--disable-gpu', script], {
    env: isNode ? { ELECTRON_RUN_AS_NODE: '1' } : env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [port] = await once(child.stdout, 'data');
  return { url: `http://127.0.0.1:${Number(port)}`, close: () => stopProcess(child, 'SIGKILL') };
}
