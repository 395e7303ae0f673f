import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { callEvent, simulate } from '../test/support/floor-picture.ts';
import { eventOf } from '../main/features/activity/floor-events.ts';
import type { FloorEvent } from '../main/protocol/floor.ts';
import { DESK, DOOR, KIOSK, STANDING_PLACES } from './frame.ts';
import { paint } from './painter.ts';
import { Playback } from './playback.ts';
import { Simulation } from './simulation.ts';

const workerAt = (events: FloorEvent[], time: number, still = false) =>
  simulate(events).frame(time, still).workers[0]!;

const days = fc
  .array(
    fc.record({
      gap: fc.nat(3000),
      who: fc.nat(11),
      receipt: fc.nat(3),
      what: fc.constantFrom(...'allowed allowed denied waiting approved halt resume think say'.split(' ')),
    }),
    { maxLength: 60, size: 'max' },
  )
  .map((steps) => {
    let at = 0;
    return steps.map(({ gap, who, receipt, what }): FloorEvent => {
      const profile = `worker-${who}`;
      at += gap;
      if (what === 'halt' || what === 'resume') return { kind: what, at };
      if (what === 'think' || what === 'say') return { kind: what, at, profile, text: 'On it.' };
      return callEvent(at, profile, what, { id: `${who}-${receipt}`, role: `role-${who % 3}` });
    });
  });

describe('the same receipts give the same frames', () => {
  it('however often the room was looked at on the way', async () => {
    await fc.assert(
      fc.property(days, fc.nat(6000), (events, later) => {
        const watched = new Simulation();
        for (const event of events) {
          watched.apply(structuredClone(event));
          watched.frame(event.at + 700);
        }
        const time = (events.at(-1)?.at ?? 0) + later;
        expect(watched.frame(time)).toEqual(simulate(events).frame(time));
      }),
    );
  });

  it('whichever way a replay is scrubbed, down to the pixel', async () => {
    await fc.assert(
      fc.property(days, fc.array(fc.nat(90_000), { minLength: 2, maxLength: 4 }), (events, times) => {
        const scrubbed = new Playback(events);
        const frames = times.map((time) => scrubbed.frame(time));
        expect(frames).toEqual(times.map((time) => new Playback(events).frame(time)));
        const [first, , again] = [frames[0]!, frames[1]!, frames[0]!].map(
          (frame) => paint(frame).pixels.colours,
        );
        expect(Buffer.from(first!.buffer).equals(Buffer.from(again!.buffer))).toBe(true);
      }),
      { numRuns: 15 },
    );
  });
});

describe('a worker', () => {
  it('carries a memo to the kiosk, is stamped there, and sits down again', () => {
    const events = [callEvent(0, 'scout', 'allowed')];
    expect(workerAt(events, 700)).toMatchObject({
      spot: 0.5,
      heading: 1,
      memo: { verdict: 'allowed' },
      stamp: undefined,
    });
    expect(workerAt(events, 1500)).toMatchObject({ spot: KIOSK, heading: 0, stamp: { verdict: 'allowed' } });
    expect(workerAt(events, 3000)).toMatchObject({ heading: -1, stamp: undefined });
    expect(workerAt(events, 4000)).toMatchObject({
      spot: DESK,
      memo: undefined,
      lastCall: { receipt: 'scout-0' },
    });
  });

  it('keeps its DENIED through a burst of allowed calls', () => {
    const events = [callEvent(0, 'scout', 'denied'), callEvent(10, 'scout', 'allowed')];
    expect(workerAt(events, 3500)).toMatchObject({ spot: KIOSK, stamp: { verdict: 'denied' } });
  });

  it('waits at the door until its last card is answered', () => {
    const [first, second] = [{ id: 'first' }, { id: 'second' }];
    const events = [callEvent(0, 'cos', 'waiting', first), callEvent(1, 'cos', 'waiting', second)];
    expect(workerAt(events, 3_600_000)).toMatchObject({ spot: DOOR, waiting: { receipt: 'first' } });
    events.push(callEvent(10_000, 'cos', 'approved', first));
    expect(workerAt(events, 60_000)).toMatchObject({ spot: DOOR, waiting: { receipt: 'second' } });
    events.push(callEvent(70_000, 'cos', 'denied', second));
    expect(workerAt(events, 70_500)).toMatchObject({
      spot: DOOR,
      stamp: { verdict: 'denied' },
      waiting: undefined,
    });
    expect(workerAt(events, 80_000).spot).toBe(DESK);
  });

  it('thinks until it speaks, and gives up a thought that never ends', () => {
    const think: FloorEvent = { kind: 'think', at: 0, profile: 'cio' };
    expect([1000, 200_000].map((time) => workerAt([think], time).thinking)).toEqual([true, false]);
    const say: FloorEvent = { kind: 'say', at: 10, profile: 'cio', text: 'Buy.' };
    expect(workerAt([think, say], 1000)).toMatchObject({ thinking: false, speech: 'Buy.' });
  });

  it('does not run an errand again when its receipt is completed', () => {
    const frame = simulate([0, 9000].map((at) => callEvent(at, 'scout', 'allowed', { id: 'one' }))).frame(
      9700,
    );
    expect([frame.workers[0]!.spot, frame.tally.allowed]).toEqual([DESK, 1]);
  });

  it('keeps its own role when it calls on behalf of another', () => {
    expect(workerAt([callEvent(0, 'default', 'waiting', { role: 'reporter', via: 'cos' })], 0).role).toBe(
      'cos',
    );
  });
});

it('stops the room in mid-stride on a halt, and goes on from there on resume', () => {
  const events: FloorEvent[] = [callEvent(0, 'scout', 'allowed'), { kind: 'halt', at: 700 }];
  const halted = simulate(events);
  expect(halted.frame(5000)).toMatchObject({ halted: true, workers: [{ spot: 0.5 }] });
  expect(halted.frame(50_000)).toEqual(halted.frame(5000));
  expect(workerAt([...events, { kind: 'resume', at: 60_000 }], 60_350).spot).toBe(0.75);
});

it('has nobody between places, and no beat, with reduced motion', async () => {
  await fc.assert(
    fc.property(days, fc.nat(4000), (events, later) => {
      const { beat, workers } = simulate(events).frame((events.at(-1)?.at ?? 0) + later, true);
      expect(beat).toBe(0);
      expect(workers.filter(({ spot, heading }) => heading !== 0 || !Number.isInteger(spot))).toEqual([]);
    }),
  );
});

it('lets no crowd form when 100 call at once, yet shows every verdict', () => {
  const events = Array.from({ length: 100 }, (_, n) => callEvent(0, `w${n}`, n % 2 ? 'denied' : 'waiting'));
  const { workers } = simulate(events).frame(2000, true);
  const standing = workers.filter(({ spot }) => spot !== DESK);
  const places = standing.map(({ spot, kioskPlace, doorPlace }) =>
    spot === KIOSK ? kioskPlace : `door ${doorPlace}`,
  );
  expect([standing.length, new Set(places).size]).toEqual([2 * STANDING_PLACES, 2 * STANDING_PLACES]);
  expect(workers.every(({ stamp, waiting }) => stamp ?? waiting)).toBe(true);
});

it('replays a night of waiting in seconds, and tells the true time', () => {
  const morning = 8 * 3_600_000;
  const replay = new Playback([
    callEvent(morning, 'cos', 'approved', { id: 'a' }),
    callEvent(0, 'cos', 'waiting', { id: 'a' }),
  ]);
  expect(replay.duration).toBeLessThan(15_000);
  expect(replay.frame(4000).workers[0]).toMatchObject({ spot: DOOR, waiting: { receipt: 'a' } });
  expect(replay.frame(replay.duration)).toMatchObject({ tally: { approved: 1 }, workers: [{ spot: DESK }] });
  expect([replay.trueTime(4000), replay.trueTime(replay.duration)]).toEqual([0, morning]);
});

it('takes no principal, URL, session, input or reason from a receipt', () => {
  const receipt = {
    v: 1,
    id: 'r',
    ts: '',
    profile: 'cos',
    tool: 'Gmail.SendEmail',
    decision: 'denied',
  } as const;
  const fields = 'principal url session_id task_id work_order reason error call_id'.split(' ');
  const secrets = {
    ...Object.fromEntries(fields.map((field) => [field, 'private'])),
    input: { to: 'private' },
  };
  expect(eventOf({ ...receipt, ...secrets }, 0)).toEqual(eventOf(receipt, 0));
});
