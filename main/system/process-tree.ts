// Ends a program together with the processes that it started.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { orUndefined } from './or-undefined.ts';
import { listProcessIds, readProcessStat } from './process-stat.ts';
import { homeOf } from './program.ts';

const isWindows = process.platform === 'win32';
const run = promisify(execFile);

/** Starts a program in the home folder, and in a group of its own, so that its processes can be told from the app's. */
export function startOptions(env: Record<string, string>) {
  return { env, cwd: homeOf(env), detached: !isWindows, windowsHide: true };
}

interface Process {
  id: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. Either outlasts its parent. */
  group: number;
}

async function listProcesses(): Promise<Process[]> {
  // A minimal Linux has no `ps`.
  if (process.platform === 'linux')
    return listProcessIds().flatMap((id) => {
      const stat = readProcessStat(id);
      return stat ? { id, parent: stat.parent, group: stat.session } : [];
    });
  const { stdout } = await run('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=']);
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, id, parent, group]) => ({
    id: Number(id),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** It is no failure if the process has ended already. */
const send = (id: number, signal: NodeJS.Signals): unknown => orUndefined(() => process.kill(id, signal));

/** Asks the program and its group to end. Windows has no way to ask. */
export function askGroupToEnd(leader: number): void {
  if (!isWindows) send(-leader, 'SIGTERM');
}

/** Kills a program that was started with `startOptions`, the rest of its group, and all their descendants. */
export async function killTree(leader: number): Promise<void> {
  if (isWindows) {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    const args = ['/pid', String(leader), '/t', '/f'];
    await run(taskkill, args, { windowsHide: true }).catch(() => send(leader, 'SIGKILL'));
    return;
  }
  // The group is frozen first, so that it can neither act nor start more processes while they are listed.
  send(-leader, 'SIGSTOP');
  const all = await listProcesses().catch(() => []);
  const members = new Set(all.filter(({ group }) => group === leader).map(({ id }) => id));
  for (const member of members) for (const { id, parent } of all) if (parent === member) members.add(id);
  for (const id of [...members, -leader]) send(id, 'SIGKILL');
}
