// The installed script and `countersign hook`, against a gate that is slow, gone or not the gate at all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { scriptLine } from '../../main/hosts/common/hook-script.ts';
import { runCli } from '../support/cli.ts';
import { withImpostor } from '../support/impostor.ts';
import { needs } from '../support/needs.ts';
import { startService } from '../support/service.ts';

const policy = `
rules: [{ tool: terminal, toolkit: git, verb: ship, input: { command: '*git push*' } }, { tool: terminal, toolkit: git, verb: draft }]
profile_roles: { '*': coder }
roles: { coder: { grants: [{ toolkit: git, verbs: [draft, ship] }] } }
`;
const SHELL_TOOLS = { 'claude-code': 'Bash', codex: 'Bash', gemini: 'run_shell_command' };

async function start() {
  needs('posix');
  const app = await startService({ policy });
  await app.invoke('codex.install', {});
  function script(command: string, options: string[] = []) {
    const child = spawn('/bin/sh', ['-c', scriptLine(app.home, 'codex', 'ask', options)], { env: {} });
    onTestFinished(() => void child.kill());
    child.stdin.on('error', () => {}).end(JSON.stringify({ tool_name: 'Bash', tool_input: { command } }));
    const ending = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    return { child, said: ending.then(([[status], ...printed]) => `${status} ${printed.join('')}`.trim()) };
  }
  async function byHand(host: string, command: string) {
    const stdin = JSON.stringify({ tool_name: SHELL_TOOLS[host], tool_input: { command } });
    const { code, stdout } = await runCli(['hook', host], {
      env: { ...app.env, COUNTERSIGN_BADGE: app.badges.default },
      stdin,
    });
    return `${code} ${stdout}`.trim();
  }
  return { app, script, byHand };
}

test("`countersign hook` answers in each host's own form", async () => {
  const { app, byHand } = await start();
  const ask = () => Promise.all(Object.keys(SHELL_TOOLS).map((host) => byHand(host, 'touch a')));
  expect(await ask()).toEqual(['0 {}', '0', '0 {}']);
  await app.invoke('halt', {});
  const forms = [
    /"permissionDecision":"deny".*halted/,
    /"permissionDecision":"deny".*halted/,
    /^0 {"decision":"deny".*halted/,
  ];
  expect(await ask()).toEqual(forms.map((form) => expect.stringMatching(form)));
});

test('the script carries any text whole, and refuses what is too large or mistyped', async () => {
  const { app, script } = await start();
  const [command, job] = [`echo "é😀" \\ $(x) %s '\n\t${'a'.repeat(20_000)}`, 'Jo\'s "night" \\ é'];
  expect(await script(command, [`--job=${job}`]).said).toBe('0');
  expect(await app.receipts()).toMatchObject([{ input: { command }, job: { id: job } }]);
  expect(await script('a'.repeat(9 * 2 ** 20)).said).toMatch(/^2 .*larger than 8 MiB/);
  expect(await script('ls', ['--wait', 'soon']).said).toMatch(/^2 .*number of seconds/);
  expect(await script('ls', ['--jbo', 'a']).said).toMatch(/^2 .*no option --jbo/);
  await app.invoke('badges.revoke', { profile: 'codex' });
  expect(await script('ls').said).toMatch(/^2 .*badge is not valid\.\n/);
});

test("a card is withdrawn when the host ends the hook's shell", async () => {
  const { app, script } = await start();
  const { child } = script('git push');
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  child.kill('SIGKILL');
  await expect.poll(async () => (await app.receipts())[0].code).toBe('withdrawn');
});

test('an impostor gets no token and no yes from any client', async () => {
  const { app, script, byHand } = await start();
  const tokens = [
    app.badges.default!,
    ...['codex.badge', 'cli.token'].map((name) => fs.readFileSync(join(app.home, name), 'utf8')),
  ];
  const heard = await withImpostor(app, async () => {
    const answers = await Promise.all([script('ls').said, byHand('gemini', 'ls')]);
    expect(answers).toEqual(
      [/^2 .*another program/, /"deny".*another program/].map((form) => expect.stringMatching(form)),
    );
    expect((await runCli(['halt'], { env: app.env })).code).toBe(0);
  });
  for (const token of tokens) expect(heard).not.toContain(token);
  expect(app.core.halt.current).toBeDefined();
});

test("a program that passes the gate's own proof on is not believed either", async () => {
  const { app, byHand } = await start();
  let heard = '';
  const relay = createServer((socket) => {
    socket.on('data', (bytes) => (heard += bytes)).on('error', () => {});
    socket.pipe(connect(Number(new URL(app.url).port), '127.0.0.1')).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  fs.writeFileSync(
    join(app.home, 'endpoint.json'),
    JSON.stringify({ url: `http://127.0.0.1:${relay.address().port}` }),
  );
  expect(await byHand('codex', 'ls')).toMatch(/"deny".*another program/);
  expect(heard).not.toContain(app.badges.default);
});
