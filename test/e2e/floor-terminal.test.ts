import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { launcher, runCli } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { isolatedEnv, startService } from '../support/service.ts';

const policy = { rules: [{ tool: 'send_mail', toolkit: 'mail', verb: 'ship' }], roles: { intern: {} } };
const RESTORED = '\x1b[?25h\x1b[?1049l';

async function afterADenial() {
  const app = await startService({ policy, profiles: ['intern'] });
  await app.agent().call('send_mail', {}, { work_order: 'launch' });
  return app;
}

/** `script` gives the command a real terminal. */
function inTerminal(words: string, env: object) {
  needs('linux');
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
  const child = spawn(
    'script',
    ['-qec', `stty cols 120 rows 36; exec node '${launcher}' ${words}`, '/dev/null'],
    {
      env: { ELECTRON_OVERRIDE_DIST_PATH, TERM: 'xterm', ...env },
    },
  );
  onTestFinished(() => void child.kill());
  // A replay may have ended by itself before it is interrupted.
  child.stdin.on('error', () => undefined);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const closed = once(child, 'close');
  return {
    words: () => stripVTControlCharacters(output),
    async interrupt() {
      child.stdin.write('\x03');
      await closed;
      return output;
    },
  };
}

it.runIf(process.platform === 'linux')(
  'draws the live room and a replay, and puts the terminal back',
  async () => {
    const app = await afterADenial();
    const live = inTerminal('floor', { ...app.env, COLORTERM: 'truecolor' });
    const replay = inTerminal('floor --replay launch', { ...app.env, NO_COLOR: '1' });
    await expect.poll(replay.words).toContain('intern (intern): send_mail DENIED: not its job');
    expect(await replay.interrupt()).not.toContain('[38;');

    await expect.poll(live.words).toContain('FOUNDER');
    await app.invoke('halt', {});
    await expect.poll(live.words).toContain('H A L T E D');
    const drawn = await live.interrupt();
    expect([drawn.includes('[38;2;'), drawn.includes(RESTORED)]).toEqual([true, true]);
  },
);

it('prints plain words into a pipe, with no app running', async () => {
  const app = await afterADenial();
  await app.service.close();
  const room = await runCli(['floor'], app);
  expect(room.stdout).toMatch(/^0 allowed, 0 approved, 1 denied, 0 waiting\nintern \(intern\): [\w :]+\n$/);
  const replay = await runCli(['floor', '--replay', 'launch'], app);
  expect(replay.stdout).toMatch(/^\S+Z {2}intern: send_mail DENIED: not its job\n0 allowed/);
});

it('refuses a work order that has no receipts', async () => {
  const missing = await runCli(['floor', '--replay', 'lunch'], { env: isolatedEnv() });
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('"lunch"') });
});
