import { once } from 'node:events';
import { connect as connectHttp2, createSecureServer } from 'node:http2';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { expect, it, onTestFinished } from 'vitest';
import { MINUTE } from '../../../engine/durations.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { pairLaptop } from '../../../test/support/laptop.ts';
import { listening } from '../../../test/support/loopback-server.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { startTunnel } from '../../../test/support/tunnel.ts';
import { ask, openSession, openStream } from '../../clients/remote/session.ts';
import { offerBackup, saveBackup } from '../../clients/transfers.ts';
import { parseLink } from '../../protocol/pairing.ts';
import { newTlsIdentity } from '../../system/tls-identity.ts';
import { leaveStopFile } from '../halt/stop-files.ts';

const policy = {
  rules: [{ tool: 'publish', toolkit: 'site', verb: 'ship' }],
  roles: { default: { grants: [{ toolkit: 'site', verbs: ['ship'] }] } },
};

async function startServer(options = {}) {
  const app = await startService({ policy, founderAt: 'nowhere', ...options });
  const invite = async (listen?: string) => (await app.invoke('devices.pair', { listen })).link;
  const listing = () => app.invoke('devices.list', {});
  return { app, invite, listing };
}

const isOpen = ({ host, port }) => {
  const socket = connect(port, host);
  return once(socket, 'connect').then(
    () => (socket.destroy(), true),
    () => false,
  );
};

it('listens only while a link is good or a computer is paired, and on loopback unless told otherwise', async () => {
  needs('linux');
  const clock = fakeClock();
  const { app, invite, listing } = await startServer({ clock });
  expect(await listing()).toEqual({ devices: [] });
  const unused = await invite();
  const { address } = parseLink(unused);
  expect([address.host, await isOpen(address)]).toEqual(['127.0.0.1', true]);
  clock.jump(10 * MINUTE);
  await expect(pairLaptop(unused)).rejects.toThrow('over ten minutes old');
  clock.advance(10 * MINUTE);
  await expect.poll(() => isOpen(address)).toBe(false);

  const link = await invite('127.0.0.2');
  const { paired, connected, gate } = await pairLaptop(link);
  expect(await isOpen({ ...paired.address, host: '127.0.0.1' })).toBe(false);
  await app.restart(() => expect.poll(() => gate.problem).toBeDefined());
  await connected();
  await app.invoke('devices.revoke', { device: paired.deviceId });
  await expect.poll(() => isOpen(paired.address)).toBe(false);
  expect(filesHolding(app.home, parseLink(link).code)).toEqual([]);
});

it('names an address that cannot be used, and goes on listening where it did', async () => {
  const { invite, listing } = await startServer();
  const { paired } = await pairLaptop(await invite());
  await expect(invite('not an address')).rejects.toThrow('is not an address');
  await expect(invite('203.0.113.9')).rejects.toThrow('this machine has no such address');
  expect((await listing()).address).toBe(`127.0.0.1:${paired.address.port}`);
  expect(await isOpen(paired.address)).toBe(true);
});

it('lets a paired computer answer, and names it on the receipt', async () => {
  const { app, invite } = await startServer();
  const { gate, events, paired } = await pairLaptop(await invite());
  const { call_id } = await app.agent().call('publish', JSON.parse('{"__proto__": "home"}'));
  await expect.poll(() => events.map(({ type }) => type)).toContain('card-raised');
  const [card] = await gate.invoke('cards.list', {});
  expect(Object.keys(card.input)).toEqual(['__proto__']);
  await gate.invoke('cards.answer', { id: card.id, approve: true, surface: 'notification' });
  expect((await app.agent().wait(call_id)).state).toBe('approved');
  expect((await app.receipts())[0].approver).toMatchObject({
    device: paired.deviceId,
    device_name: hostname(),
  });
  await expect(gate.invoke('cards.answer', { id: card.id, approve: true })).rejects.toMatchObject({
    code: 'card_settled',
  });
  await gate.invoke('halt', {});
  expect(app.core.halt.current?.by).toBe(`the founder (${hostname()})`);
});

it('gives nothing to a badge, a stranger, a wrong code or a used link', async () => {
  const { app, invite, listing } = await startServer();
  const link = await invite();
  const { address, pin, code } = parseLink(link);
  await expect(pairLaptop(link.replace(code, 'x'.repeat(32)))).rejects.toMatchObject({
    code: 'invalid_link',
  });
  await pairLaptop(link);
  await expect(pairLaptop(link)).rejects.toThrow('has been used');

  const stranger = await openSession(address, { identity: await newTlsIdentity(), gatePin: pin });
  onTestFinished(() => stranger.destroy());
  for (const name of ['status', 'cards.list', 'resume', 'devices.pair'])
    await expect(ask(stranger, `commands/${name}`, {})).rejects.toMatchObject({ code: 'forbidden' });
  await expect(openStream(stranger, 'events')).rejects.toMatchObject({ code: 'forbidden' });

  // With no key at all, not even a good code pairs.
  const fresh = parseLink(await invite()).code;
  const keyless = connectHttp2(`https://127.0.0.1:${address.port}`, { rejectUnauthorized: false });
  onTestFinished(() => keyless.destroy());
  for (const [path, body] of [
    ['commands/status', '{}'],
    ['pair', JSON.stringify({ code: fresh, name: 'agent' })],
  ]) {
    const headers = { ':method': 'POST', ':path': `/v1/${path}`, 'content-length': body.length };
    const request = keyless.request({ ...headers, authorization: `Bearer ${app.badges.default}` }).end(body);
    expect((await once(request, 'response'))[0][':status']).toBe(403);
  }
  expect((await listing()).devices).toHaveLength(1);
});

it('sends nothing to a server with another key', async () => {
  const { invite } = await startServer();
  const link = await invite();
  const heard = [];
  const impostor = createSecureServer(await newTlsIdentity()).on('stream', (_, headers) =>
    heard.push(headers),
  );
  const address = `:${await listening(impostor)}`;
  await expect(pairLaptop(link, address)).rejects.toThrow('has another key');

  // The link is still good, and a gate that is swapped later is refused too.
  const { gate, paired } = await pairLaptop(link);
  paired.address.port = Number(address.slice(1));
  gate.reconnect();
  await expect.poll(() => gate.problem).toContain('has another key');
  await expect(gate.invoke('arcade.setKey', { key: 'arc_secret' })).rejects.toMatchObject({
    code: 'unreachable',
  });
  expect(heard).toEqual([]);
});

it('cuts off a revoked computer at once, with any link that it had asked for, and no other', async () => {
  const { app, invite, listing } = await startServer();
  const [lost, kept] = [await pairLaptop(await invite()), await pairLaptop(await invite())];
  expect((await kept.gate.invoke('devices.list', {})).devices).toMatchObject([
    { name: hostname(), isConnected: true, isAsking: false },
    { name: `${hostname()} 2`, isConnected: true, isAsking: true },
  ]);
  const { link } = await lost.gate.invoke('devices.pair', {});
  await kept.gate.invoke('devices.revoke', { device: hostname() });
  await expect.poll(() => lost.gate.problem).toContain('not paired');
  await expect(pairLaptop(link)).rejects.toThrow('has been used');
  await app.restart();
  await expect
    .poll(async () => (await listing()).devices)
    .toMatchObject([{ id: kept.paired.deviceId, isConnected: true }]);
});

it('obeys a revocation that was left as a file before the next command', async () => {
  const { app, invite } = await startServer();
  const { gate, paired } = await pairLaptop(await invite());
  await app.invoke('halt', {});
  leaveStopFile(app.home, { kind: 'device', name: paired.deviceId });
  await expect(gate.invoke('resume', {})).rejects.toThrow();
  expect([app.core.halt.current?.by, app.core.pairedDevices.list()]).toEqual(['the founder', []]);
});

it('keeps a card for a laptop that sleeps, which then catches up without hearing of settled ones', async () => {
  const { app, invite } = await startServer();
  const link = await invite();
  const tunnel = await startTunnel(() => connect(parseLink(link).address.port, '127.0.0.1'));
  onTestFinished(tunnel.close);
  const { gate, events } = await pairLaptop(link, `:${tunnel.port}`);
  await expect.poll(() => events.length).toBeGreaterThan(0);
  tunnel.cut();
  tunnel.mend();
  tunnel.cut();
  await expect.poll(() => app.core.devices.canAnswer()).toBe(false);

  const [gone, waiting] = [
    await app.agent().call('publish', { page: 1 }),
    await app.agent().call('publish', { page: 2 }),
  ];
  expect(waiting.state).toBe('waiting');
  await app.agent().withdraw(gone.call_id);
  app.core.events.emit({ type: 'notice', title: 'News', body: '', route: { screen: 'drift' } });
  events.length = 0;
  tunnel.mend();
  await expect.poll(() => events.map(({ type }) => type)).toEqual(['notice', 'missed']);
  expect(await gate.invoke('cards.list', {})).toMatchObject([{ input: { page: 2 } }]);
});

it('lets no agent pair, and gives a script a link only on a card', async () => {
  const { app, listing } = await startServer();
  const asScript = () => app.service.request('devices.pair', {}, { kind: 'cli' });
  await expect(asScript()).rejects.toThrow('Nobody is there to approve this');
  for (const name of ['devices.pair', 'devices.list', 'phone.offer', 'phone.connect'])
    expect((await app.agent().send('POST', `/v1/commands/${name}`, {})).status).toBe(403);
  for (const line of ['pair', 'telegram connect', 'service install'])
    expect(await app.agent().slash(line)).toMatchObject({ exit_code: 2 });
  for (const command of [
    'countersign pair',
    'countersign service stop',
    'echo x >> ~/.config/systemd/user/countersign.service',
    `cat ${app.home}/secrets/*`,
  ])
    expect([command, (await app.agent().call('terminal', { command })).code]).toEqual([command, 'protected']);

  const desk = app.service.connect({ id: 'desk', surfaces: ['window'] });
  const { cardId } = await asScript();
  expect(await listing()).toEqual({ devices: [] });
  await desk.invoke('cards.answer', { id: cardId, approve: true });
  expect(await app.core.requests.outcomeOf(cardId)).toMatchObject({
    output: { link: expect.stringMatching(/^countersign:/) },
  });
});

it('stays connected through a restore, which brings no revoked computer back', async () => {
  const { app, invite, listing } = await startServer();
  const [lost, kept] = [await pairLaptop(await invite()), await pairLaptop(await invite())];
  const { path } = await saveBackup(kept.gate.invoke, scratch());
  await app.invoke('devices.revoke', { device: lost.paired.deviceId });
  const copy = { path: await offerBackup(kept.gate.invoke, path) };
  const { fingerprint } = await kept.gate.invoke('backup.review', copy);
  await kept.gate.invoke('backup.restore', { ...copy, fingerprint });
  expect((await listing()).devices).toMatchObject([{ id: kept.paired.deviceId, isConnected: true }]);
});
