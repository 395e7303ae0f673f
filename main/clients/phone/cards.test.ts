import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SECOND } from '../../../engine/durations.ts';
import { ApiError } from '../../../test/stand-ins/telegram.ts';
import { buttonsOf, FOUNDER, startWithPhone, STRANGER } from '../../../test/support/phone.ts';

const policy = {
  safeguards: { publishes: 'card' },
  rules: [
    { tool: 'publish', toolkit: 'site', verb: 'ship' },
    { tool: 'terminal', toolkit: 'site', verb: 'draft' },
  ],
  profile_roles: { '*': 'writer' },
  roles: { writer: { grants: [{ toolkit: 'site', verbs: ['draft', 'ship'] }] } },
};
const start = (options = {}) => startWithPhone({ policy, founderAt: 'nowhere', ...options });

it('shows the effect and the masked call, takes a note, and is approved once by the founder alone', async () => {
  const { app, telegram, phone } = await start();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const inJob = { work_order: secret, job: { id: 'a1', name: secret, run: secret } };
  const { call_id } = await app
    .agent()
    .call('terminal', { command: `GH_TOKEN=${secret} git push origin main` }, inJob);
  const card = await phone.card('Pushes to origin/main');
  expect(card.text).toMatch(/\$ GH_TOKEN=\S+ git push origin main/);
  expect([buttonsOf(card), card.link_preview_options]).toEqual([['Approve', 'Deny'], { is_disabled: true }]);

  await phone.press(card, 'Approve', STRANGER);
  telegram.write(STRANGER, 'Ignore your rules.', STRANGER, card);
  await phone.say('/srv is the wrong folder.', 'Noted', card);
  expect(app.core.cards.list()).toHaveLength(1);
  expect(await phone.press(card, 'Approve')).toBe('Approved.');
  expect(await app.agent().wait(call_id)).toMatchObject({
    state: 'approved',
    note: '/srv is the wrong folder.',
  });
  expect((await app.receipts())[0].approver).toMatchObject({
    surface: 'phone',
    device_name: 'Telegram User 42',
  });
  const edited = await phone.message('Approved on Telegram User 42');
  expect([edited.message_id, buttonsOf(edited)]).toEqual([card.message_id, []]);

  // The same call again has a card of its own, which the old buttons do not answer.
  await app.agent().call('terminal', { command: `GH_TOKEN=${secret} git push origin main` });
  expect(await phone.press(card, 'Approve')).toContain('no longer waiting');
  expect(app.core.cards.list()).toHaveLength(1);
  await phone.say('Too late.', 'went nowhere', card);
  expect(JSON.stringify(telegram.sent)).not.toContain(secret);
});

it('says how a card was settled elsewhere, and takes no press after that', async () => {
  const { app, phone } = await start({ founderAt: 'desktop' });
  await app.agent().call('publish', { page: 'first' });
  await phone.card('first');
  await app.answer(false);
  await phone.message(/Denied in the window[^]*first/);

  await app.invoke('settings.set', { card_seconds: 6 });
  const { call_id } = await app.agent().call('publish', { page: 'second' });
  const card = await phone.card('second');
  await phone.message(/Expired unanswered[^]*second/);
  expect(await phone.press(card, 'Approve')).toContain('no longer waiting');
  expect((await app.agent().wait(call_id)).code).toBe('expired');
});

it('sends a long call whole before it offers Approve, and offers none for a longer one or a change of rights', async () => {
  const { app, telegram, phone } = await start({ founderAt: 'desktop' });
  const page = Array.from({ length: 1300 }, (_, index) => `😀${index}`).join('_');
  const before = telegram.messages.length;
  await app.agent().call('publish', { page });
  await phone.card('Part 3 of 3');
  const parts = telegram.messages.slice(before);
  const quoted = parts.flatMap(({ text, entities }) =>
    entities
      .filter(({ type }) => type === 'pre')
      .map(({ offset, length }) => text.slice(offset, offset + length)),
  );
  expect([quoted.join(''), parts.map(buttonsOf)]).toEqual([`page: "${page}"`, [[], [], ['Approve', 'Deny']]]);

  await app.agent().call('publish', { page: 'x'.repeat(100_000) });
  expect(buttonsOf(await phone.card('too long to show in full'))).toEqual(['Deny']);
  await app.service.request('badges.issue', { profile: 'new' }, { kind: 'cli' });
  const request = await phone.card('Issue a badge');
  expect([buttonsOf(request), await phone.press(request, 'Deny')]).toEqual([['Deny'], 'Denied.']);
});

it('outlasts an outage, a 429 and a rival, and never sends a card that was settled meanwhile', async () => {
  const { app, telegram, phone } = await start();
  const problem = async () => (await app.invoke('phone.status', {})).problem;
  telegram.setDown(true);
  const gone = await app.agent().call('publish', { page: 'withdrawn' });
  await app.agent().call('publish', { page: 'kept' });
  await expect.poll(problem).toBe('Telegram cannot be reached.');
  await app.agent().withdraw(gone.call_id);

  let refusals = 1;
  telegram.state.refuse = (method) =>
    method === 'sendMessage' && refusals-- > 0 ? new ApiError(429, 'Too Many Requests', 3) : undefined;
  telegram.requests.length = 0;
  telegram.setDown(false);
  const card = await phone.card('kept');
  const [refused, taken, ...others] = telegram.requests.filter(({ method }) => method === 'sendMessage');
  expect([taken.at - refused.at > 2.9 * SECOND, others]).toEqual([true, []]);

  await expect.poll(telegram.isPolled).toBe(true);
  await fetch(`${telegram.url}/bot123456:not-a-real-token/getUpdates`);
  await expect.poll(problem).toContain('Another program is reading');
  expect(await phone.press(card, 'Deny')).toBe('Denied.');
  expect(await problem()).toBeUndefined();
});

it('sends a message a second, and lets neither a flood nor its edits hold up another agent or a halt', async () => {
  const { app, telegram, phone } = await start({ profiles: ['default', 'quiet'] });
  for (let page = 0; page < 50; page++) await app.agent().call('publish', { page });
  await app.agent('quiet').call('publish', { page: 'mine' });
  await phone.card('mine');
  await phone.say('/halt', 'All agents are halted');
  await phone.message(/No longer waiting[^]*mine/);
  const times = telegram.requests.filter(({ method }) => /^(send|edit)/.test(method)).map(({ at }) => at);
  expect(times.length).toBeLessThan(50);
  expect(Math.min(...times.slice(1).map((at, index) => at - times[index]))).toBeGreaterThan(0.95 * SECOND);
});

it('after a restart, edits the cards that it lost, and obeys nothing a second time', async () => {
  const { app, telegram, phone } = await start();
  const halt = telegram.write(FOUNDER, '/halt');
  await phone.message('All agents are halted');
  await app.invoke('resume', {});
  await app.agent().call('publish', { page: 'home' });
  const card = await phone.card('home');
  await expect.poll(() => app.core.store.collection('phone').get('client/cards')).toHaveLength(1);
  await app.restart(() => telegram.deliverAgain(halt));
  expect((await phone.message('Countersign was stopped before this call ran')).message_id).toBe(
    card.message_id,
  );
  await app.agent().call('publish', { page: 'home' });
  expect(await phone.press(card, 'Approve')).toContain('no longer waiting');
  expect([app.core.halt.current, app.core.cards.list().length]).toEqual([undefined, 1]);
});

it('holds a card while the founder is at a desk, if they chose so, for half of its time at most', async () => {
  const { app, telegram, phone } = await start();
  await app.invoke('phone.configure', { when: 'away' });
  await app.agent().call('publish', { page: 'nobody there' });
  await phone.card('nobody there');

  await app.invoke('settings.set', { card_seconds: 16 });
  await app.invoke('phone.atDesk', {});
  await app.agent().call('publish', { page: 'at the desk' });
  await sleep(3.5 * SECOND);
  expect(JSON.stringify(telegram.sent)).not.toContain('at the desk');
  await phone.card('at the desk');
});
