import fs from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { inflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as picture from '../test/support/floor-picture.ts';
import { RED } from './colours.ts';
import type { FloorEvent } from '../main/protocol/floor.ts';
import { floorPlanFor } from './floor-plan.ts';
import { paint } from './painter.ts';
import { brightness } from './pixels.ts';
import { boardOf } from './room.ts';
import { pictureLines, plainLines } from './terminal.ts';

const { callEvent, simulate } = picture;

const staff = (count: number): FloorEvent[] =>
  Array.from({ length: count }, (_, n) => ({
    kind: 'join',
    at: 0,
    profile: `analyst-${100 + n}`,
    role: 'analyst',
  }));

it('is what the README shows (redraw it with test/support/floor-picture.ts)', () => {
  const file = fs.readFileSync(picture.PICTURE_FILE);
  const shown = inflateSync(file.subarray(file.indexOf('IDAT') + 4));
  expect(shown.equals(picture.scanlines(picture.readmePicture(), picture.PICTURE_SCALE))).toBe(true);
});

it.each([0, 1, 5, 9, 25, 100, 250])(
  'gives each of %i workers a place and a nameplate of its own',
  (count) => {
    const { pixels, bodies, captions } = paint(simulate(staff(count)).frame(0), { ownLetters: true });
    expect(bodies).toHaveLength(count);
    const misplaced = bodies.filter(
      (body) =>
        !Number.isInteger(body.x + body.y) ||
        body.x < 0 ||
        body.x + body.width > pixels.width ||
        body.y + body.height > pixels.height ||
        bodies.some(
          (other) => other !== body && Math.abs(other.x - body.x) < 30 && Math.abs(other.y - body.y) < 30,
        ),
    );
    expect(misplaced).toEqual([]);
    expect(
      new Set(captions.map(({ lines }) => lines[0]!.text).filter((text) => /^a.*-\d+$/.test(text))).size,
    ).toBe(count);
  },
);

it('paints DENIED in red', () => {
  const reds = (decision: string) =>
    paint(simulate([callEvent(0, 'scout', decision)]).frame(1500)).pixels.colours.filter(
      (each) => each === RED,
    ).length;
  expect(reds('denied') - reds('allowed')).toBeGreaterThan(500);
});

it.each([3, 8, 25])('lets no bubble of %i workers cover the counts on the board', (count) => {
  const calls = staff(count).map(({ profile }, n) =>
    callEvent(40 * n, profile, ['waiting', 'denied', 'waiting', 'allowed'][n % 4], {
      tool: 'Stripe.CreateRefund',
    }),
  );
  const simulation = simulate([...staff(count), ...calls]);
  const { x, y, width, height } = boardOf(floorPlanFor(count));
  const board = (frame) => {
    const { pixels } = paint(frame);
    return Array.from({ length: width * (height - 4) }, (_, n) =>
      pixels.at(x + (n % width), y + Math.floor(n / width)),
    );
  };
  for (let time = 1000; time < 6000; time += 500) {
    const frame = simulation.frame(time);
    const silent = frame.workers.map((worker) => ({ ...worker, stamp: undefined, waiting: undefined }));
    expect(board(frame).join() === board({ ...frame, workers: silent }).join(), `at ${time}`).toBe(true);
    for (const [columns, rows] of [
      [120, 36],
      [100, 30],
      [80, 24],
    ]) {
      const text = stripVTControlCharacters(
        pictureLines(frame, { columns, rows, trueColour: true }).join('\n'),
      );
      expect(text).toMatch(new RegExp(`waiting?[^a-zA-Z\\n]*${frame.tally.waiting}`));
    }
  }
});

it('puts the lights out on a halt', () => {
  const light = (events: FloorEvent[]) =>
    paint(simulate(events).frame(0)).pixels.colours.reduce((sum, colour) => sum + brightness(colour), 0);
  expect(light([...staff(5), { kind: 'halt', at: 0 }]) / light(staff(5))).toBeLessThan(0.75);
});

describe('in a terminal', () => {
  const frame = simulate(picture.MORNING).frame(100_000);

  it.each([
    [80, 23],
    [120, 40],
    [300, 30],
  ])('fits %i by %i, with its words in real letters', (columns, rows) => {
    const lines = pictureLines(frame, { columns, rows, trueColour: true }).map(stripVTControlCharacters);
    expect(lines.length).toBeLessThanOrEqual(rows);
    expect(new Set(lines.map((line) => line.length)).size).toBe(1);
    expect(lines[0]!.length).toBeLessThanOrEqual(columns);
    for (const words of ['DENIED', 'not its job', 'Stripe.CreateRefund', 'FOUNDER', 'marketer', 'waiting']) {
      expect(lines.join('\n')).toContain(words);
    }
  });

  it('keeps to 256 colours where there are no more', () => {
    const drawn = pictureLines(frame, { columns: 80, rows: 24, trueColour: false }).join('');
    expect([drawn.includes('[38;5;'), drawn.includes('[38;2;')]).toEqual([true, false]);
  });

  it('says the same in plain words', () => {
    expect(plainLines(frame)).toEqual(
      expect.arrayContaining([
        '41 allowed, 1 approved, 1 denied, 1 waiting',
        'intern (intern): Github.DeleteRepository DENIED: not its job',
        'support (support): Stripe.CreateRefund waits for the founder',
        'marketer (marketer): thinking',
      ]),
    );
  });
});
