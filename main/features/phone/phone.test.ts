import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MINUTE } from '../../../engine/durations.ts';
import { BOT_TOKEN } from '../../../test/stand-ins/telegram.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { FOUNDER, startWithPhone, STRANGER } from '../../../test/support/phone.ts';

function writeInHermes(env, path, content) {
  mkdirSync(join(env.HERMES_HOME, 'profiles/cio'), { recursive: true });
  writeFileSync(join(env.HERMES_HOME, path), content);
}

it('pairs whoever sends the code first, in private, and nobody after them', async () => {
  const { app, telegram, phone, connect } = await startWithPhone({ isPaired: false });
  const link = await connect(
    `Use this token to access the HTTP API:\r\n${BOT_TOKEN}\r\nKeep your token secure`,
  );
  expect(link).toMatch(/^https:\/\/t\.me\/agent_bot\?start=[\w-]{32}$/);
  const code = new URL(link).searchParams.get('start');
  telegram.write(STRANGER, '/start guess');
  telegram.write(STRANGER, `/start ${code}`, -100);
  phone.open(link);
  phone.open(link, STRANGER);
  telegram.write(STRANGER, '/halt');
  await phone.say('/status', 'is running');
  expect(new Set(telegram.sent.map(({ chat }) => chat))).toEqual(new Set([FOUNDER]));
  expect(await app.invoke('phone.status', {})).toMatchObject({
    bot: 'agent_bot',
    device: 'Telegram User 42',
  });
  expect([BOT_TOKEN, code].flatMap((secret) => filesHolding(app.home, secret))).toEqual([]);
});

it('forgets a bot whose link was not opened in ten minutes', async () => {
  const clock = fakeClock();
  const { app, telegram, phone, connect } = await startWithPhone({ isPaired: false, clock });
  const link = await connect();
  await expect.poll(telegram.isPolled).toBe(true);
  clock.jump(10 * MINUTE);
  phone.open(link);
  await expect.poll(() => telegram.requests.filter(({ method }) => method === 'getUpdates').length).toBe(2);
  clock.advance(10 * MINUTE);
  await expect.poll(telegram.isPolled).toBe(false);
  expect([app.core.pairedDevices.list(), await app.core.keychain.get('phone-token')]).toEqual([
    [],
    undefined,
  ]);
});

it("refuses what is no token, a wrong one, one with a webhook, and Hermes's own without using it", async () => {
  const { app, telegram, connect } = await startWithPhone({ isPaired: false });
  await expect(connect('agent_bot')).rejects.toThrow("not a bot's token");
  await expect(connect('123456:wrong')).rejects.toThrow("does not accept the bot's token");
  telegram.state.webhook = 'https://example.com/hook';
  await expect(connect()).rejects.toThrow('has a webhook');
  telegram.requests.length = 0;
  writeInHermes(
    app.env,
    'profiles/cio/.env',
    Buffer.from(`\ufeffexport TELEGRAM_BOT_TOKEN="${BOT_TOKEN}"\r\n`, 'utf16le'),
  );
  await expect(connect()).rejects.toThrow('the .env of the profile cio');
  expect(telegram.requests).toEqual([]);
});

it('stops the bot once Hermes is given its token, and says so', async () => {
  const clock = fakeClock();
  const { app, telegram } = await startWithPhone({ clock });
  writeInHermes(app.env, 'config.yaml', `platforms: { telegram: { token: "${BOT_TOKEN}" } }`);
  clock.advance(MINUTE);
  await expect.poll(telegram.isPolled).toBe(false);
  expect(await app.invoke('status.gaps', {})).toContainEqual(
    expect.stringContaining("Hermes holds this bot's token"),
  );
  writeInHermes(app.env, 'config.yaml', '');
  clock.advance(MINUTE);
  await expect.poll(async () => (await app.invoke('phone.status', {})).problem).toBeUndefined();
});

it("keeps the token out of a script's request, which needs a card", async () => {
  const { app } = await startWithPhone({ isPaired: false });
  const asScript = (name, input) => app.service.request(name, input, { kind: 'cli' });
  const { output } = await asScript('phone.offer', { token: BOT_TOKEN });
  expect(await asScript('phone.connect', { offer: output.offer })).toMatchObject({ state: 'waiting' });
  expect(JSON.stringify(app.core.cards.list())).toContain('Telegram can read every card');
  expect([filesHolding(app.home, BOT_TOKEN), (await app.invoke('phone.status', {})).bot]).toEqual([
    [],
    undefined,
  ]);
  await app.restart();
  expect(app.core.cards.list()).toEqual([]);
});

it('lets the phone do nothing but answer and stop, and nothing once it is revoked', async () => {
  const { app, telegram } = await startWithPhone();
  const [{ id }] = app.core.pairedDevices.list();
  const asPhone = app.service.connect({ id, kind: 'phone', surfaces: ['phone'] });
  for (const name of [
    'policy.save',
    'badges.issue',
    'devices.pair',
    'cards.reveal',
    'grants.approve',
    'cards.answerLasting',
  ])
    await expect(asPhone.invoke(name, {})).rejects.toMatchObject({ code: 'forbidden' });
  const { cardId } = await app.service.request('badges.issue', { profile: 'new' }, { kind: 'cli' });
  await expect(
    asPhone.invoke('cards.answer', { id: cardId, approve: true, surface: 'phone' }),
  ).rejects.toThrow('only on a desktop');

  await app.invoke('devices.revoke', { device: id });
  await expect(asPhone.invoke('halt', {})).rejects.toThrow('revoked');
  await expect.poll(telegram.isPolled).toBe(false);
  expect(await app.core.keychain.get('phone-token')).toBeUndefined();
});
