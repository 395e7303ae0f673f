import { describe, expect, it } from 'vitest';
import { startService } from '../../test/support/service.ts';
import { EventLog } from './event-log.ts';

const notice = (body: string) => ({ type: 'notice', title: '', body, route: { screen: 'cards' } }) as const;

function heardBy(log: EventLog, after?: number) {
  const heard = [];
  log.subscribe((json) => heard.push(JSON.parse(json)), after);
  return heard;
}

describe('a client that resumes', () => {
  it('hears each later event once, in order', () => {
    const log = new EventLog(5);
    const all = heardBy(log);
    for (const body of 'abc') log.add(notice(body));
    const [resumed, upToDate] = [heardBy(log, all[0].seq), heardBy(log, all[2].seq)];
    log.add(notice('d'));
    expect(all.map(({ seq }) => seq)).toEqual([5001, 5002, 5003, 5004]);
    expect(resumed).toEqual(all.slice(1));
    expect(upToDate).toEqual(all.slice(3));
  });

  it('is told when what it missed is no longer kept', () => {
    const log = new EventLog(5);
    for (const body of 'abc') log.add(notice(body.repeat(2 ** 20)));
    expect(heardBy(log, 5000)).toEqual([{ type: 'missed', seq: 5003 }]);
    expect(heardBy(log, 5002)).toMatchObject([{ type: 'notice', seq: 5003 }]);
  });

  it.each([4, 6])('is told so after a restart at the time %i', (now) => {
    const log = new EventLog(now);
    log.add(notice('a'));
    expect(heardBy(log, 5001)).toEqual([{ type: 'missed', seq: now * 1000 + 1 }]);
  });

  it('is not sent an input that has been erased', async () => {
    const app = await startService();
    const before = heardBy(app.service.events);
    await app.invoke('settings.set', { card_seconds: 60 });
    await app.agent().call('terminal', { command: 'echo private' });
    const resume = () => JSON.stringify(heardBy(app.service.events, before[0].seq));
    expect(resume()).toContain('echo private');
    await app.invoke('receipts.erase', { ids: [(await app.receipts())[0].id] });
    expect(resume()).not.toContain('echo private');
  });
});
