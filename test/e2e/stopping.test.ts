import Database from 'better-sqlite3';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { agentAt } from '../support/agent.ts';
import { parseLines, runCli, startServe } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv } from '../support/service.ts';
import { SHOP } from '../support/shop.ts';
import { smallDisk } from '../support/small-disk.ts';

async function shopOn(folder: string) {
  needs('posix');
  const env = { ...isolatedEnv(), COUNTERSIGN_HOME: join(folder, 'data') };
  const cwd = scratch({ 'shop.json': JSON.stringify(SHOP) });
  const run = (line: string) => runCli(line.split(' '), { env, cwd });
  const { badges } = JSON.parse(
    (await run('init --policy shop.json --profile default --profile auto --profile reader')).stdout,
  );
  return { env, run, badges };
}

const FAULTS = {
  'a full disk'() {
    const disk = smallDisk();
    return { folder: disk.folder, begin: () => disk.fill({ inodes: true }), end: disk.free };
  },
  'a locked store'() {
    const folder = scratch();
    let intruder: Database.Database;
    const begin = () =>
      (intruder = new Database(join(folder, 'data/store/countersign.db'))).exec('BEGIN EXCLUSIVE');
    return { folder, begin, end: () => intruder.close() };
  },
};

test.each([
  ['a full disk', 'running'],
  ['a full disk', 'not running'],
  ['a locked store', 'running'],
  ['a locked store', 'not running'],
] as const)('on %s, with the app %s, halt, pause and revoke hold across a restart', async (name, state) => {
  const fault = FAULTS[name]();
  const { env, run, badges } = await shopOn(fault.folder);
  const first = state === 'running' ? await startServe(env) : undefined;
  const allowed = first && (await agentAt(first.url, badges.auto).call('Shop.Send'));
  fault.begin();
  for (const line of ['pause auto too keen', 'badge revoke reader', 'halt at dinner'])
    expect(await run(line), line).toMatchObject({ code: 0 });
  if (first && allowed) {
    const claim = await agentAt(first.url, badges.auto).claim(allowed.call_id, 'Shop.Send');
    expect([claim.status, claim.body.error.code]).toEqual([409, 'paused']);
    await first.kill('SIGKILL');
  }
  fault.end();

  const { url } = await startServe(env);
  expect((await agentAt(url, badges.auto).call('Shop.Send')).code).toBe('halted');
  await expect(agentAt(url, badges.reader).call('Shop.List')).rejects.toThrow(/401/);
  expect(JSON.parse((await run('status --json')).stdout)).toMatchObject({
    halt: { reason: 'at dinner' },
    paused: [{ role: 'auto', reason: 'too keen' }],
  });
  const actions = parseLines((await run('audit --actions --json')).stdout).map(({ decision }) => decision);
  expect(actions).toEqual(expect.arrayContaining(['halt', 'pause', 'revoke_badge']));
  expect(readdirSync(env.COUNTERSIGN_HOME).filter((file) => /^(halt|pause|badge)/.test(file))).toEqual([]);
});

test('a full disk shows in status, holds a halt while still full, and is recorded once it is over', async () => {
  const disk = smallDisk();
  const { env, run, badges } = await shopOn(disk.folder);
  const first = await startServe(env);
  disk.fill();
  expect(await run('status')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/DENYING EVERY CALL.*the disk is full/),
  });
  for (const n of [1, 2, 3])
    expect((await agentAt(first.url, badges.auto).call('Shop.Send', { n })).code).toBe('gate_error');
  expect((await run('halt')).code).toBe(0);
  await first.kill('SIGTERM');

  disk.fill();
  await startServe(env);
  expect(JSON.parse((await run('status --json')).stdout)).toMatchObject({ running: true, halted: true });
  disk.free();
  await expect.poll(async () => (await run('status')).code).toBe(0);
  expect((await run('audit --actions')).stdout).toMatch(/the disk is full\. At least 3 calls were denied/);
  expect((await run('audit --verify')).code).toBe(0);
});

/** Connections that are open already, each with a call that is ready to be claimed. */
async function readyClaims(url: string, badge: string, count: number) {
  return Promise.all(
    Array.from({ length: count }, async (_, n) => {
      const agent = new Agent({ keepAlive: true });
      onTestFinished(() => agent.destroy());
      async function post(path: string, body: object) {
        const headers = { Authorization: `Bearer ${badge}` };
        const sent = request(url + path, { method: 'POST', agent, headers }).end(JSON.stringify(body));
        const [response] = await once(sent, 'response');
        await text(response);
        return response.statusCode;
      }
      const call = { tool: 'Shop.Send', input: { n } };
      expect(await post('/v1/calls', { call_id: `c${n}`, ...call })).toBe(200);
      return () => post(`/v1/calls/c${n}/claim`, call);
    }),
  );
}

test.each([
  ['halt', 409],
  ['badge revoke auto', 401],
])('once `%s` has exited 0, a stalled app grants no claim', async (line, status) => {
  const { env, run, badges } = await shopOn(scratch());
  const served = await startServe(env);
  const claims = await readyClaims(served.url, badges.auto, 8);
  process.kill(-served.child.pid!, 'SIGSTOP');
  // These are ahead of the command's own request when the app wakes.
  const early = claims.slice(0, 4).map((claim) => claim());
  expect((await run(line)).code).toBe(0);
  const late = claims.slice(4).map((claim) => claim());
  process.kill(-served.child.pid!, 'SIGCONT');
  expect(await Promise.all([...early, ...late])).toEqual(Array(8).fill(status));
});

test('status says that a stalled app does not answer', async () => {
  const { env, run } = await shopOn(scratch());
  const served = await startServe(env);
  process.kill(-served.child.pid!, 'SIGSTOP');
  const { code, stderr } = await run('status');
  process.kill(-served.child.pid!, 'SIGCONT');
  expect([code, stderr]).toEqual([1, expect.stringContaining('running but has not answered')]);
});

test('an app that is out of descriptors grants no claim after halt, and is halted when it recovers', async () => {
  needs('linux');
  const { env, run, badges } = await shopOn(scratch());
  const served = await startServe(env);
  const claims = await readyClaims(served.url, badges.auto, 8);
  const launcher = served.child.pid;
  const app = readFileSync(`/proc/${launcher}/task/${launcher}/children`, 'utf8').trim();
  const limit = (files: number) => execFileSync('prlimit', ['--pid', app, `--nofile=${files}:`]);
  limit(3);
  expect((await run('halt')).code).toBe(0);
  expect(await Promise.all(claims.map((claim) => claim()))).toEqual(Array(8).fill(409));
  limit(1024);
  expect((await agentAt(served.url, badges.auto).call('Shop.Send')).code).toBe('halted');
});

test("the release's halt.json still halts, with no app too", async () => {
  const { env, run } = await shopOn(scratch());
  writeFileSync(join(env.COUNTERSIGN_HOME, 'halt.json'), '{"reason":"left earlier"}');
  expect(JSON.parse((await run('status --json')).stdout).halt).toMatchObject({
    reason: 'left earlier',
    by: 'the command line',
  });
});

test('a mistyped name is an error, and resume says what is still stopped', async () => {
  const { run } = await shopOn(scratch());
  for (const line of ['pause atuo', 'badge revoke atuo', 'grant revoke 123', 'resume atuo'])
    expect((await run(line)).code, line).toBe(1);
  await run('pause auto');
  expect((await run('resume')).stdout).toBe('Agents may work. Still paused: auto.\n');
  await run('halt');
  expect((await run('resume ops')).stdout).toBe('The role is not paused. All agents are halted.\n');
});
