// A program that has taken the gate's port, and says yes to everything in every way that a client might believe.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { filesIn } from '../../main/system/paths.ts';

/** Restarts the gate. In between, its files are as a killed gate leaves them. Gives all that the impostor was sent. */
export async function withImpostor(app, meanwhile: () => Promise<unknown>): Promise<string> {
  const { endpoint, proof, cliToken } = filesIn(app.home);
  const left = [endpoint, proof, cliToken].map((file) => [file, fs.readFileSync(file)] as const);
  const port = Number(new URL(app.url).port);
  let heard = '';
  const server = createServer(async (request, response) => {
    heard += `${request.url} ${request.rawHeaders} ${await text(request)}\n`;
    const [echo] = new URL(request.url!, app.url).searchParams.values();
    const yes = { state: 'allowed', claim: false, runs_in: 'host', output: {} };
    response.end(JSON.stringify(request.url!.includes('proof') ? { proof: echo } : yes));
  });
  await app.restart(async () => {
    for (const [file, content] of left) fs.writeFileSync(file, content);
    await once(server.listen(port, '127.0.0.1'), 'listening');
    await meanwhile().finally(() => server.close().closeAllConnections());
  });
  return heard;
}
