import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentAt } from '../support/agent.ts';
import { jsonLines, parseLines, runCli, spawnCli, startServe } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv, startService } from '../support/service.ts';
import { hasSharedCases, sharedCase } from '../support/shared-cases.ts';
import { SHOP } from '../support/shop.ts';

function terminal() {
  const cwd = scratch({ 'shop.json': JSON.stringify(SHOP), 'bad.yaml': 'roles:\n  ops:\n    limit: {}\n' });
  const env = isolatedEnv(cwd);
  const run = (line: string, stdin?: string) => runCli(line.split(' '), { env, cwd, stdin });
  const init = async () =>
    JSON.parse((await run('init --policy shop.json --profile default --profile auto')).stdout).badges;
  return { env, run, init };
}

test.skipIf(!hasSharedCases)(
  'policy decide agrees with every recorded case of Arcade for Hermes',
  async () => {
    const { cases } = JSON.parse(readFileSync(sharedCase('policy-cases.json'), 'utf8'));
    expect(cases.length).toBeGreaterThan(40);
    for (const [policy, group] of Map.groupBy<string, (typeof cases)[0]>(cases, (each) => each.policy)) {
      const stdin = jsonLines(group.map(({ role, tool, input, state }) => ({ role, tool, input, ...state })));
      const { stdout } = await runCli(['policy', 'decide', sharedCase(`policies/${policy}`)], {
        env: isolatedEnv(),
        stdin,
      });
      const answers = parseLines(stdout).map((answer) => ({ ...answer, denied_by: answer.code }));
      expect(answers).toMatchObject(group.map((each) => each.expect));
    }
    expect(
      (await runCli(['policy', 'check', sharedCase('policies/example.yaml')], { env: isolatedEnv() })).code,
    ).toBe(0);
  },
);

test('commands that only look store nothing, and exit codes tell a failure from a wrong call', async () => {
  const { env, run } = terminal();
  expect(await run('policy check bad.yaml')).toMatchObject({
    code: 1,
    stdout: 'bad.yaml:3: Unknown key "limit" in roles.ops. Did you mean "limits"?\n',
  });
  expect(await run('policy check gone.yaml')).toMatchObject({
    code: 2,
    stderr: 'Cannot read gone.yaml: there is no such file.\n',
  });
  expect((await run('audit --limit many')).code).toBe(2);
  const decided = await run(
    'policy decide shop.json',
    '{"profile":"default","tool":"Shop.Send"}\r\nnonsense\n{"role":"auto","tool":"Shop.Send"}',
  );
  expect(parseLines(decided.stdout)).toMatchObject([
    { role: 'ops', requires_approval: true, code: null },
    { allowed: false, error: { message: 'Line 2: It is not a JSON object.' } },
    { mandate: true },
  ]);
  expect(JSON.parse((await run('status --json')).stdout)).toMatchObject({ running: false, halted: false });
  expect((await run('init --policy bad.yaml --profile default')).code).toBe(1);
  expect(existsSync(env.COUNTERSIGN_HOME)).toBe(false);
});

test('init, halt with no app, a kept resume, and the tray command with no display', async () => {
  needs('posix');
  const { env, run, init } = terminal();
  const badges = await init();
  expect(await run('init --policy shop.json --profile other')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not empty'),
  });
  expect((await run('halt at dinner')).code).toBe(0);
  expect(await run('resume --yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('request is kept'),
  });

  const app = spawnCli([], env);
  await expect.poll(() => app.output.stdout).toMatch(/no display[^]*listening/);
  const { url } = JSON.parse(readFileSync(join(env.COUNTERSIGN_HOME, 'endpoint.json'), 'utf8'));
  const agent = agentAt(url, badges.default);
  expect([(await agent.call('terminal')).code, (await agent.call('Shop.Close')).code]).toEqual([
    'halted',
    'needs_human',
  ]);
  expect(JSON.parse((await run('status --json')).stdout)).toMatchObject({
    running: true,
    waiting: 1,
    halt: { reason: 'at dinner' },
  });
  expect(parseLines((await run('audit --json --limit 1')).stdout)).toMatchObject([
    { tool: 'Shop.Close', code: 'needs_human' },
  ]);
  app.child.kill('SIGTERM');
  expect((await app.closed).code).toBe(0);
});

test("resume waits for the founder's answer, and audit --follow shows calls as they happen", async () => {
  const app = await startService({ policy: SHOP });
  await app.agent().call('read_file', { path: 'a' });
  const log = spawnCli(['audit', '--follow'], app.env);
  await expect.poll(() => log.output.stdout).toContain('read_file');
  await app.invoke('halt', {});
  const resume = runCli(['resume'], { env: app.env });
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  await app.answer(true);
  expect((await resume).code).toBe(0);
  await app.agent().call('Shop.Pay', { amount: 61 });
  await expect.poll(() => log.output.stdout).toMatch(/denied.*Shop\.Pay.*\$61\.00.*per_call/);
});

test('50 concurrent payments never pass the daily limit, and kill -9 loses no receipt', async () => {
  needs('posix');
  const { env, run, init } = terminal();
  const badges = await init();
  const first = await startServe(env);
  const agent = agentAt(first.url, badges.auto);
  const answers = await Promise.all(
    Array.from({ length: 50 }, async () => {
      const answer = await agent.call('Shop.Pay', { amount: 7 });
      return { ...answer, claim: (await agent.claim(answer.call_id, 'Shop.Pay', { amount: 7 })).status };
    }),
  );
  await first.kill('SIGKILL');
  expect(answers.filter(({ claim }) => claim === 200)).toHaveLength(14);
  expect(answers.filter(({ code }) => code === 'per_day')).toHaveLength(36);

  const receipts = parseLines((await run('audit --json --limit 0')).stdout);
  expect(receipts.map(({ call_id, decision }) => call_id + decision).sort()).toEqual(
    answers.map(({ call_id, state }) => call_id + state).sort(),
  );
  const again = agentAt((await startServe(env)).url, badges.auto);
  expect([
    (await again.call('Shop.Pay', { amount: 2.01 })).code,
    (await again.call('Shop.Pay', { amount: 2 })).code,
  ]).toEqual(['per_day', null]);
  expect((await run('audit --verify')).code).toBe(0);
});

test('a store that is gone does not pass for an empty one, and agents are halted', async () => {
  const { env, run, init } = terminal();
  await init();
  rmSync(join(env.COUNTERSIGN_HOME, 'store/countersign.db'));
  expect(await run('audit --verify')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('its file is gone'),
  });
  expect((await run('status')).stdout).toContain('HALTED');
  expect((await run('halt --yes')).code).toBe(0);
});
