import { CAT, PROP_COLOURS } from '../assets/sprites/props.ts';
import { paintBubbles } from './bubbles.ts';
import { NO_ROLE_COLOUR, ROLE_COLOURS } from './colours.ts';
import { FIGURE, type Figure, paintChair, paintDesk, paintFigure } from './figure.ts';
import { paintBoard, paintDoor, paintHalt, paintKiosk, paintTicker } from './fixtures.ts';
import { type Box, feetAt, type FloorPlan, floorPlanFor } from './floor-plan.ts';
import type { Frame } from './frame.ts';
import { type Caption, Painting } from './painting.ts';
import { cycle, type Pixels } from './pixels.ts';
import { loungeOf, paintRoom } from './room.ts';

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

function figuresOf(frame: Frame, plan: FloorPlan): Figure[] {
  const shirts = roleColours(frame);
  return frame.workers.map((worker, seat) => {
    const desk = cycle(plan.desks, seat);
    const feet = feetAt(plan, desk, worker);
    const ahead = feetAt(plan, desk, worker, worker.spot + 0.02 * worker.heading);
    const step = { x: Math.sign(ahead.x - feet.x), y: Math.sign(ahead.y - feet.y) };
    return { worker, shirt: shirts.get(worker.role) ?? NO_ROLE_COLOUR, feet, step };
  });
}

let emptyRoom: { workers: number; plan: FloorPlan; pixels: Pixels } | undefined;

function roomFor(workers: number): NonNullable<typeof emptyRoom> {
  if (emptyRoom?.workers !== workers) {
    const plan = floorPlanFor(workers);
    emptyRoom = { workers, plan, pixels: paintRoom(plan) };
  }
  return emptyRoom;
}

/** The same frame always gives the same pixels. */
export function paint(frame: Frame, { notice, ownLetters }: PaintOptions = {}): Picture {
  const room = roomFor(frame.workers.length);
  const { plan } = room;
  const pixels = room.pixels.copy();
  const painting = new Painting(pixels, plan, ownLetters ? [] : undefined);
  const figures = figuresOf(frame, plan);

  paintKiosk(painting, frame);
  paintDoor(painting, frame);
  if (!frame.halted) paintBoard(painting, frame);
  const lounge = loungeOf(plan);
  if (lounge)
    pixels.sprite(cycle(CAT, Math.floor(frame.beat / 6)), lounge.x - 2, lounge.y - 11, PROP_COLOURS);

  const layers = [
    ...plan.desks.flatMap((desk, seat) => [
      { depth: desk.y - 12, draw: () => paintChair(pixels, desk) },
      { depth: desk.y, draw: () => paintDesk(painting, desk, figures[seat]) },
    ]),
    ...figures.map((figure) => ({
      depth: figure.feet.y,
      draw: () => paintFigure(pixels, figure, frame.beat),
    })),
  ];
  for (const layer of layers.sort((first, second) => first.depth - second.depth)) layer.draw();

  if (frame.halted) paintHalt(painting);
  paintBubbles(painting, figures, frame.beat);
  paintTicker(painting, frame, notice);
  const bodies = figures.map(({ feet }) => ({
    ...FIGURE,
    x: feet.x - FIGURE.width / 2,
    y: feet.y - FIGURE.height,
  }));
  return { pixels, captions: painting.captions ?? [], bodies };
}
