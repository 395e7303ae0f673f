import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installJw3, JW3_DEFINITION } from '../../../test/support/jw3.ts';
import { needs } from '../../../test/support/needs.ts';
import { startService } from '../../../test/support/service.ts';

const policy = `
toolkits: { jw3: [] }
roles:
  trader:
    grants: [{ toolkit: jw3, verbs: [look, draft, ship] }]
    limits: { per_call: 50 }
  analyst:
    grants: [{ toolkit: jw3, verbs: [look] }]
`;
const order = { pair: 'SOL/USDT', side: 'buy', risk_usd: 20, confirm: true };
const patiently = { timeout: 30_000 };

async function startDesk({ accept = true } = {}) {
  needs('posix');
  const jw3 = installJw3();
  onTestFinished(jw3.remove);
  const env = { PATH: jw3.folder + delimiter + process.env.PATH };
  const app = await startService({ policy, profiles: ['trader', 'analyst'], env });
  if (accept) await app.answer(true);
  const titles = () => app.core.cards.list().map(({ title }) => title);
  return { app, jw3, titles, trader: app.agent('trader'), file: join(app.home, 'tools/jw3.yaml') };
}

test('with no jw3 installed, nothing is offered', async () => {
  const app = await startService();
  expect(await app.invoke('tools.list', {})).toMatchObject({ toolkits: [], offers: [] });
  await expect(app.invoke('tools.accept', { text: JW3_DEFINITION })).rejects.toThrow('"jw3" was not found');
});

test('the founder is asked once, and a no stands across a restart', async () => {
  const { app, titles } = await startDesk({ accept: false });
  expect(titles()).toEqual(['Add 17 jw3 tools']);
  await app.answer(false);
  await app.restart();
  expect(titles()).toEqual([]);
  expect((await app.invoke('tools.list', {})).offers).toMatchObject([{ kind: 'bundled' }]);
});

test('an approval runs the arguments on its card, once', async () => {
  const { app, jw3, trader } = await startDesk();
  const { call_id } = await trader.call('jw3_execute', order);
  const args = 'execute --pair SOL/USDT --side buy --risk-usd 20 --yes --json'.split(' ');
  expect(app.core.cards.list()).toMatchObject([
    { preview: { argv: [jw3.program, ...args] }, money: { amount: '20' } },
  ]);
  expect(app.core.cards.list()[0].grantable).toBeFalsy();
  expect(await trader.execute(call_id)).toHaveProperty('error.code', 'waiting');
  await app.answer(true);
  await Promise.all([trader.execute(call_id), trader.execute(call_id)]);
  expect((await trader.execute(call_id)).outcome).toBe('ok');
  expect(jw3.lines()).toEqual([args.join(' ')]);
  expect((await trader.call('jw3_execute', order)).state).toBe('waiting');
});

test('grants, limits and halt hold, and exits still ask', async () => {
  const { app, trader } = await startDesk();
  const close = { pair: 'SOL/USDT', side: 'long', confirm: true };
  expect((await app.agent('analyst').call('jw3_close', close)).code).toBe('no_grant');
  expect((await trader.call('jw3_execute', { ...order, risk_usd: '50.01' })).code).toBe('per_call');
  expect((await trader.call('jw3_execute', { ...order, risk_usd: null, amount: 1 })).code).toBe(
    'unreadable_amount',
  );
  await app.invoke('halt', {});
  expect((await trader.call('jw3_execute', order)).code).toBe('halted');
  expect((await trader.call('jw3_exits', { pair: 'SOL/USDT', sl: 1, confirm: true })).code).toBe('halted');
  expect((await trader.call('jw3_close', close)).state).toBe('waiting');
  expect((await trader.call('jw3_positions')).state).toBe('allowed');
});

test("the program's refusal stands after an approval", async () => {
  const { app, jw3, trader } = await startDesk();
  jw3.throwKillSwitch();
  const { call_id } = await trader.call('jw3_execute', order);
  await app.answer(true);
  expect(await trader.execute(call_id)).toMatchObject({
    outcome: 'error',
    error: expect.stringContaining('kill switch is on'),
  });
  expect(jw3.lines()).toHaveLength(1);
});

test('an edit only raises a card, and accepting it voids calls decided before', async () => {
  const { app, titles, trader, file } = await startDesk();
  const edit = (flag) =>
    fs.writeFileSync(file, JW3_DEFINITION.replace('append: [--json]', `append: [${flag}, --json]`));
  edit('--first');
  await expect.poll(titles, patiently).toEqual(['Accept the changed jw3 tools']);
  edit('--second');
  await expect
    .poll(() => app.core.cards.list().map(({ diff }) => diff), patiently)
    .toEqual([expect.stringContaining('--second')]);
  const { call_id } = await trader.call('jw3_execute', order);
  expect(app.core.cards.list()[1].preview.argv).not.toContain('--second');
  await app.answer(true);
  expect((await trader.wait(call_id)).code).toBe('policy_changed');
});

test('a broken edit is reported with its line, and the accepted text stays in force', async () => {
  const { app, file } = await startDesk();
  fs.writeFileSync(file, JW3_DEFINITION.replace('timeout_seconds', 'timeout_secs'));
  await app.restart();
  const { offers, toolkits } = await app.invoke('tools.list', {});
  expect(offers[0].problems).toEqual([expect.stringMatching(/^jw3.yaml:7: .*timeout_seconds/)]);
  expect(toolkits[0].tools).toHaveLength(17);
});

test('a badge can only ask to add or remove tools', async () => {
  const { trader, titles, app } = await startDesk();
  const { body } = await trader.send('POST', '/v1/commands/tools.remove', { toolkit: 'jw3' });
  expect(body.state).toBe('waiting');
  expect(titles()).toEqual(['Remove the jw3 tools']);
  expect((await trader.call('jw3_risk')).runs_in).toBe('app');
  await app.answer(true);
  expect(await app.invoke('tools.list', {})).toMatchObject({ toolkits: [], offers: [{ kind: 'bundled' }] });
});

test('the path is pinned, and the tools go when the program does', async () => {
  const { app, jw3 } = await startDesk();
  const other = installJw3();
  onTestFinished(other.remove);
  await app.restart(() => (app.env.PATH = other.folder + delimiter + app.env.PATH));
  const agent = app.agent('trader');
  await agent.execute((await agent.call('jw3_orders')).call_id);
  expect([jw3.lines(), other.lines()]).toEqual([['orders --json'], []]);
  jw3.remove();
  expect(app.core.gate.listTools().filter(({ name }) => name.startsWith('jw3'))).toEqual([]);
  expect((await agent.call('jw3_orders')).reason).toContain('no longer installed');
});

test('a broken file can be discarded, which keeps it and brings the accepted text back', async () => {
  const { app, file } = await startDesk();
  for (const [text, copy] of [
    ['toolkit: [', '.bak'],
    ['tools: 5', '.2.bak'],
  ]) {
    fs.writeFileSync(file, text);
    expect(await app.invoke('tools.discardFile', { path: file })).toEqual({ keptAs: file + copy });
    expect(fs.readFileSync(file + copy, 'utf8')).toBe(text);
    expect(fs.readFileSync(file, 'utf8')).toBe(JW3_DEFINITION);
  }
  expect((await app.invoke('tools.list', {})).offers).toEqual([]);
  await expect(app.invoke('tools.discardFile', { path: join(app.home, 'policy.yaml') })).rejects.toThrow(
    'not a definition',
  );
});
