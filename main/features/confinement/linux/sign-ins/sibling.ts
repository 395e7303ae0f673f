// Runs a program with its sign-in, in a sandbox beside the command's. It has its own processes and network, so the
// command cannot look at it, signal it, or use its hosts.
import { randomUUID } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workplaceOf } from '../../../../../engine/confinement/confinement.ts';
import { pathsOf, readsInput, type SignIn } from '../../../../../engine/confinement/sign-ins.ts';
import { isWithheld } from '../../../../../engine/confinement/variables.ts';
import { isWithin } from '../../../../../engine/effects/paths.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { Mount } from '../../mounts.ts';
import { forwardPort } from '../network/forward.ts';
import type { ConfinedNetwork } from '../network/part.ts';
import type { ConfinedCommand, PartMaker } from '../../part.ts';
import { realOf } from '../../reads.ts';
import { removeTree } from '../../remove-tree.ts';
import { sandboxLine } from '../sandbox-line.ts';
import { LinuxSession } from '../session.ts';
import { Callers, SHIM_PORT, type Caller, type CallHandler } from './callers.ts';
import type { FileCopies } from './file-copies.ts';
import { completeGh } from './gh.ts';
import { isFoundersOwn, ownVariables, start } from '../../outside.ts';
import { KEY, Shims } from './shims.ts';

export interface SiblingUses {
  /** The file that holds `syscallFilter`. */
  filter: string;
  /** Where a sandbox sees its shims. */
  shimsAt: string;
  reads: PartMaker;
  network: Pick<ConfinedNetwork, 'partFor'>;
}

export interface Sibling {
  path: string;
  signIn: SignIn;
  /** Those of its settable variables that the command has set. */
  variables: Record<string, string>;
  files: FileCopies;
  /** Answers the program's own calls of git. */
  onGit: CallHandler;
}

/** The names under which such programs keep their servers. */
const SETTINGS_FILES = ['hosts.yml', 'config.yml', 'config'];

/** The real paths of those that exist, and that the job cannot change. */
export function ownFiles(command: ConfinedCommand, written: string[]): string[] {
  const paths = pathsOf(written, command.machine.disk.home, command.hostVariables);
  return realOf(paths).filter((path) => isFoundersOwn(command, path));
}

function settingsIn(files: string[]): string {
  const paths = files.flatMap((path) =>
    statSync(path).isDirectory() ? SETTINGS_FILES.map((name) => join(path, name)) : path,
  );
  return paths.map((path) => orUndefined(() => readFileSync(path, 'utf8')) ?? '').join('\n');
}

/** What the program needs beyond what any confined command has. */
async function signInOf(
  command: ConfinedCommand,
  { path, signIn, variables: set }: Sibling,
  caller: Caller,
  files: string[],
) {
  const own = ownVariables(command);
  const given = Object.entries(own).filter(
    ([name, value]) => signIn.variables.includes(name) || !isWithheld(name, value),
  );
  const variables = { ...Object.fromEntries(given), ...set };
  const settings = signIn.hosts_in ? settingsIn(files) : '';
  const named = signIn.hosts_in
    ? [...settings.matchAll(signIn.hosts_in)].flatMap(([, host]) => host ?? [])
    : [];
  const found = { variables, hosts: [...signIn.hosts, ...named] };
  return caller.program === 'gh' ? completeGh(command, path, found, settings) : found;
}

async function mountsFor(
  uses: SiblingUses,
  command: ConfinedCommand,
  sibling: Sibling,
  files: string[],
): Promise<Mount[]> {
  const { mounts = [] } = await uses.reads({ ...command, approved: [] });
  const empty = sibling.files.mounts();
  const shown = [...files, ...empty.flatMap(({ path }) => (path === workplaceOf(command) ? path : []))];
  const written = ownFiles(command, sibling.signIn.written);
  return [
    ...mounts.filter(({ path }) => !shown.some((folder) => isWithin(path, folder))),
    ...empty,
    ...files.map((path): Mount => ({ path, kind: written.includes(path) ? 'overlay' : 'readable' })),
  ];
}

/** Gives the program's exit status. What it has saved is left in `sibling.files`. */
export async function runSibling(
  uses: SiblingUses,
  command: ConfinedCommand<LinuxSession>,
  caller: Caller,
  sibling: Sibling,
): Promise<number> {
  const session = await LinuxSession.start(
    command.session.programs,
    join(command.session.folder, randomUUID()),
  );
  const end = (): void => session.end('Its command has ended.');
  // The shim's end is the first sign of a halt or a timeout, and a shim cannot outlast its session.
  caller.signal.addEventListener('abort', end);
  try {
    const files = ownFiles(command, sibling.signIn.files);
    const callers = new Callers();
    const shims = new Shims(join(session.folder, 'shims'), uses.shimsAt);
    shims.add('git');
    const { variables, hosts } = await signInOf(command, sibling, caller, files);
    const [args, mounts, network] = await Promise.all([
      sibling.files.copyIn(),
      mountsFor(uses, command, sibling, files),
      uses.network.partFor(session, hosts, command.hostVariables, command.refuse),
      forwardPort(session, SHIM_PORT, callers.accept),
    ]);
    const line = sandboxLine(
      {
        filter: uses.filter,
        session,
        mounts: [...mounts, ...(network.mounts ?? []), shims.mount],
        variables: { ...network.variables, TMPDIR: '/tmp', PATH: `${shims.programs}:${variables.PATH}` },
        cwd: sibling.files.cwd,
      },
      [sibling.path, ...args],
    );
    // A file, since one argument could not hold a long line.
    const script = join(session.folder, 'start.sh');
    writeFileSync(script, `exec ${line}`);
    // Tokens go in the environment, because anyone can read a process's arguments.
    const running = start(
      ['/bin/bash', '-p', script],
      { ...variables, [KEY]: callers.admit(sibling.onGit).key },
      caller.signal,
    );
    if (!readsInput(sibling.signIn, caller.args)) running.input.end();
    const status = await caller.standInFor(running, running.input.writable ? running.input : undefined);
    await network.finish?.();
    await network.close?.();
    return status;
  } finally {
    end();
    await session.ended;
    await removeTree(session.folder);
  }
}
