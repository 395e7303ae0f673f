import { expect, it } from 'vitest';
import { buttonsOf, startWithPhone, STRANGER } from '../../../test/support/phone.ts';
import { dayThatIsDue } from './daily.ts';

it('halts at once, and resumes only on a second answer about that very halt', async () => {
  const { app, phone } = await startWithPhone();
  await phone.say('/resume', 'not halted');
  await phone.say('/Halt@agent_bot from the train', 'All agents are halted');
  expect(app.core.halt.current).toMatchObject({
    reason: 'from the train',
    by: 'the founder (Telegram User 42)',
  });
  const old = await phone.say('/resume', 'Resume all agents');
  expect(buttonsOf(old)).toEqual(['Resume', 'Cancel']);
  await phone.press(old, 'Resume', STRANGER);

  await app.agent().slash('halt something is wrong');
  await phone.message('Halted by default moments ago: something is wrong');
  expect(await phone.press(old, 'Resume')).toContain('halted again');
  expect(app.core.halt.current).toBeDefined();

  const question = await phone.say('/resume', 'Resume all agents');
  expect(await phone.press(question, 'Resume')).toContain('Resumed');
  expect(app.core.halt.current).toBeUndefined();
  await app.invoke('halt', {});
  expect(await phone.press(question, 'Resume')).toContain('no longer waiting');
  await phone.say('/hlat', 'Nothing was done');
  await phone.say('/status', /is halted[^]*No card is waiting/);
});

it('sends Today on request, and once a day', async () => {
  const { app, telegram, phone } = await startWithPhone({ policy: { timezone: 'UTC' } });
  await phone.say('/today', /Today on[^]*Shipped: nothing/);
  await app.invoke('phone.configure', { daily_at: '00:00' });
  const summaries = () => telegram.sent.filter(({ text }) => text.startsWith('Today on')).length;
  await app.restart();
  await expect.poll(() => app.core.store.collection('phone').get('client/daily')).toBeDefined();
  await app.restart();
  await phone.say('/status', 'is running');
  expect(summaries()).toBe(2);
  await expect(app.invoke('phone.configure', { daily_at: '7pm' })).rejects.toThrow('written as 07:30');
});

it("takes the day and the hour from the policy's time zone", () => {
  const now = Date.parse('2026-03-10T22:45:00Z');
  expect(['UTC', 'Asia/Tokyo', 'Asia/Shanghai'].map((zone) => dayThatIsDue(now, '07:30', zone))).toEqual([
    '2026-03-10',
    '2026-03-11',
    undefined,
  ]);
});
