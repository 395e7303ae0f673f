import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { defineTool, SAMPLE_TOOLS } from '../../../test/stand-ins/arcade-tools.ts';
import { ACME, startWithArcade } from '../../../test/support/arcade.ts';
import type { ToolRecord } from './tool-record.ts';

type Rig = Awaited<ReturnType<typeof startWithArcade>>;

const GMAIL_LOOKS = ['gmail.readonly', 'userinfo.email'];
const grid = ({ app }: Rig) => app.invoke('arcade.connections', {});
const cellOf = async (rig: Rig, role: string, toolkit: string) =>
  (await grid(rig)).roles.find(({ name }) => name === role)?.cells.find(({ app }) => app === toolkit);
const withRoles = (roles: object) => JSON.stringify({ ...ACME, profile_roles: {}, roles });

test("a connection counts for its vendor's apps, whatever its provider is called and on whichever page", async () => {
  const rig = await startWithArcade();
  const { accounts } = rig.arcade;
  accounts.providers.unshift(
    ...Array.from({ length: 120 }, (_, n) => ({ id: `p${n}`, provider_id: `v${n}` })),
  );
  accounts.connect('acme/sales', 'github', ['repo']);
  accounts.connect('acme/sales', 'google', [...GMAIL_LOOKS, 'calendar']).connection_status = 'inactive';
  const { result } = await rig.use('sales', 'arcade_whoami', { check_connections: true });
  expect(result.connections).toEqual({ Github: 'connected', Gmail: 'missing' });

  accounts.connect('acme/sales', 'google', ['calendar']);
  const [signIn] = await rig.app.invoke('arcade.connect', { role: 'sales', toolkit: 'gmail' });
  expect(signIn?.scopes).toEqual([...GMAIL_LOOKS, 'calendar']);
});

test.each(['this release', 'the first release'])(
  'a tool that names only an instance connects by that id, as stored by %s',
  async (release) => {
    const xero = {
      ...defineTool('Xero.ListInvoices'),
      requirements: { authorization: { id: 'arcade-xero' } },
    };
    const policy = withRoles({ sales: { grants: [{ toolkit: 'xero', verbs: ['look'] }] } });
    const rig = await startWithArcade({ policy, arcade: { tools: [xero] } });
    const records = rig.app.core.store.collection<ToolRecord>('arcade-tools');
    if (release === 'the first release') {
      for (const [key, record] of records.entries())
        records.set(key, {
          ...record,
          signIn: { provider: 'arcade-xero', providerType: 'oauth2', scopes: [] },
        });
    }
    await rig.app.invoke('arcade.connect', {});
    rig.arcade.accounts.settle(rig.arcade.accounts.flows[0]!, 'completed');
    expect((await cellOf(rig, 'sales', 'xero'))?.state).toBe('connected');
  },
);

test('Disconnect removes inactive connections too, and works once the grant is gone', async () => {
  const { app, arcade } = await startWithArcade();
  arcade.accounts.providers.push({ id: 'own-google', provider_id: 'google' });
  arcade.accounts.connect('acme/treasurer', 'google', GMAIL_LOOKS);
  arcade.accounts.connect('acme/treasurer', 'own-google', GMAIL_LOOKS).connection_status = 'inactive';
  arcade.accounts.connect('acme/treasurer', 'github', []);
  expect(await app.invoke('arcade.disconnect', { role: 'treasurer', toolkit: 'Gmail' })).toEqual({
    removed: 2,
  });
  expect(arcade.accounts.connections.map(({ provider_id }) => provider_id)).toEqual(['acme-app']);
});

test('the sign-ins of a removed grant and of a removed role stay in view, and can be ended', async () => {
  const rig = await startWithArcade();
  const { app, arcade } = rig;
  arcade.accounts.connect('acme/sales', 'github', ['repo']);
  arcade.accounts.connect('acme/sales', 'google', GMAIL_LOOKS);
  arcade.accounts.connect('acme/night', 'google', GMAIL_LOOKS);
  expect((await grid(rig)).otherSignIns).toEqual([]);
  app.core.policy.accept(withRoles({ sales: { grants: [{ toolkit: 'gmail', verbs: ['look'] }] } }));
  await app.restart();
  expect((await grid(rig)).otherSignIns).toEqual([
    { principal: 'acme/sales', provider: 'github', roles: ['sales'] },
    { principal: 'acme/night', provider: 'google', roles: [] },
  ]);
  await app.invoke('arcade.disconnectProvider', { principal: 'acme/night', provider: 'google' });
  expect(arcade.accounts.connections.map(({ user_id }) => user_id)).toEqual(['acme/sales', 'acme/sales']);
});

test('a key that may not use the admin routes gives "unknown", and can still connect', async () => {
  const rig = await startWithArcade({ arcade: { refusesAdmin: true } });
  expect(await cellOf(rig, 'sales', 'gmail')).toMatchObject({
    state: 'unknown',
    problem: expect.stringContaining('403'),
  });
  const [signIn] = await rig.app.invoke('arcade.connect', { role: 'sales', toolkit: 'gmail' });
  expect(signIn?.link).toContain('?start=');
});

test.each([
  ['another address', {}, 'http://localhost:1/verify', /sends sign-ins to http:\/\/localhost:1\/verify/],
  ["Arcade's own, for a role's principal", {}, undefined, /own verifier does not know acme\/sales/],
  ['ours, for a shared principal', { shared_principal: 'me@example.com' }, 'ours', /choose Arcade's own/],
])('no link is given while the verifier is %s', async (_, change, verifierUrl, message) => {
  const { app, arcade } = await startWithArcade({ policy: { ...ACME, ...change } });
  if (verifierUrl !== 'ours') arcade.options.verifierUrl = verifierUrl;
  await expect(app.invoke('arcade.connect', { role: 'sales', toolkit: 'gmail' })).rejects.toThrow(message);
});

test("a gateway's tool is decided as itself when Hermes has cut its name", async () => {
  const long = 'Gmail.ListEmailsByHeaderAcrossEveryLabelAndMailboxOfTheUser';
  const tools = [...SAMPLE_TOOLS, defineTool(long), defineTool(`${long}Too`)];
  const { app } = await startWithArcade({ arcade: { tools } });
  for (const tool of [long, `${long}Too`]) {
    const whole = `mcp__arcade__${tool.replace('.', '_')}`;
    const cut = `${whole.slice(0, 55)}_${createHash('sha256').update(whole).digest('hex').slice(0, 8)}`;
    await app.agent('sales').call(cut);
    expect((await app.receipts())[0]).toMatchObject({ tool, hermes_tool: cut, verb: 'look' });
  }
});

test("a result's numbers reach the agent and the receipt as Arcade wrote them", async () => {
  const { app, arcade } = await startWithArcade();
  const value = '{"id":1234567890123456789,"price":1.10}';
  arcade.failNext({ status: 200, body: `{"success":true,"output":{"value":${value}}}` });
  const { call_id } = await app.agent().call('Gmail.WriteDraftEmail');
  const headers = { Authorization: `Bearer ${app.badges.default}` };
  const answer = await fetch(`${app.url}/v1/calls/${call_id}/execute`, { method: 'POST', headers });
  expect(await answer.text()).toContain(value);
  expect((await app.receipts())[0]?.artifact_id).toBe('1234567890123456789');
});
