// Real Hermes's Telegram gateway against the real service. It takes long to start, so one test tells the whole story.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { COLLEAGUE, FOUNDER, GROUP, startTelegramGateway, STRANGER } from '../support/hermes-gateway.ts';
import { call } from '../support/hermes.ts';
import { startService } from '../support/service.ts';

const POLICY = `
profile_roles: { default: writer }
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: '*echo ship *' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  writer: { grants: [{ toolkit: shell, verbs: [look, draft, ship] }] }
`;

test('a gateway is governed only once it has loaded the plugin, and its busy chat can halt', async () => {
  const { hermes, telegram, untilListening, kill } = await startTelegramGateway();
  const app = await startService({ policy: POLICY, profiles: [], env: hermes.env });
  const cli = (...args: string[]) => runCli(args, { env: app.env });
  const coverage = async () => (await app.invoke('hermes.status', {})).profiles[0]!;

  // The gateway has been running since before the install.
  expect((await app.invoke('hermes.install', {})).message).toContain('has yet to load the plugin');
  const before = await coverage();
  expect(before).toMatchObject({ state: 'needs_restart', restartHelps: true });
  expect(await app.invoke('status.gaps', {})).toContainEqual(
    expect.stringContaining(
      `default: Needs a restart, because its gateway (process ${before.processes[0]!.pid})`,
    ),
  );
  expect(await cli('hermes', 'doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/default +needs a restart[^]*countersign hermes restart/),
  });

  expect(await cli('hermes', 'restart')).toMatchObject({
    code: 0,
    stdout: 'The gateway has loaded the plugin for default.\n',
    stderr: '',
  });
  await app.restart();
  const after = await coverage();
  expect(after).toMatchObject({
    state: 'governed',
    processes: [{ gatewayOf: 'default', plugin: 'current' }],
  });
  expect(after.processes[0]!.pid).not.toBe(before.processes[0]!.pid);
  await untilListening();

  const echo = (verb: string, file: string) =>
    call('terminal', { command: `echo ${verb} >> ${file}`, workdir: hermes.workdir });
  // Hermes flags this one as dangerous, and by itself would ask about it in the chat.
  const flagged = "bash -c 'echo ship >> approved'";
  const script = hermes.model.script([
    call('terminal', { command: flagged, workdir: hermes.workdir }),
    echo('ship', 'voided'),
    echo('draft', 'halted'),
  ]);
  const cards = () => app.core.cards.list().map((card) => card.kind === 'call' && card.input.command);
  async function answerTo(user: number, text: string, expected: string) {
    const earlier = telegram.sent.length;
    telegram.write(user, text, GROUP);
    await expect
      .poll(() => telegram.sent.slice(earlier))
      .toContainEqual({ chat: GROUP, text: expect.stringContaining(expected) });
  }

  // A ship waits, a question does not disturb it, and it runs once.
  telegram.write(FOUNDER, script.prompt, GROUP);
  await expect.poll(cards).toEqual([flagged]);
  const saidWaiting = () => telegram.sent.filter(({ text }) => text.includes('Waiting for the founder'));
  await expect.poll(saidWaiting).toEqual([{ chat: GROUP, text: expect.not.stringContaining('echo') }]);
  await answerTo(FOUNDER, '/countersign status', '1 card is waiting');
  expect([cards(), fs.readdirSync(hermes.workdir)]).toEqual([[flagged], []]);
  expect(saidWaiting()).toHaveLength(1);
  await app.answer(true, 'Tell Ada afterwards.');
  await expect.poll(cards).toEqual(['echo ship >> voided']);
  expect(script.told[0]).toContain('Tell Ada afterwards.');

  // Only someone whom Hermes lets run commands can halt, and that voids the card in the middle of the turn.
  telegram.write(STRANGER, '/countersign halt', GROUP);
  await answerTo(COLLEAGUE, '/countersign halt', 'admin-only');
  expect([app.core.halt.current, cards()]).toEqual([undefined, ['echo ship >> voided']]);
  await answerTo(FOUNDER, '/countersign@agent_bot halt from the train', 'All agents are halted.');
  expect(app.core.halt.current).toMatchObject({ reason: 'from the train' });
  await expect.poll(() => script.finished).toBe(true);
  expect(script.told.slice(1)).toEqual(Array(2).fill(expect.stringContaining('(halted)')));
  expect(fs.readdirSync(hermes.workdir)).toEqual(['approved']);
  expect(fs.readFileSync(join(hermes.workdir, 'approved'), 'utf8')).toBe('ship\n');
  expect(telegram.sent.filter(({ text }) => /Interrupting|dangerous|\/approve/i.test(text))).toEqual([]);

  // A gateway that is killed leaves its records behind, and they prove nothing.
  await kill();
  expect((await cli('hermes', 'status')).stdout).toMatch(/default +ready/);
});
