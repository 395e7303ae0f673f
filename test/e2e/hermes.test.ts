// Real Hermes against the real service and command line, with no desktop.
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Activity } from '../../main/protocol/activity.ts';
import { runCli, startServe } from '../support/cli.ts';
import { call, startHermes, terminal } from '../support/hermes.ts';
import { isolatedEnv, startService } from '../support/service.ts';

const POLICY = {
  version: 1,
  default: 'deny',
  profile_roles: { '*': 'writer' },
  rules: [
    { tool: 'terminal', toolkit: 'shell', verb: 'ship', input: { command: 'echo ship*' } },
    { tool: 'terminal', toolkit: 'shell', verb: 'draft' },
    { tool: 'read_file', toolkit: 'shell', verb: 'ship', input: { path: 'private*' } },
    { tool: 'read_file', toolkit: 'shell', verb: 'look' },
  ],
  roles: { writer: { grants: [{ toolkit: 'shell', verbs: ['look', 'draft', 'ship'] }] } },
};

async function hermesForThisTest(options?: Parameters<typeof startHermes>[0]) {
  const hermes = await startHermes(options);
  onTestFinished(() => hermes.stop());
  return hermes;
}

test('a chat: the live directory, a parallel batch, a script, the Floor and the model bill', async () => {
  const hermes = await hermesForThisTest({ modelName: 'priced' });
  const app = await startService({ policy: POLICY, profiles: [], env: hermes.env });
  await app.invoke('hermes.install', {});
  const cards: string[] = [];
  app.core.events.subscribe((event) => {
    if (event.type !== 'card-raised' || event.card.kind !== 'call') return;
    cards.push(event.card.tool);
    setImmediate(() => app.invoke('cards.answer', { id: event.card.id, approve: true }));
  });
  const submit = vi.spyOn(app.core.gate, 'submit');
  const activity: Activity[] = [];
  app.core.events.subscribe((event) => event.type === 'activity' && activity.push(event.activity));
  const say = 'I will write to ada@example.com first. Then more.';
  const script =
    'from hermes_tools import terminal\nprint(terminal("echo look"), terminal("echo ship > nested"))';

  const { told } = await hermes.chat([
    { ...terminal('mkdir inner && cd inner && echo secret > private.txt'), say },
    [call('read_file', { path: 'private.txt', limit: '4' }), call('read_file', { path: 'other.txt' })],
    call('execute_code', { code: script }),
  ]);

  const inner = join(hermes.workdir, 'inner');
  const requests = submit.mock.calls.map(([, request]) => request);
  expect(requests.find(({ tool }) => tool === 'read_file')).toMatchObject({
    cwd: inner,
    input: { limit: 4 },
  });
  expect(cards).toEqual(['read_file']);
  expect(told[1]).toMatch(/secret.*The founder approved/);
  expect(told[3]).toMatch(/look.*Countersign denied/);
  expect(fs.readdirSync(inner)).toEqual(['private.txt']);

  // Results and activity are sent off the agent's path.
  const outcomes = async () =>
    (await app.receipts())
      .toReversed()
      .map(({ tool, decision, outcome }) => `${tool} ${decision} ${outcome}`);
  await expect
    .poll(outcomes)
    .toEqual([
      'terminal allowed ok',
      'read_file approved ok',
      'read_file allowed error',
      'execute_code allowed ok',
      'terminal allowed ok',
      'terminal NEEDS_HUMAN not_run',
    ]);
  expect(new Set((await app.receipts()).map(({ session_id }) => session_id)).size).toBe(1);

  const ofKind = (wanted: string) => activity.filter(({ kind }) => kind === wanted);
  await expect.poll(() => ofKind('usage')).toHaveLength(4);
  expect(ofKind('say').map(({ text }) => text)).toEqual([say]);
  expect([ofKind('think').length, ofKind('think_end').length]).toEqual([4, 4]);
  expect(ofKind('usage')).toMatchObject(
    Array(4).fill({ input_tokens: 1200, output_tokens: 34, cost_usd: 0.00274 }),
  );
  // Each request has 1,200 tokens at $2 a million and 34 at $10.
  expect((await app.invoke('cost.summary', {})).rows).toMatchObject([
    { name: 'writer', requests: 4, input_tokens: 4800, output_tokens: 136, cost_usd: '0.01096' },
  ]);
  const { events } = await app.invoke('floor.feed', {});
  expect(events.map((event) => event.text ?? event.call?.tool ?? event.kind)).toEqual(
    expect.arrayContaining(['think', 'I will write to … first.', 'terminal']),
  );
});

test('an open terminal chat is governed, and can halt while its agent waits for a card', async () => {
  const hermes = await hermesForThisTest();
  const app = await startService({ policy: POLICY, profiles: [], env: hermes.env });
  await app.invoke('hermes.install', {});
  const chat = await hermes.openChat();
  const script = hermes.model.script([terminal('echo ship > sent')]);
  await chat.type(script.prompt);
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  expect((await app.invoke('hermes.status', {})).profiles).toMatchObject([
    { state: 'governed', processes: [{ plugin: 'current' }] },
  ]);

  await chat.shows('Waiting for the founder to approve');
  await chat.type('/countersign halt now');
  await chat.shows('All agents are halted.');
  await expect.poll(() => script.told).toEqual([expect.stringContaining('(halted)')]);
  expect(fs.readdirSync(hermes.workdir)).toEqual([]);
});

test('Hermes does not ask again about what the founder approved, and its other checks still hold', async () => {
  const hermes = await hermesForThisTest({
    config: { approvals: { mode: 'manual', deny: ['*forbidden*'] } },
  });
  const rules = [
    { tool: 'terminal', toolkit: 'shell', verb: 'ship', input: { command: '*ship*' } },
    { tool: 'terminal', toolkit: 'shell', verb: 'draft' },
    { tool: 'execute_code', toolkit: 'shell', verb: 'ship' },
  ];
  const roles = { default: { grants: [{ toolkit: 'shell', verbs: ['draft', 'ship'] }] } };
  const app = await startService({ policy: { rules, roles }, profiles: [], env: hermes.env });
  await app.invoke('hermes.install', {});
  app.core.events.subscribe(({ type }) => type === 'card-raised' && setImmediate(() => app.answer(true)));

  // Hermes flags each of these, and in a cron job has nobody to ask.
  const flagged = (file: string) => terminal(`bash -c 'echo > ${file}'`);
  const code = call('execute_code', { code: `open(${JSON.stringify(join(hermes.workdir, 'coded'))}, 'w')` });
  const job = await hermes.cronJob('nightly');
  await job.run([flagged('shipped'), flagged('drafted'), flagged('ship-forbidden'), code]);
  expect(fs.readdirSync(hermes.workdir).sort()).toEqual(['coded', 'shipped']);
});

test("init's badges install with no app and no card, and doctor then needs the app", async () => {
  const hermes = await hermesForThisTest({ profiles: ['cio'] });
  const env = { ...isolatedEnv(), ...hermes.env };
  const policy = join(hermes.workdir, 'policy.json');
  fs.writeFileSync(policy, JSON.stringify(POLICY));
  const { stdout: stdin } = await runCli(['init', '--policy', policy, '--profile', 'default'], { env });
  expect(await runCli(['hermes', 'install', '--badges', '-'], { env, stdin })).toMatchObject({ code: 0 });
  expect(await runCli(['hermes', 'install'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs the founder's answer"),
  });

  const down = await runCli(['hermes', 'doctor'], { env });
  expect(down.code).toBe(1);
  expect(down.stdout).toMatch(/default +blocked .*not running.*\n +cio +ungoverned/);
  await startServe(env);
  expect(await runCli(['hermes', 'doctor', '--profile', 'default'], { env })).toMatchObject({ code: 0 });
});

test('through a forwarded port, a Hermes elsewhere can halt but only ask to resume', async () => {
  const hermes = await hermesForThisTest();
  const app = await startService({ policy: POLICY, profiles: ['server'] });
  const tunnel = createServer((near) => {
    const far = connect(Number(new URL(app.url).port), '127.0.0.1');
    for (const end of [near, far]) end.on('error', () => undefined);
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void tunnel.close());
  const url = `http://127.0.0.1:${(tunnel.address() as AddressInfo).port}`;
  const env = { ...isolatedEnv(), ...hermes.env, COUNTERSIGN_BADGE: app.badges.server };
  expect(await runCli(['hermes', 'install', '--url', url], { env })).toMatchObject({ code: 0 });

  expect(await hermes.run(['countersign', 'halt', 'from afar'])).toMatchObject({ code: 0 });
  expect(await hermes.run(['countersign', 'resume'])).toMatchObject({ code: 1 });
  expect(app.core.halt.current).toMatchObject({ reason: 'from afar' });
  expect(app.core.cards.list()).toMatchObject([{ command: 'resume', askedBy: 'server' }]);
});
