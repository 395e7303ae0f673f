// A network of its own, with nothing but loopback. Socket files are the only way in or out.
import assert from 'node:assert';
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stopProcess, until } from './desktop-session.ts';
import { needs } from './needs.ts';
import { startTunnel } from './tunnel.ts';

export async function startNetworkNamespace() {
  needs('namespaces');
  const folder = mkdtempSync(join(tmpdir(), 'cs-network-'));
  const started: ChildProcess[] = [];
  function start(...command: string[]) {
    const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    started.push(child);
    return child;
  }
  const holder = start(
    'unshare',
    '--net',
    'sh',
    '-c',
    'ip link set lo up && echo ready && exec sleep infinity',
  );
  await once(holder.stdout, 'data');
  /** Put this before a command to run it inside. */
  const enter = ['nsenter', `--net=/proc/${holder.pid}/ns/net`];
  /** The ports that listen inside. */
  const ports = () =>
    [
      ...execFileSync(enter[0]!, [enter[1]!, 'ss', '-Htln'], { encoding: 'utf8' }).matchAll(/ (\S+:\d+) /g),
    ].map(([, address]) => address!);

  return {
    enter,
    ports,
    /** Makes a stand-in on this side's loopback reachable inside, at the same address. */
    async letIn(url: string) {
      const { port } = new URL(url);
      const file = join(folder, `in-${port}`);
      start('socat', `UNIX-LISTEN:${file},fork`, `TCP:127.0.0.1:${port}`);
      start(...enter, 'socat', `TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr`, `UNIX-CONNECT:${file}`);
      await until(() => assert(existsSync(file) && ports().includes(`127.0.0.1:${port}`)));
    },
    async tunnelTo(port: number) {
      const file = join(folder, `out-${port}`);
      start(...enter, 'socat', `UNIX-LISTEN:${file},fork`, `TCP:127.0.0.1:${port}`);
      await until(() => assert(existsSync(file)));
      return startTunnel(() => connect(file));
    },
    async close() {
      for (const child of started.toReversed()) await stopProcess(child);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
