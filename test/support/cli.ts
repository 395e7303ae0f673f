import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

type Env = Record<string, string | undefined>;

export const launcher = join(import.meta.dirname, '../../bin/countersign.js');

const hasProcessGroups = process.platform !== 'win32';

/** Starts the real launcher on the system's own Node, in a process group of its own. */
export function spawnCli(args: string[], env: Env, cwd?: string) {
  const { ELECTRON_OVERRIDE_DIST_PATH, PATH } = process.env;
  const child = spawn('node', [launcher, ...args], {
    env: { PATH, ELECTRON_OVERRIDE_DIST_PATH, ...env },
    cwd,
    detached: hasProcessGroups,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => undefined);
  const closed = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  async function kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (child.exitCode === null && child.signalCode === null) {
      process.kill(hasProcessGroups ? -child.pid! : child.pid!, signal);
    }
    return closed;
  }
  onTestFinished(async () => void (await kill()));
  return { child, output, closed, kill };
}

export function runCli(
  args: string[],
  { env = {}, stdin = '', cwd }: { env?: Env; stdin?: string; cwd?: string } = {},
) {
  const { child, closed } = spawnCli(args, env, cwd);
  child.stdin.end(stdin);
  return closed;
}

export const jsonLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
export const parseLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** `countersign serve` with no terminal, once it listens. */
export async function startServe(env: Env) {
  const served = spawnCli(['serve'], env);
  const url = await new Promise<string>((resolve, reject) => {
    served.child.stdout.on('data', () => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\.)/.exec(served.output.stdout) ?? [];
      if (address) resolve(address);
    });
    void served.closed.then(({ stderr }) => reject(new Error(`serve ended: ${stderr}`)));
  });
  return { ...served, url };
}
