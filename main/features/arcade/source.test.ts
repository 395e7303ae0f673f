import { expect, test } from 'vitest';
import { ACME, EMAIL, startWithArcade } from '../../../test/support/arcade.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import type { Fault } from '../../../test/stand-ins/arcade.ts';
import { arcadeAccess } from './access.ts';

const refund = (amount: number) => ({ payment_intent: 'pi_1', amount });

test('every spelling of a tool is decided as that tool, and sent under its qualified name', async () => {
  const { arcade, use, execute } = await startWithArcade();
  for (const tool of ['Gmail.ListEmails', 'Gmail_ListEmails', 'gmail.listemails', ' Gmail.ListEmails@2.0 '])
    expect(await execute('sales', tool)).toMatchObject({ outcome: 'ok', receipt: { verb: 'look' } });
  await use('sales', 'Gmail.ListEmails');
  await use('sales', 'arcade_execute', { tool: 'Gmail.ListEmails', input: '{}', work_order: null });
  expect(arcade.executions).toEqual(
    Array(6).fill({ tool_name: 'Gmail.ListEmails', input: {}, user_id: 'acme/sales' }),
  );
});

test('a denied or malformed call never reaches Arcade', async () => {
  const { app, arcade, use, execute } = await startWithArcade();
  const denied = await execute('sales', 'Gmail.SendEmail', EMAIL);
  await app.agent('sales').execute(denied.call_id);
  const answers = [
    denied,
    await execute('stranger', 'Gmail.ListEmails'),
    await execute('sales', 'terminal'),
    await execute('sales', 'Unlisted_GetThing'),
    await execute('sales', 'Arcade_UseTool', { tool_name: 'Gmail.SendEmail' }),
    await use('sales', 'arcade_execute', { tool: 'Gmail.ListEmails', run_at: '2030-01-01' }),
    await use('sales', 'arcade_execute', { tool: 'Gmail.ListEmails', input: '{not json' }),
    await use('sales', 'arcade_execute', {}),
  ];
  expect(answers.map(({ code }) => code)).toEqual([
    ...['no_grant', 'unknown_role', 'no_rule', 'no_rule'],
    ...Array(4).fill('invalid_input'),
  ]);
  expect(arcade.executions).toEqual([]);
});

test('a gateway call is decided as the tool inside, and left to the host', async () => {
  const { app } = await startWithArcade();
  const sales = app.agent('sales');
  const send = { tool_name: 'Gmail_SendEmail', inputs: EMAIL, query_id: 'q1' };
  for (const wrapper of ['mcp__arcade__Arcade_UseTool', 'mcp_work_Arcade_UseToolWithUI', 'Arcade_UseTool']) {
    expect(await sales.call(wrapper, send)).toMatchObject({ code: 'no_grant', verb: 'ship' });
    expect(await sales.call(wrapper, { tool_name: 'Gmail.ListEmails' })).toMatchObject({
      state: 'allowed',
      runs_in: 'host',
    });
  }
  expect((await sales.call('mcp__work__Gmail_SendEmail', EMAIL)).code).toBe('no_grant');
  expect((await sales.call('mcp__arcade__Unlisted_SendThing')).code).toBe('no_rule');
  expect((await sales.call('Arcade_UseTool', { tool_name: 'Gmail.ListEmails', input: EMAIL })).code).toBe(
    'invalid_input',
  );
  expect(await sales.call('mcp__arcade__Arcade_ListApps')).toMatchObject({ state: 'allowed', verb: null });

  const pay = { tool_name: 'Stripe.CreateRefund', inputs: JSON.stringify(refund(6100)) };
  expect((await app.agent('treasurer').call('Arcade_UseTool', pay)).code).toBe('per_call');
  const { call_id } = await app.agent().call('mcp__arcade__Arcade_UseTool', send);
  await app.answer(true);
  const claim = (input: typeof send) => app.agent().claim(call_id, 'mcp__arcade__Arcade_UseTool', input);
  expect((await claim({ ...send, inputs: { ...EMAIL, body: 'Changed.' } })).status).toBe(409);
  expect((await claim(send)).status).toBe(200);
});

test.each<Fault>([{ status: 500 }, 'hang'])(
  'a ship that meets %j is sent once, keeps its money, and its retry gets a warning card',
  async (fault) => {
    const { app, arcade, execute } = await startWithArcade();
    if (fault === 'hang') await app.invoke('arcade.configure', { timeout_seconds: 2 });
    arcade.failNext(fault);
    const { outcome, receipt } = await execute('treasurer', 'Stripe.CreateRefund', refund(4500));
    expect(outcome).toBe('may_have_run');
    expect((await app.agent('treasurer').execute(receipt.call_id)).outcome).toBe('may_have_run');

    await app.restart();
    expect((await execute('treasurer', 'Stripe.CreateRefund', refund(6000))).code).toBe('per_day');
    expect((await execute('treasurer', 'Stripe.CreateRefund', refund(4500))).state).toBe('waiting');
    expect(app.core.cards.list()[0]?.warnings.join()).toContain('may have run');
    await app.answer(false);
    expect(arcade.executions).toHaveLength(1);

    await app.invoke('receipts.resolve', { id: receipt.id, ran: false });
    expect((await execute('treasurer', 'Stripe.CreateRefund', refund(6000))).outcome).toBe('ok');
  },
);

test('a plain refusal releases the money, and limits reach into request_body', async () => {
  const { arcade, execute } = await startWithArcade();
  const payout = (amount: number) =>
    execute('treasurer', 'StripeApi.CreatePayout', {
      mode: 'execute',
      request_body: JSON.stringify({ amount }),
    });
  expect((await payout(6001)).code).toBe('per_call');
  arcade.failNext({ status: 429 });
  expect((await payout(6000)).outcome).toBe('error');
  expect((await payout(6000)).receipt).toMatchObject({ outcome: 'ok', amount: 60, artifact_id: 'item-2' });
  expect((await payout(4001)).code).toBe('per_day');
});

test("a night job's queued ship survives a restart, encrypted, and runs once on approval", async () => {
  const { app, arcade, execute } = await startWithArcade();
  // A receipt masks this, so only the queue could leave it on disk.
  const input = { ...EMAIL, body: 'password: open-sesame-123' };
  const night = { origin: 'cron' as const, job: { id: 'digest' } };
  expect((await execute('night', 'Gmail.SendEmail', input, night)).code).toBe('queued');
  await app.restart(() => expect(filesHolding(app.home, 'open-sesame-123')).toEqual([]));
  expect(arcade.executions).toEqual([]);

  await app.answer(true);
  await expect.poll(async () => (await app.receipts())[0]?.outcome, { timeout: 30_000 }).toBe('ok');
  await app.restart();
  expect(app.core.cards.list()).toEqual([]);
  expect(arcade.executions).toEqual([{ tool_name: 'Gmail.SendEmail', input, user_id: 'acme/night' }]);
});

test('on_behalf_of is for a ship from the main session, and gets a card even for a role that needs none', async () => {
  const { app, arcade, use } = await startWithArcade();
  const ship = { tool: 'Stripe.CreateRefund', input: refund(500), on_behalf_of: 'treasurer' };
  expect((await use('default', 'arcade_execute', ship, { origin: 'subagent' })).state).toBe('denied');
  expect((await use('default', 'arcade_execute', { ...ship, tool: 'Stripe.ListCustomers' })).state).toBe(
    'denied',
  );
  const { call_id, state } = await use('default', 'arcade_execute', ship);
  expect(state).toBe('waiting');
  await app.answer(true);
  expect((await app.agent().execute(call_id)).receipt).toMatchObject({ role: 'treasurer', via: 'support' });
  expect(arcade.executions.map(({ user_id }) => user_id)).toEqual(['acme/treasurer']);
});

test("a role's own principal is used, and a shared one overrides it with a warning", async () => {
  const roles = { ...ACME.roles, sales: { ...ACME.roles.sales, principal: 'sam@example.com' } };
  const { app, arcade, execute } = await startWithArcade({ policy: { ...ACME, roles } });
  await execute('sales', 'Gmail.ListEmails');
  app.core.policy.accept(JSON.stringify({ ...ACME, roles, shared_principal: 'me@example.com' }));
  await execute('sales', 'Gmail.ListEmails');
  expect(arcade.executions.map(({ user_id }) => user_id)).toEqual(['sam@example.com', 'me@example.com']);
  expect((await app.agent().slash('arcade status')).output).toMatch(
    /sees every role as me@example.com[^]*Arcade key: from the environment/,
  );
});

test('an agent can search tools and ask who it is, and runs nothing by it', async () => {
  const { app, arcade, use } = await startWithArcade();
  const { result } = await use('sales', 'arcade_search_tools', { query: 'list emails', toolkit: 'Gmail' });
  expect(result.tools[0]).toMatchObject({
    tool: 'Gmail.ListEmails',
    verb: 'look',
    allowed: true,
    parameters: { properties: { n_emails: { type: 'integer' } } },
  });
  expect((await use('sales', 'arcade_search_tools', { query: 'send' })).result.tools).toMatchObject([
    { tool: 'Gmail.SendEmail', verb: 'ship', allowed: false },
  ]);
  expect((await use('sales', 'arcade_search_tools', { toolkit: 'Gmial' })).error).toContain(
    'Did you mean "Gmail"?',
  );

  arcade.accounts.connect('acme/sales', 'github', ['repo']);
  expect((await use('sales', 'arcade_whoami', { check_connections: true })).result).toMatchObject({
    role: 'sales',
    principal: 'acme/sales',
    connections: { Github: 'connected', Gmail: 'missing' },
  });
  expect((await use('stranger', 'arcade_whoami')).result.role).toBeNull();
  expect((await arcadeAccess(app.core).toolsForRole('sales')).map(({ name }) => name).sort()).toEqual([
    ...['Github.CreateIssue', 'Github.ListIssues', 'Gmail.ListEmails', 'Gmail.WhoAmI'],
  ]);
  expect(app.core.gate.listTools().find(({ name }) => name === 'arcade_execute')?.parameters).toMatchObject({
    required: ['tool'],
    properties: { input: { type: 'object' } },
  });
  expect(arcade.executions).toEqual([]);
});
