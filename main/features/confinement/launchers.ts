// Listens on loopback for assets/confine/launch.sh, which bash can reach with no other program's help.
import { copyFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { variablesIn } from '../../../engine/confinement/variables.ts';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { visible } from '../../../engine/text/visible.ts';
import { logError } from '../../system/log.ts';
import { bundledPath } from '../../system/paths.ts';

/** The connection lasts as long as the command, so its end shows that the host has killed the command. */
export interface Launcher {
  ticketId: string;
  cwd: string;
  variables: Record<string, string>;
  say(line: string): void;
  /** Undefined once the launcher has gone. */
  nextLine(): Promise<string | undefined>;
}

/** The most that Linux lets a program's environment hold, by default. */
const LONGEST_GREETING = 2 ** 21;
const GREETING_SPAN = 10 * SECOND;

/** Fields that end in NUL, with an empty one last. */
async function readGreeting(socket: Socket): Promise<string[]> {
  let greeting = '';
  socket.setEncoding('utf8').setTimeout(GREETING_SPAN, () => socket.destroy());
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    greeting += chunk as string;
    if (greeting.endsWith('\0\0') || greeting.length > LONGEST_GREETING) break;
  }
  socket.setTimeout(0);
  return greeting.endsWith('\0\0') ? greeting.split('\0') : [];
}

export function listenForLaunchers(folder: string, serve: (launcher: Launcher) => Promise<void>): Server {
  for (const name of ['enter.sh', 'launch.sh', 'watch.sh'])
    copyFileSync(bundledPath('assets/confine', name), join(folder, name));

  async function answer(socket: Socket): Promise<void> {
    const say = (line: string): void => void socket.write(`${visible(line)}\n`);
    try {
      const [ticketId = '', cwd = '', ...fields] = await readGreeting(socket);
      const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
      const nextLine = (): Promise<string | undefined> =>
        lines.next().then(
          ({ value }) => value,
          () => undefined,
        );
      await serve({ ticketId, cwd, variables: variablesIn(fields), say, nextLine });
    } catch (error) {
      say(messageOf(error));
    }
    socket.destroySoon();
  }

  // A launcher that is killed resets its connection, which is no failure of the gate's.
  const server = createServer(
    { noDelay: true },
    (socket) => void answer(socket.on('error', () => undefined)),
  );
  server.on('error', logError).unref();
  return server.listen(0, '127.0.0.1', () =>
    writeFileSync(join(folder, 'port'), `${(server.address() as AddressInfo).port}\n`),
  );
}
