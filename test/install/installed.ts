// What every way of installing Countersign must be able to do.
import { execFile, spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { cacheFolder } from '../../scripts/runtime.js';
import { stopProcess, until } from '../support/desktop-session.ts';
import { agentsOf, MAIL_POLICY } from '../support/desktop.ts';
import { scratch } from '../support/scratch.ts';

const { ELECTRON_RUN_AS_NODE, ...usersEnv } = process.env;

/** Runs a program as the user would, and rejects unless it exits with 0. */
export async function run(command: string[], cwd: string, env: NodeJS.ProcessEnv = usersEnv, input = '') {
  const running = promisify(execFile)(command[0]!, command.slice(1), { cwd, env, maxBuffer: 2 ** 26 });
  running.child.stdin!.on('error', () => undefined).end(input);
  return (await running).stdout;
}

export { usersEnv };

/** An installed `countersign` with a home and data folder of its own, and no display unless `more` has one. */
export function installed(program: string[], more: Record<string, string> = {}) {
  const folder = scratch();
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    XDG_CACHE_HOME: dirname(cacheFolder),
    COUNTERSIGN_HOME: join(folder, 'data'),
    COUNTERSIGN_PORT: '0',
    HERMES_HOME: join(folder, 'hermes'),
    ARCADE_BASE_URL: 'http://127.0.0.1:9',
    ...more,
  };
  const command = (...args: string[]) => run([...program, ...args], folder, env);
  const endpointFile = join(env.COUNTERSIGN_HOME, 'endpoint.json');
  const badges: Record<string, string> = {};
  return {
    env,
    folder,
    badges,
    command,
    ...agentsOf(() => JSON.parse(readFileSync(endpointFile, 'utf8')).url, badges),
    async init() {
      writeFileSync(join(folder, 'policy.yaml'), MAIL_POLICY);
      const printed = await command('init', '--policy', 'policy.yaml', '--profile', 'writer');
      Object.assign(badges, JSON.parse(printed).badges);
    },
    /** Starts a command that keeps running, and waits until it listens. */
    async start(...args: string[]) {
      rmSync(endpointFile, { force: true });
      const stdio = ['ignore', 'ignore', 'pipe'] as const;
      const child = spawn(program[0]!, [...program.slice(1), ...args], {
        cwd: folder,
        env,
        stdio: [...stdio],
      });
      let errors = '';
      child.stderr!.on('data', (text) => (errors += text));
      onTestFinished(() => stopProcess(child));
      await until(() => expect(existsSync(endpointFile), errors).toBe(true));
      return child;
    },
  };
}

export async function expectDemoAndServe(program: string[]) {
  const app = installed(program);
  const demo = await app.command('demo', ...(process.platform === 'linux' ? [] : ['--terminal']));
  expect(demo).toMatch(/demo data/i);
  expect(demo).toContain('Halted: agents can still look');

  await app.init();
  const server = await app.start('serve');
  expect(await app.call('writer', 'Gmail.ListEmails')).toMatchObject({ state: 'allowed' });
  expect(await app.call('writer', 'Gmail.SendEmail')).toMatchObject({ state: 'denied', code: 'needs_human' });
  // This is worked out on another thread, which starts from a file of its own.
  expect(await app.command('found', 'shirt-shop', '--plan')).toContain('Put the policy in force');
  await app.command('halt');
  expect(await app.call('writer', 'Gmail.WriteDraftEmail')).toMatchObject({ code: 'halted' });
  await stopProcess(server);
  // Windows has no signal that asks a program to end.
  if (process.platform !== 'win32') expect(server.exitCode).toBe(0);
  expect(await app.command('audit', '--json')).toContain('Gmail.ListEmails');
}
