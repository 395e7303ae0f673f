import { describe, expect, it } from 'vitest';
import { describeCost } from '../../protocol/wording/cost.ts';
import { DOOR } from '../../../floor/frame.ts';
import { LiveFeed } from '../../../floor/live.ts';
import { Playback } from '../../../floor/playback.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { startService } from '../../../test/support/service.ts';

const policy = {
  principal_prefix: 'acme',
  toolkits: { mail: ['Mail'] },
  rules: [
    { tool: 'Mail.List', verb: 'look' },
    { tool: 'read_mail', toolkit: 'mail', verb: 'look' },
    { tool: 'send_mail', toolkit: 'mail', verb: 'ship' },
  ],
  profile_roles: { 'writer-*': 'writer' },
  roles: { writer: { grants: [{ toolkit: 'mail', verbs: ['look', 'ship'] }] }, intern: {} },
};

async function office() {
  const clock = fakeClock();
  const app = await startService({ policy, profiles: ['writer-1', 'writer-2', 'intern'], clock });
  const live = new LiveFeed();
  return {
    app,
    clock,
    report: (profile: string, ...items: object[]) =>
      app.agent(profile).send('POST', '/v1/activity', { items }),
    /** The room as a viewer has it after `milliseconds` more. */
    async watch(milliseconds = 0) {
      const update = await app.invoke('floor.feed', { after: live.cursor });
      live.accept(update, clock.now());
      clock.advance(milliseconds);
      const frame = live.frame(clock.now());
      return {
        ...frame,
        ...update,
        worker: (name: string) => frame.workers.find(({ profile }) => profile === name)!,
      };
    },
  };
}

describe('the live feed', () => {
  it('seats every badge, then follows calls, cards and halts', async () => {
    const { app, watch } = await office();
    expect((await watch()).workers.map(({ profile, role }) => `${profile} ${role}`)).toEqual([
      'intern intern',
      'writer-1 writer',
      'writer-2 writer',
    ]);
    await app.agent('writer-1').call('send_mail');
    await app.agent('intern').call('send_mail');
    const busy = await watch(3500);
    expect(busy.fresh).toBe(false);
    expect(busy.worker('writer-1')).toMatchObject({
      spot: DOOR,
      waiting: { receipt: app.core.cards.list()[0].receiptId },
    });
    expect(busy.worker('intern').stamp).toMatchObject({ verdict: 'denied', code: 'no_grant' });

    await app.invoke('role.pause', { role: 'intern' });
    await app.invoke('halt', {});
    await app.invoke('role.resume', { role: 'intern' });
    expect(await watch(500)).toMatchObject({ halted: true, tally: { waiting: 0, denied: 2 } });
  });

  it('opens on a card that is older than the receipts it reads back', async () => {
    const { app, watch } = await office();
    await app.agent('writer-1').call('send_mail');
    for (let call = 0; call < 210; call += 1) await app.agent('writer-2').call('read_mail');
    expect((await watch()).tally).toMatchObject({ waiting: 1, allowed: 200 });
  });

  it('keeps nothing for a viewer that has left, and starts it over on its return', async () => {
    const { app, watch } = await office();
    await watch(60_000);
    await app.agent('writer-1').call('read_mail');
    expect(await watch()).toMatchObject({ fresh: true, tally: { allowed: 1 } });
  });

  it('holds no principal, link, session or number, live or in a replay', async () => {
    const { app, watch, report } = await office();
    const context = { work_order: 'launch', session_id: 'session-77' };
    await watch();
    await report('writer-1', {
      kind: 'say',
      text: 'Mailing ada@example.com on 555-0100 now. More.',
      ...context,
    });
    const { call_id } = await app.agent('writer-1').call('Mail.List', { from: 'ada@example.com' }, context);
    await app.agent('writer-1').report(call_id, 'ok', 'https://example.com/mail');
    expect((await app.receipts())[0]).toMatchObject({
      principal: 'acme/writer',
      url: 'https://example.com/mail',
    });

    const views = [
      await watch(),
      await app.invoke('floor.feed', {}),
      await app.invoke('floor.replay', context),
    ];
    for (const { events } of views) {
      expect(JSON.stringify(events)).toContain('Mailing … on … now.');
      expect(JSON.stringify(events)).not.toMatch(/acme|example|session|555-/);
    }
  });

  it.each(['floor.feed', 'floor.workOrders', 'floor.replay'])('refuses %s to an agent', async (name) => {
    const { app } = await office();
    const { body } = await app.agent('intern').send('POST', `/v1/commands/${name}`, { work_order: 'launch' });
    expect(body.error.code).toBe('forbidden');
  });
});

describe('a replay', () => {
  it('has each decision at its own time, and gives the same frames after a restart', async () => {
    const { app, clock } = await office();
    const started = clock.now();
    const work = { work_order: 'launch' };
    await app.agent('writer-2').call('read_mail', {}, { work_order: 'other' });
    await app.agent('writer-1').call('send_mail', {}, work);
    clock.advance(1234);
    await app.answer(true);
    clock.advance(100);
    await app.invoke('halt', {});
    clock.advance(100);
    await app.agent('writer-1').call('send_mail', { again: true }, work);

    const { events } = await app.invoke('floor.replay', work);
    const told = events.map((event) => [event.at - started, event.call?.verdict ?? event.kind]);
    expect(told.slice(0, 3)).toEqual([
      [0, 'waiting'],
      [1234, 'approved'],
      [1334, 'halt'],
    ]);
    expect(told.at(-1)).toEqual([1434, 'denied']);

    await app.restart();
    const [before, after] = [events, (await app.invoke('floor.replay', work)).events].map(
      (each) => new Playback(each),
    );
    for (let time = 0; time < before.duration; time += 500)
      expect(after.frame(time)).toEqual(before.frame(time));
  });

  it('names a work order that has no receipts', async () => {
    const { app } = await office();
    await expect(app.invoke('floor.replay', { work_order: 'lunch' })).rejects.toThrow('"lunch"');
  });

  it('lists a cron run by its job, not its session', async () => {
    const { app } = await office();
    const run = 'cron_ab12cd_20260310_020000';
    await app
      .agent()
      .call('read_mail', {}, { origin: 'cron', session_id: run, job: { id: 'ab12cd', name: 'triage', run } });
    expect(await app.invoke('floor.workOrders', {})).toMatchObject([
      { name: run, label: 'triage, 2026-03-10 02:00' },
    ]);
  });
});

describe('model cost', () => {
  const usage = (more: object) => ({
    kind: 'usage',
    model: 'big',
    input_tokens: 100,
    output_tokens: 10,
    ...more,
  });

  async function metered() {
    const room = await office();
    await room.report('writer-1', usage({ cost_usd: 0.1, work_order: 'launch' }), usage({ cost_usd: 0.2 }));
    room.clock.jump(86_400_000);
    await room.report('writer-2', usage({ cost_usd: 1, work_order: 'launch' }));
    await room.report('intern', usage({ model: 'local', work_order: 'launch' }));
    const costs = async (question: object) =>
      (await room.app.invoke('cost.summary', question)).rows.map((row) => `${row.name} ${describeCost(row)}`);
    return { ...room, costs };
  }

  it('adds up exactly by role, work order and profile, across a restart, and never prices the unknown', async () => {
    const { app, costs } = await metered();
    await app.restart();
    expect(await costs({ by: 'role' })).toEqual(['writer $1.30', 'intern unknown']);
    expect(await costs({ by: 'work_order' })).toEqual(['launch $1.10 + unknown', 'null $0.20']);
    expect(await costs({ by: 'profile', days: 1 })).toEqual(['writer-2 $1.00', 'intern unknown']);
    expect(await app.invoke('cost.summary', { limit: 1 })).toMatchObject({
      omitted: 1,
      total: { requests: 4, input_tokens: 400, output_tokens: 40, cost_usd: '1.3', unpriced_requests: 1 },
    });
  });

  it('forgets days as old as retention says, at a start and when the day turns', async () => {
    const { app, clock, costs, report } = await metered();
    const profiles = async () => (await costs({ by: 'profile', days: 366 })).length;
    await app.invoke('settings.set', { retention_days: 0 });
    clock.jump(300 * 86_400_000);
    await app.restart();
    expect(await profiles()).toBe(3);
    await app.invoke('settings.set', { retention_days: 300 });
    await app.restart();
    expect(await profiles()).toBe(2);
    clock.jump(86_400_000);
    await report('intern', usage({ cost_usd: 5 }));
    expect(await costs({ by: 'profile', days: 366 })).toEqual(['intern $5.00']);
  });

  it('stores no credential and no end of work orders, and still counts every request', async () => {
    const { app, report } = await office();
    await report('intern', usage({ model: 'sk-abcdefghijklmnop1234' }));
    expect((await app.invoke('cost.summary', { by: 'model' })).rows).toMatchObject([{ name: '[redacted]' }]);
    for (const batch of ['a', 'b', 'c'])
      await report(
        'intern',
        ...Array.from({ length: 700 }, (_, index) => usage({ work_order: batch + index })),
      );
    const { rows, total } = await app.invoke('cost.summary', { by: 'work_order' });
    expect([rows.length, total.requests]).toEqual([2000, 2101]);
  });

  it('tells an agent only its own', async () => {
    const { app } = await metered();
    const { output } = await app.agent('intern').slash('cost --by profile');
    expect(output).toMatch(/intern +1 +100 +10 +unknown/);
    expect(output).not.toContain('writer');
  });

  it('shows a tiny cost as more than nothing, and survives absurd figures', async () => {
    const { app, report } = await office();
    await report(
      'intern',
      usage({ cost_usd: 1e-7, input_tokens: 1e308 }),
      usage({ cost_usd: 0, input_tokens: 1e308 }),
    );
    const { total } = await app.invoke('cost.summary', {});
    expect([describeCost(total), total.input_tokens]).toEqual(['under $0.0001', Number.MAX_SAFE_INTEGER]);
  });
});
