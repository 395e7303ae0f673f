import { readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { agentAt } from '../../../test/support/agent.ts';
import { needs } from '../../../test/support/needs.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';

const start = () => startService({ policy: SHOP, profiles: SHOP_PROFILES });
const CALL = { call_id: 'c1', tool: 'Shop.List', input: {} };

function post(url: string, headers: Record<string, string>, body: string) {
  return new Promise((resolve, reject) => {
    request(`${url}/v1/calls`, { method: 'POST', headers }, async (response) => {
      const { error } = (await json(response)) as { error?: { code: string; message: string } };
      resolve([response.statusCode, error && `${error.code}: ${error.message}`]);
    })
      .on('error', reject)
      .end(body);
  });
}

test('bad requests get their status and their cause', async () => {
  const { url, badges, home, receipts } = await start();
  const badge = { Authorization: `Bearer ${badges.default}` };
  const call = (change: object) => JSON.stringify({ ...CALL, ...change });
  const cases: [Record<string, string>, string, number, RegExp][] = [
    [{}, call({}), 401, /no badge/],
    [{ Authorization: 'Bearer csb_wrong' }, call({}), 401, /not valid/],
    [
      { Authorization: `Bearer ${readFileSync(join(home, 'cli.token'), 'utf8')}` },
      call({}),
      401,
      /needs a badge/,
    ],
    [{ ...badge, Origin: 'null' }, call({}), 403, /web pages/],
    [{ ...badge, Host: '127.0.0.1.example.test' }, call({}), 403, /Host/],
    [badge, '{', 400, /not JSON/],
    [badge, '[]', 400, /must be a set of keys and values/],
    [badge, call({ input: [] }), 400, /input: Expected a JSON object/],
    [badge, call({ call_id: undefined }), 400, /call_id/],
    [badge, call({ origin: 'moon' }), 400, /origin/],
    [badge, call({ tool: 'a\u202eb' }), 400, /invisible/],
    [badge, `{"input":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 400, /nests/],
    [badge, call({ input: { text: 'x'.repeat(8 * 2 ** 20) } }), 413, /8 MiB/],
    [{ ...badge, 'Countersign-Protocol': '2' }, call({}), 409, /version_mismatch/],
  ];
  for (const [headers, body, status, cause] of cases)
    expect(await post(url, headers, body)).toEqual([status, expect.stringMatching(cause)]);
  expect(await receipts()).toEqual([]);
  expect(JSON.parse(readFileSync(join(home, 'endpoint.json'), 'utf8'))).toEqual({ url });
});

test("the data folder is its owner's alone", async () => {
  needs('posix');
  expect(statSync((await start()).home).mode & 0o777).toBe(0o700);
});

test('a call id means one call, and a badge sees only its own', async () => {
  const app = await start();
  const [ops, other] = [app.agent(), app.agent('auto')];
  for (const tool of ['terminal', 'Shop.Send']) {
    const call = { call_id: `id/${tool}`, tool, input: { a: 1, b: 2 } };
    const first = await ops.send('POST', '/v1/calls', call);
    expect(await ops.send('POST', '/v1/calls', { ...call, input: { b: 2, a: 1 }, cwd: null })).toEqual(first);
    expect((await ops.send('POST', '/v1/calls', { ...call, input: {} })).status).toBe(409);
    expect((await ops.send('POST', '/v1/calls', { ...call, work_order: 'w' })).status).toBe(409);
    const path = `/v1/calls/${encodeURIComponent(call.call_id)}`;
    expect((await ops.send('GET', path)).body).toEqual(first.body);
    for (const method of ['GET', 'DELETE']) expect((await other.send(method, path)).status).toBe(404);
  }
  expect(await app.receipts()).toHaveLength(2);
  expect((await other.slash('audit')).output).toBe('No receipts.');
});

test('a poll returns with the answer, and the result completes the receipt', async () => {
  const app = await start();
  const agent = app.agent();
  const { call_id: id } = await agent.call('Shop.Send', { to: 'a' }, { work_order: 'W-1' });
  expect((await agent.report(id, 'ok')).status).toBe(409);
  const polled = agent.wait(id);
  await app.answer(true);
  expect((await polled).state).toBe('approved');
  const claims = await Promise.all([1, 2, 3].map(() => agent.claim(id, 'Shop.Send', { to: 'a' })));
  expect(claims.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  await agent.report(id, 'ok', 'https://shop.test/1');
  expect(await app.receipts()).toMatchObject([
    { call_id: id, role: 'ops', work_order: 'W-1', outcome: 'ok', url: 'https://shop.test/1' },
  ]);
});

test('no command that a badge or the command line can reach loosens anything by itself', async () => {
  const app = await start();
  const cli = agentAt(app.url, readFileSync(join(app.home, 'cli.token'), 'utf8'));
  const waiting = await app.agent().call('Shop.Send');
  const id = app.core.cards.list()[0]!.id;
  for (const caller of [app.agent(), cli]) {
    const send = (name: string, input: object) => caller.send('POST', `/v1/commands/${name}`, input);
    for (const name of ['cards.answer', 'cards.reveal', 'grants.approve', 'policy.save']) {
      expect((await send(name, { id, approve: true, text: '{}' })).status).toBe(403);
    }
    expect((await send('badges.issue', { profile: 'extra' })).body.state).toBe('waiting');
  }
  expect([(await app.agent().wait(waiting.call_id, 0)).state, app.core.badges.list().length]).toEqual([
    'waiting',
    SHOP_PROFILES.length,
  ]);
  for (const line of ['serve', 'init', 'policy check /etc/passwd', 'badge issue x'])
    expect((await app.agent().slash(line)).exit_code).toBe(2);
});

test('a rotated or revoked badge stops working, and revoking voids its cards', async () => {
  const app = await start();
  const { token } = await app.invoke('badges.issue', { profile: 'default' });
  await expect(app.agent().call('terminal')).rejects.toThrow(/401/);
  await agentAt(app.url, token).call('Shop.Send');
  await app.invoke('badges.revoke', { profile: 'default' });
  await expect(agentAt(app.url, token).call('terminal')).rejects.toThrow(/401/);
  expect([app.core.cards.list(), (await app.receipts())[0]?.code]).toEqual([[], 'revoked']);
  expect(app.core.store.database.serialize().includes(token)).toBe(false);
});
