// The parts of the room that answer to what is happening: kiosk, door, tally board, ticker and alarm.
import { BELL, PROP_COLOURS } from '../assets/sprites/props.ts';
import { BRASS, GOLD, INK, LAMPLIGHT, PAPER, RED, VERDICT_COLOURS, WOOD } from './colours.ts';
import { TICKER_HEIGHT, WALL_HEIGHT } from './floor-plan.ts';
import { type Frame, KIOSK } from './frame.ts';
import { widthOf } from './lettering.ts';
import type { Painting } from './painting.ts';
import { brightness, mix } from './pixels.ts';
import { boardOf } from './room.ts';
import { describeCall } from './words.ts';

const SCREEN = 0x16302f;
const SLATE = 0x273238;
const CABINET = 0x4a58a8;

const KIOSK_FACES = {
  idle: '.#.....#. .#.....#. ......... ..#...#.. ...###...',
  blinking: '......... ##.....## ......... ..#...#.. ...###...',
  allowed: '.......## ......##. .##..##.. ..####... ...##....',
  denied: '..#...#.. ...#.#... ....#.... ...#.#... ..#...#..',
};

const SILHOUETTE = '..#######.. .#########. ########### ########### ###########';
const RINGING = '.#............#. #..............# #..............# .#............#.';

export function paintKiosk(painting: Painting, { workers, beat, halted }: Frame): void {
  const { pixels } = painting;
  const x = painting.plan.kioskX;
  const verdicts = workers.filter((worker) => worker.spot === KIOSK).map((worker) => worker.stamp?.verdict);
  const verdict = (['denied', 'allowed'] as const).find((each) => verdicts.includes(each));
  const light = verdict ? VERDICT_COLOURS[verdict] : 0x7fe8d8;

  pixels.fill(x - 26, 78, 54, 3, INK, 0.25);
  pixels.panel({ x: x - 24, y: 22, width: 48, height: 42 }, CABINET, INK);
  pixels.fill(x - 23, 23, 2, 40, PAPER, 0.25);
  pixels.panel({ x: x - 18, y: 34, width: 36, height: 22 }, verdict ? mix(SCREEN, light, 0.2) : SCREEN, INK);
  const face = KIOSK_FACES[verdict ?? (beat % 32 === 31 ? 'blinking' : 'idle')];
  pixels.sprite(face, x - 9, 41, { '#': light }, 2);
  for (let y = 36; y < 55; y += 2) pixels.fill(x - 17, y, 34, 1, light, 0.08);
  if (halted) {
    for (let y = 32; y < 58; y += 3) pixels.panel({ x: x - 21, y, width: 42, height: 4 }, 0xc5c3cf, 0x4b4660);
  }

  pixels.panel({ x: x - 26, y: 61, width: 52, height: 18 }, mix(CABINET, INK, 0.25), INK);
  for (let slat = -22; slat < 24; slat += 6) pixels.fill(x + slat, 66, 3, 11, CABINET);
  pixels.panel({ x: x - 28, y: 58, width: 56, height: 6 }, WOOD.light, INK);
  [RED, GOLD, VERDICT_COLOURS.allowed].forEach((button, index) =>
    pixels.fill(x + 10 + 5 * index, 60, 3, 2, button),
  );
  pixels.fill(x - 23, 60, 10, 1, INK);
  pixels.fill(x - 21, 61, 6, verdict ? 8 : 4, PAPER);

  pixels.panel({ x: x - 29, y: 22, width: 58, height: 9 }, INK, INK);
  for (let stripe = 0; stripe < 7; stripe += 1) {
    const [left, colour] = [x - 28 + 8 * stripe, stripe % 2 === 0 ? 0xe2493f : PAPER];
    pixels.fill(left + 1, 31, 6, 2, INK);
    pixels.fill(left, 23, 8, 7, colour);
    pixels.fill(left + 1, 30, 6, 2, colour);
    pixels.fill(left, 23, 8, 2, INK, 0.15);
  }
  pixels.glow({ x, y: 14 }, 22, LAMPLIGHT);
  pixels.panel({ x: x - 23, y: 5, width: 46, height: 18 }, INK, BRASS);
  for (let bulb = 0; bulb < 11; bulb += 1) {
    const colour = (bulb + Math.floor(beat / 4)) % 2 === 0 ? PAPER : BRASS;
    for (const y of [6, 21]) pixels.dot(x - 20 + 4 * bulb, y, colour);
  }
  painting.caption({ lines: [{ text: 'GATE', colour: GOLD, scale: 2 }], x, y: 9, background: INK });
}

export function paintDoor(painting: Painting, { workers, tally, beat }: Frame): void {
  const { pixels } = painting;
  const x = painting.plan.doorX;
  const isOpen = workers.some((worker) => worker.stamp?.verdict === 'approved');
  const glass = tally.waiting > 0 ? GOLD : 0xe9cf9f;

  pixels.panel({ x: x - 18, y: 20, width: 36, height: WALL_HEIGHT - 19 }, 0xf0dcb4, INK);
  pixels.fill(x - 15, 23, 30, WALL_HEIGHT - 22, INK);
  if (isOpen) {
    pixels.fill(x - 14, 24, 28, WALL_HEIGHT - 23, LAMPLIGHT);
    pixels.panel({ x: x + 7, y: 23, width: 8, height: 49 }, 0x7d4033, INK);
    for (let depth = 1; depth < 26; depth += 1) {
      pixels.fill(x - 14 - (depth >> 1), WALL_HEIGHT + depth, 21 + depth, 1, LAMPLIGHT, 0.4);
    }
  } else {
    pixels.fill(x - 14, 24, 28, WALL_HEIGHT - 24, 0x7d4033);
    pixels.panel({ x: x - 10, y: 27, width: 20, height: 19 }, glass, 0x4f2a2a);
    // The founder, behind frosted glass.
    const shadow = mix(glass, WOOD.dark, 0.45);
    pixels.oval({ x, y: 35 }, 3, 3, shadow);
    pixels.sprite(SILHOUETTE, x - 5, 40, { '#': shadow });
    for (const left of [-10, 1])
      pixels.panel({ x: x + left, y: 52, width: 9, height: 13 }, 0x8f4d3a, 0x4f2a2a);
    pixels.fill(x + 9, 48, 4, 2, GOLD);
  }
  pixels.panel({ x: x - 21, y: 8, width: 42, height: 11 }, GOLD, INK);
  pixels.fill(x - 20, 17, 40, 1, BRASS);
  painting.caption({ lines: [{ text: 'FOUNDER', colour: INK }], x, y: 11, background: GOLD });

  const swing = tally.waiting > 0 ? Math.abs(beat) % 2 : 0;
  pixels.sprite(BELL, x + 25 + swing, 38, PROP_COLOURS);
  if (tally.waiting > 0) pixels.sprite(RINGING, x + 21, 39, { '#': PAPER });
}

export function paintBoard(painting: Painting, { tally }: Frame): void {
  const board = boardOf(painting.plan);
  const { x, y, width, height } = board;
  painting.pixels.fill(x + 2, y + 2, width, height, INK, 0.25);
  painting.pixels.panel(board, WOOD.light, INK);
  painting.pixels.fill(x + 2, y + 2, width - 4, height - 4, SLATE);
  const verdicts = ['allowed', 'approved', 'denied', 'waiting'] as const;
  const names = verdicts.map((verdict) => ({ text: verdict, colour: VERDICT_COLOURS[verdict] }));
  const counts = names.map(({ text: verdict, colour }) => {
    const count = tally[verdict];
    return { text: count < 10_000 ? `${count}` : `${Math.floor(count / 1000)}k`, colour };
  });
  const column = { y: y + 4, background: SLATE, staysInView: true };
  painting.caption({ ...column, lines: names, x: x + 5, align: 'left' });
  painting.caption({ ...column, lines: counts, x: x + width - 5, align: 'right' });
}

export function paintTicker(painting: Painting, { latest, workers }: Frame, notice?: string): void {
  const { width, height } = painting.plan;
  const y = height - TICKER_HEIGHT;
  painting.pixels.fill(0, y, width, TICKER_HEIGHT, INK);
  const brand = notice ?? 'COUNTERSIGN';
  const strip = { y: y + 3, background: INK };
  painting.caption({ ...strip, lines: [{ text: brand, colour: BRASS }], x: width - 5, align: 'right' });
  const news = latest
    ? {
        text: `${latest.profile}: ${describeCall(latest.call)}`,
        colour: VERDICT_COLOURS[latest.call.verdict],
      }
    : { text: workers.length === 0 ? 'Nobody works here yet.' : 'All quiet.', colour: PAPER };
  painting.caption({ ...strip, lines: [news], x: 5, align: 'left', room: width - widthOf(brand) - 30 });
}

/** The lights go out, and only the alarm is left. */
export function paintHalt(painting: Painting): void {
  const { pixels } = painting;
  const { width } = painting.plan;
  const shades = Array.from({ length: 256 }, (_, level) => mix(0x120a20, 0x9a7398, level / 255));
  pixels.colours.forEach((colour, index) => (pixels.colours[index] = shades[brightness(colour)] ?? 0));
  const x = width / 2;
  for (const beacon of [x - 78, x + 78]) pixels.glow({ x: beacon, y: 30 }, 46, RED);
  for (let across = 0; across < width; across += 1) {
    for (let y = 26; y < 36; y += 1) pixels.dot(across, y, (across + y) % 16 < 8 ? GOLD : INK);
  }
  for (const beacon of [x - 78, x + 78]) {
    pixels.panel({ x: beacon - 6, y: 22, width: 12, height: 15 }, 0xff5a4f, INK);
    pixels.fill(beacon - 3, 25, 3, 6, PAPER);
    pixels.panel({ x: beacon - 8, y: 35, width: 16, height: 4 }, 0x8b8aa0, INK);
  }
  pixels.panel({ x: x - 58, y: 13, width: 116, height: 36 }, PAPER, INK);
  pixels.fill(x - 55, 16, 110, 30, RED);
  painting.caption({ lines: [{ text: 'HALTED', colour: PAPER, scale: 4 }], x, y: 21, background: RED });
}
