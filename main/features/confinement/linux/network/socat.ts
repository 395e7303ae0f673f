// Runs socat in a session's network. It stays outside the session's list of processes, so no command can see or end it.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { LinuxSession } from '../session.ts';

export interface Socat {
  output: Readable;
  /** Ends it, with every connection that it carries. The session's end does the same. */
  stop(): void;
  stopped: Promise<void>;
}

/** These hold only within the session's namespaces. They let it enter the network, use ports below 1024 and see packets. */
const RIGHTS = ['CAP_SYS_ADMIN', 'CAP_NET_BIND_SERVICE', 'CAP_NET_RAW'].flatMap((name) => [
  '--cap-add',
  name,
]);
/** As the first process of a list of its own, it takes its children with it. */
const ENDS_WHOLE = ['--unshare-pid', '--as-pid-1', '--die-with-parent'];
const READY = / N (?:listening on|starting data transfer loop)/;

function spawnIn(session: LinuxSession, options: string[]): ChildProcessByStdio<null, Readable, Readable> {
  const { bwrap, nsenter, socat } = session.programs;
  const namespaces = ['user', 'net'].map((kind) => openSync(`${session.processFolder(1)}/ns/${kind}`, 'r'));
  const sandbox = [
    '--userns',
    '3',
    ...RIGHTS,
    ...ENDS_WHOLE,
    '--dev-bind',
    '/',
    '/',
    '--chdir',
    session.folder,
  ];
  try {
    return spawn(bwrap, [...sandbox, nsenter, '--net=/proc/self/fd/4', socat, '-d', '-d', ...options], {
      env: {},
      stdio: ['ignore', 'pipe', 'pipe', ...namespaces],
    }) as ChildProcessByStdio<null, Readable, Readable>;
  } finally {
    namespaces.forEach((descriptor) => closeSync(descriptor));
  }
}

/** Resolves once its first address is open. It runs in the session's folder. */
export function startSocat(session: LinuxSession, options: string[]): Promise<Socat> {
  return new Promise((resolve, reject) => {
    const child = spawnIn(session, options);
    const stop = (): void => void child.kill('SIGKILL');
    const stopped = new Promise<void>((end) => child.on('error', reject).on('close', () => end()));
    let said = '';
    child.stderr.on('data', (chunk: Buffer) => {
      said += chunk.toString();
      if (!READY.test(said)) return;
      // It goes on to log every connection and packet, and takes no notice of a closed pipe.
      child.stderr.destroy();
      resolve({ output: child.stdout, stop, stopped });
    });
    void stopped.then(() => reject(new Error(`The sandbox's network could not be set up. ${said.trim()}`)));
    void session.ended.then(stop);
  });
}
