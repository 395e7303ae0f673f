import { expect, test } from 'vitest';
import { PROVIDER_TOKEN } from '../../../test/stand-ins/arcade-accounts.ts';
import { ACME, freePort, startWithArcade } from '../../../test/support/arcade.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { GRACE_MS } from '../../../verifier/verifier.ts';

const soon = { timeout: 30_000 };
const isListening = (link = '') =>
  fetch(new URL('/', link)).then(
    () => true,
    () => false,
  );

test("one consent asks for the scopes of all of a role's tools at a provider, and for no others", async () => {
  const { app, arcade } = await startWithArcade();
  const connect = () => app.invoke('arcade.connect', { toolkit: 'gmail' });
  const [signIns, again] = await Promise.all([connect(), connect()]);
  expect(signIns.map(({ principal, apps, scopes }) => [principal, apps.join(), scopes.join(' ')])).toEqual([
    ['acme/support', 'Gmail,GoogleDocs', 'drive.file gmail.compose gmail.readonly gmail.send userinfo.email'],
    ['acme/sales', 'Gmail', 'gmail.readonly userinfo.email'],
    ['acme/night', 'Gmail', 'gmail.compose gmail.readonly gmail.send userinfo.email'],
  ]);
  expect(again).toEqual(signIns);
  expect(arcade.accounts.flows).toHaveLength(3);
});

test("a shared principal gets one of Arcade's own links for each provider, and no token is kept", async () => {
  const policy = { ...ACME, shared_principal: 'me@example.com' };
  const { app, arcade, notices } = await startWithArcade({ policy, arcade: { verifierUrl: undefined } });
  const signIns = await app.invoke('arcade.connect', {});
  expect(signIns.map(({ provider }) => provider).sort()).toEqual(['github', 'google']);
  for (const { link } of signIns) {
    expect(link).toContain(arcade.url);
    await fetch(link!, { method: 'POST' });
  }
  await expect.poll(() => notices.length, soon).toBe(2);
  const { output } = await app.agent('sales').slash('arcade connect');
  expect(output).toContain('Github as sales (me@example.com): connected');
  expect(filesHolding(app.home, PROVIDER_TOKEN)).toEqual([]);
});

test('a policy with no catalog connects too, with definitions fetched as they are needed', async () => {
  const policy = {
    toolkits: { mail: ['Gmail'] },
    connect: { mail: 'Gmail.WhoAmI' },
    rules: [{ tool: 'Gmail.List*', verb: 'look' }],
    roles: { sales: { grants: [{ toolkit: 'mail', verbs: ['look'] }] } },
  };
  const { app } = await startWithArcade({ policy, synced: false });
  expect(await app.invoke('arcade.connect', {})).toMatchObject([
    { scopes: ['gmail.readonly', 'userinfo.email'] },
  ]);
});

test('an agent gets only links that its own role is granted, and none while halted', async () => {
  const { app, use } = await startWithArcade();
  expect((await use('sales', 'arcade_authorize', { toolkit: 'Stripe' })).error).toBe(
    'Role sales is granted nothing in Stripe.',
  );
  expect((await use('stranger', 'arcade_authorize', { toolkit: 'Gmail' })).error).toContain('no role');
  expect((await use('treasurer', 'arcade_authorize', { toolkit: 'Stripe' })).result.status).toBe(
    'no_sign_in_needed',
  );
  const { result } = await use('sales', 'arcade_authorize', { toolkit: 'Github' });
  expect(result).toMatchObject({ principal: 'acme/sales', url: expect.stringContaining('?start=') });
  expect(filesHolding(app.home, new URL(result.url).search)).toEqual([]);

  expect((await app.agent('sales').slash('arcade connect gmail')).output).not.toContain('support');
  expect((await app.agent('sales').slash('arcade connect --role support')).exit_code).toBe(1);
  const { output } = await app.agent('default').slash('arcade connect');
  expect(output.match(/acme\/\w+/g)).toEqual(['acme/support']);
  expect(output).toContain('Roles screen');
  expect((await app.agent('default').slash('arcade connect --role sales')).exit_code).toBe(1);
  await app.invoke('halt', {});
  expect((await use('sales', 'arcade_authorize', { toolkit: 'Github' })).error).toContain('halted');
  expect((await app.agent('sales').slash('arcade connect')).output).toContain('halted');
});

test("a change of the verifier's address ends every consent, and the next link uses it", async () => {
  const { app, arcade } = await startWithArcade();
  const start = async () =>
    (await app.invoke('arcade.connect', { role: 'sales', toolkit: 'Github' }))[0]?.link;
  const first = await start();
  const port = await freePort();
  arcade.options.verifierUrl = `http://127.0.0.1:${port}`;
  await app.invoke('arcade.configure', { verifier_port: port });
  expect(await start()).toContain(`:${port}/`);
  expect(await isListening(first)).toBe(false);
});

test.each([
  ['arcade.configure', { verifier_public_url: 'https://elsewhere.example' }],
  ['catalog.import', { text: '{"verbs": {"Own.Frobnicate": "look"}}' }],
  ['catalog.accept', { changes: [] }],
  ['catalog.status', {}],
])('%s is refused to an agent, with no card', async (name, input) => {
  const { app } = await startWithArcade({ synced: false });
  const { body } = await app.agent().send('POST', `/v1/commands/${name}`, input);
  expect([body.error.code, app.core.cards.list()]).toEqual(['forbidden', []]);
});

test('the verifier stops listening when a consent expires or fails', async () => {
  const clock = fakeClock();
  const { app, arcade, notices } = await startWithArcade({ clock });
  const start = async () =>
    (await app.invoke('arcade.connect', { role: 'sales', toolkit: 'Github' }))[0]?.link;
  const first = await start();
  expect(await isListening(first)).toBe(true);
  clock.advance(15 * 60_000);
  expect(await (await fetch(first!)).text()).toContain('has expired');
  clock.advance(GRACE_MS);
  await expect.poll(() => isListening(first), soon).toBe(false);

  const second = await start();
  expect(second).not.toBe(first);
  arcade.accounts.settle(arcade.accounts.flows[1]!, 'failed');
  await expect.poll(() => notices.length, soon).toBe(1);
  clock.advance(GRACE_MS);
  await expect.poll(() => isListening(second), soon).toBe(false);
  expect(notices.map(({ title }) => title)).toEqual(['Could not connect Github as sales']);
});

test('a missing sign-in tells the founder once, and leads to the role', async () => {
  const { app, arcade, execute, notices } = await startWithArcade({ arcade: { missingSignIn: 'forbidden' } });
  expect((await execute('sales', 'Gmail.ListEmails')).outcome).toBe('authorization_required');
  await execute('sales', 'Gmail.WhoAmI');
  expect(notices).toMatchObject([
    { title: 'Connect Gmail as sales', route: { screen: 'roles', id: 'sales' } },
  ]);

  const gmail = async () =>
    (await app.invoke('arcade.connections', {})).roles[1]?.cells.find((cell) => cell.app === 'gmail')?.state;
  arcade.accounts.connect('acme/support', 'google', ['gmail.readonly']);
  expect(await gmail()).toBe('missing');
  arcade.accounts.connect('acme/sales', 'google', ['gmail.readonly']);
  expect(await gmail()).toBe('partial');
  arcade.accounts.connect('acme/sales', 'google', ['gmail.readonly', 'userinfo.email']);
  expect(await gmail()).toBe('connected');
  await app.invoke('arcade.disconnect', { role: 'sales', toolkit: 'Gmail' });
  expect(arcade.accounts.connections.map(({ user_id }) => user_id)).toEqual(['acme/support']);
});

test('the arcade group has every command of the plugin that it replaces, and resuming takes a card', async () => {
  const { app } = await startWithArcade();
  const { output } = await app.agent().slash('arcade --help');
  for (const name of ['status', 'audit', 'connect', 'halt', 'resume', 'templates', 'found', 'mode'])
    expect(output).toMatch(new RegExp(`^  ${name} `, 'm'));
  await app.agent().slash('arcade halt going out');
  await app.agent().slash('arcade resume');
  expect(app.core.halt.current?.reason).toBe('going out');
  await app.answer(true);
  expect(app.core.halt.current).toBeUndefined();
});
