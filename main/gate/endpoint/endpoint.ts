import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';
import { dataFolder, filesIn, type Environment } from '../../system/paths.ts';
import { sendError } from './http.ts';
import { LargeBodies } from './large-bodies.ts';
import { GateProof } from './proof.ts';
import { route, type RunSlashCommand, type EndpointOwner } from './routes.ts';

export type Endpoint = Awaited<ReturnType<typeof openEndpoint>>;

const DEFAULT_PORT = 8766;
// Agents think for minutes between calls, and a kept connection saves a handshake on each.
const KEEP_ALIVE = 15 * MINUTE;

function portOf({ COUNTERSIGN_PORT: port }: Environment): number {
  if (!port) return DEFAULT_PORT;
  if (/^\d{1,5}$/.test(port) && Number(port) < 2 ** 16) return Number(port);
  throw new Refusal('usage', `COUNTERSIGN_PORT must be a number from 0 to 65535, but is "${port}".`);
}

export async function openEndpoint(
  service: EndpointOwner,
  { env, runSlashCommand }: { env: Environment; runSlashCommand: RunSlashCommand },
) {
  const files = filesIn(dataFolder(env));
  const port = portOf(env);
  const cliToken = `csb_${randomBytes(32).toString('base64url')}`;
  const proof = new GateProof();
  const shared = { cliTokenHash: sha256(cliToken), proof, runSlashCommand, largeBodies: new LargeBodies() };
  let isClosing = false;

  // Node's own answer to a missing Host header would not be JSON.
  const options = { keepAliveTimeout: KEEP_ALIVE, requireHostHeader: false };
  const server = createServer(options, (request, response) => {
    if (isClosing) response.destroy();
    else route(service, shared, request, response).catch((error: unknown) => sendError(response, error));
  });
  rmSync(files.endpoint, { force: true });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = isTaken
      ? 'another program is using it. Stop that program, or set COUNTERSIGN_PORT'
      : messageOf(error);
    throw new Refusal('port_taken', `Countersign cannot listen on port ${port}: ${cause}.`);
  }
  const { port: takenPort } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${takenPort}`;

  return {
    url,
    /** Tells the command line and the hooks where the gate listens. */
    announce(): void {
      replaceFile(files.cliToken, cliToken, PRIVATE);
      replaceFile(files.proof, proof.fileFor(takenPort), PRIVATE);
      replaceFile(files.endpoint, `${JSON.stringify({ url })}\n`);
    },
    /** Takes no new request, and hangs up once `finishing` is over. */
    async close(finishing: Promise<void>): Promise<void> {
      isClosing = true;
      for (const file of [files.endpoint, files.proof, files.cliToken]) rmSync(file, { force: true });
      server.close();
      await finishing;
      // Lets the answers to woken polls go out.
      await nextTurn();
      server.closeAllConnections();
    },
  };
}
