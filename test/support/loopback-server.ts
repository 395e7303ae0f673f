// A web server of a test's own, which notes what it is asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** It closes when the test ends. */
export async function listening(server, address = '127.0.0.1') {
  await once(server.listen(0, address), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections?.();
  });
  return server.address().port;
}

export async function loopbackServer(answer = (request, response) => response.end('served\n'), address) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    answer(request, response);
  });
  return { server, asked, port: await listening(server, address) };
}
