import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { initialise } from '../../main/local-gate.ts';
import { agentAt } from '../support/agent.ts';
import { launcher } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { isolatedEnv } from '../support/service.ts';
import { SHOP } from '../support/shop.ts';

const [CTRL_C, CTRL_Q, CTRL_S] = ['\x03', '\x11', '\x13'];

test("Ctrl-S in serve's terminal holds up no agent, and a card that is not shown cannot be approved", async () => {
  needs('linux');
  const env = isolatedEnv();
  const badges = await initialise(env, { policy: JSON.stringify(SHOP), profiles: ['default'] });
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
  const terminal = spawn('script', ['-qec', `exec node '${launcher}' serve`, '/dev/null'], {
    env: { ...env, ELECTRON_OVERRIDE_DIST_PATH },
  });
  onTestFinished(() => void terminal.kill('SIGKILL'));
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += text));
  await expect.poll(() => screen).toContain('Cards appear here');
  const agent = agentAt(/http:[^ ]+\d/.exec(screen)![0], badges.default!);
  const type = (keys: string) => terminal.stdin.write(keys);

  // The halt shows that the terminal has taken the Ctrl-S before it.
  type(`${CTRL_S}halt\n`);
  await expect.poll(async () => (await agent.call('terminal')).code).toBe('halted');
  type('resume\n');
  await expect.poll(async () => (await agent.call('terminal')).state).toBe('allowed');
  const waiting = await agent.call('Shop.Send', { body: 'unseen' });
  type('y\n');
  expect((await agent.call('terminal')).state).toBe('allowed');
  expect((await agent.wait(waiting.call_id, 1)).state).toBe('waiting');
  expect(screen).not.toContain('unseen');

  type(CTRL_Q);
  await expect.poll(() => screen).toMatch(/"unseen"[^]*No card was waiting|No card was waiting[^]*"unseen"/);
  await expect.poll(async () => (type('y\n'), (await agent.wait(waiting.call_id, 1)).state)).toBe('approved');
  type(CTRL_C);
  expect((await once(terminal, 'exit'))[0]).toBe(0);
});
