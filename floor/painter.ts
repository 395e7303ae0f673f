import { CAT, PROP_COLOURS } from '../assets/sprites/props.ts';
import { paintBubbles } from './bubbles.ts';
import { NO_ROLE_COLOUR, ROLE_COLOURS } from './colours.ts';
import { FIGURE, type Figure, paintChair, paintDesk, paintFigure } from './figure.ts';
import { paintBoard, paintDoor, paintHalt, paintKiosk, paintTicker } from './fixtures.ts';
import type { Frame } from './frame.ts';
import { type Box, feetAt, type Layout, layoutFor } from './layout.ts';
import { cycle, type Pixels } from './pixels.ts';
import { loungeOf, paintRoom } from './room.ts';
import { type Caption, Scene } from './scene.ts';

interface PaintOptions {
  /** A few words for the corner, such as "REPLAY". */
  notice?: string;
  /** List text as `captions` instead of painting it. */
  ownLetters?: boolean;
}

interface Picture {
  pixels: Pixels;
  captions: Caption[];
  /** Where each worker is, in the frame's order. */
  bodies: Box[];
}

/** Each role's shirt. */
export function roleColours({ workers }: Frame): Map<string | undefined, number> {
  const roles = [...new Set(workers.flatMap((worker) => worker.role ?? []))];
  return new Map(roles.map((role, index) => [role, cycle(ROLE_COLOURS, index)]));
}

function figuresOf(frame: Frame, layout: Layout): Figure[] {
  const shirts = roleColours(frame);
  return frame.workers.map((worker, seat) => {
    const desk = cycle(layout.desks, seat);
    const feet = feetAt(layout, desk, worker);
    const ahead = feetAt(layout, desk, worker, worker.spot + 0.02 * worker.heading);
    const step = { x: Math.sign(ahead.x - feet.x), y: Math.sign(ahead.y - feet.y) };
    return { worker, shirt: shirts.get(worker.role) ?? NO_ROLE_COLOUR, feet, step };
  });
}

let emptyRoom: { workers: number; layout: Layout; pixels: Pixels } | undefined;

function roomFor(workers: number): NonNullable<typeof emptyRoom> {
  if (emptyRoom?.workers !== workers) {
    const layout = layoutFor(workers);
    emptyRoom = { workers, layout, pixels: paintRoom(layout) };
  }
  return emptyRoom;
}

/** The same frame always gives the same pixels. */
export function paint(frame: Frame, { notice, ownLetters }: PaintOptions = {}): Picture {
  const room = roomFor(frame.workers.length);
  const { layout } = room;
  const pixels = room.pixels.copy();
  const scene = new Scene(pixels, layout, ownLetters ? [] : undefined);
  const figures = figuresOf(frame, layout);

  paintKiosk(scene, frame);
  paintDoor(scene, frame);
  if (!frame.halted) paintBoard(scene, frame);
  const lounge = loungeOf(layout);
  if (lounge)
    pixels.sprite(cycle(CAT, Math.floor(frame.beat / 6)), lounge.x - 2, lounge.y - 11, PROP_COLOURS);

  const layers = [
    ...layout.desks.flatMap((desk, seat) => [
      { depth: desk.y - 12, draw: () => paintChair(pixels, desk) },
      { depth: desk.y, draw: () => paintDesk(scene, desk, figures[seat]) },
    ]),
    ...figures.map((figure) => ({
      depth: figure.feet.y,
      draw: () => paintFigure(pixels, figure, frame.beat),
    })),
  ];
  for (const layer of layers.sort((first, second) => first.depth - second.depth)) layer.draw();

  if (frame.halted) paintHalt(scene);
  paintBubbles(scene, figures, frame.beat);
  paintTicker(scene, frame, notice);
  const bodies = figures.map(({ feet }) => ({
    ...FIGURE,
    x: feet.x - FIGURE.width / 2,
    y: feet.y - FIGURE.height,
  }));
  return { pixels, captions: scene.captions ?? [], bodies };
}
