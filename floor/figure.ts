import { DESK_THINGS, LAPTOP, PROP_COLOURS } from '../assets/sprites/props.ts';
import * as parts from '../assets/sprites/workers.ts';
import { GOLD, INK, PAPER, RED, VERDICT_COLOURS, WOOD } from './colours.ts';
import type { Point } from './floor-plan.ts';
import { DESK, KIOSK, type WorkerFrame } from './frame.ts';
import { drawable, widthOf } from './lettering.ts';
import type { Painting } from './painting.ts';
import { cycle, hash, mix, type Palette, pick, type Pixels, memoized, rowsOf } from './pixels.ts';

export const FIGURE = { width: 14, height: 24 };

const SKINS = [0xffdcb8, 0xf5c497, 0xdfa273, 0xbb7b51, 0x95603f];
const HAIRS = [0x453347, 0x54332c, 0xa8322f, 0xe86a2a, 0xf0c55e, 0xd8d6e0, 0x453347, 0xe57fae, 0x4f78c4];
const HATS = [0xe2493f, 0x45b8a8, 0xf2b134, 0x8f6be0];
const TROUSERS = [0x3d4470, 0x55465c, 0x6b4a38];

/** A worker as it stands in this frame. */
export interface Figure {
  worker: WorkerFrame;
  shirt: number;
  feet: Point;
  /** The way that it is walking, as -1, 0 or 1 on each axis. */
  step: Point;
}

function paletteOf({ worker: { profile }, shirt }: Figure): Palette {
  const skin = pick(SKINS, `skin ${profile}`);
  const hair = pick(HAIRS, `hair ${profile}`);
  const hat = pick(HATS, profile);
  return {
    s: skin,
    S: mix(skin, 0x8a3f35, 0.25),
    r: mix(skin, 0xf0605a, 0.4),
    m: mix(skin, 0x7a2030, 0.65),
    h: hair,
    H: mix(hair, PAPER, 0.3),
    a: hat,
    A: mix(hat, INK, 0.3),
    c: shirt,
    C: mix(shirt, INK, 0.28),
    p: pick(TROUSERS, `legs ${profile}`),
    k: INK,
    w: PAPER,
    y: GOLD,
    b: PROP_COLOURS.b,
  };
}

function faceOf({ stamp, speech }: WorkerFrame, beat: number): keyof typeof parts.FACES {
  if (stamp?.verdict === 'denied') return 'shocked';
  if (stamp?.verdict === 'approved') return 'glad';
  if (speech && beat % 4 < 2) return 'talking';
  return beat % 37 === 36 ? 'blinking' : 'calm';
}

type Layer = [sprite: string, across: number, down: number];

/** Lays sprites, each with its offset, over one another and draws a line around the whole. */
function compose(layers: Layer[]): string {
  const grid = Array.from({ length: FIGURE.height }, () => Array<string>(FIGURE.width).fill('.'));
  for (const [sprite, across, down] of layers) {
    rowsOf(sprite).forEach((row, y) =>
      [...row].forEach(
        (letter, x) => letter !== '.' && grid[y + down + 1]?.splice(x + across + 1, 1, letter),
      ),
    );
  }
  const isInked = (x: number, y: number): boolean => (grid[y]?.[x] ?? '.') !== '.';
  const isEdge = (x: number, y: number): boolean =>
    !isInked(x, y) && (isInked(x - 1, y) || isInked(x + 1, y) || isInked(x, y - 1) || isInked(x, y + 1));
  return grid.map((row, y) => row.map((letter, x) => (isEdge(x, y) ? 'k' : letter)).join('')).join(' ');
}

type Pose = [
  legs: number,
  torso: keyof typeof parts.TORSOS,
  face: keyof typeof parts.FACES,
  gaze: number,
  wearsGlasses: boolean,
  hairstyle: number,
];

const spriteOf = memoized((pose) => {
  const [legs, torso, face, gaze, wearsGlasses, hairstyle] = JSON.parse(pose) as Pose;
  const front: Layer[] = [
    [parts.HEAD, 0, 0],
    [parts.FACES[face], gaze, 6],
    [wearsGlasses ? parts.GLASSES : '', gaze, 6],
  ];
  return compose([
    [cycle(parts.LEGS, legs), 0, 18],
    [parts.TORSOS[torso], 0, 12],
    ...(torso === 'back' ? [[parts.BACK_OF_HEAD, 0, 0] satisfies Layer] : front),
    [cycle(parts.HAIRSTYLES, hairstyle), 0, 0],
  ]);
});

export function paintFigure(pixels: Pixels, figure: Figure, roomBeat: number): void {
  const { worker, feet, step } = figure;
  const { profile, stamp, memo, heading, spot } = worker;
  // Each keeps its own time, or a hundred workers would blink as one.
  const beat = Math.abs(roomBeat) + (hash(profile) % 37);
  const face = faceOf(worker, beat);
  const isStartled = face === 'shocked' || face === 'glad';
  const facesAway = !isStartled && (heading === 0 ? spot === KIOSK : step.y < 0 && step.x === 0);
  const isTyping = spot === DESK && worker.thinking && beat % 2 === 0;
  const torso = facesAway ? 'back' : isStartled ? 'handsUp' : isTyping ? 'typing' : 'standing';
  const wearsGlasses = !isStartled && hash(`glasses ${profile}`) % 4 === 0;
  const hairstyle = hash(`style ${profile}`) % parts.HAIRSTYLES.length;
  const pose: Pose = [heading === 0 ? 0 : 1 + (beat % 2), torso, face, step.x, wearsGlasses, hairstyle];
  const sprite = spriteOf(JSON.stringify(pose));

  const hop = heading !== 0 || stamp?.verdict === 'approved' ? beat % 2 : 0;
  if (spot !== DESK) pixels.oval({ x: feet.x, y: feet.y - 1 }, 7, 2, INK, 0.28);
  pixels.sprite(sprite, feet.x - FIGURE.width / 2, feet.y - FIGURE.height - hop, paletteOf(figure));
  if (!memo) return;
  const isAnswered = memo.verdict === 'waiting' || heading !== 1;
  const colour = memo.verdict === 'denied' ? RED : mix(VERDICT_COLOURS[memo.verdict], INK, 0.2);
  const seal = isAnswered ? colour : 0x8b8aa0;
  pixels.sprite(parts.MEMO, feet.x + (step.x < 0 ? -10 : 2), feet.y - 13 - hop, { ...PROP_COLOURS, v: seal });
}

export function paintChair(pixels: Pixels, { x, y }: Point): void {
  pixels.panel({ x: x - 13, y: y - 24, width: 16, height: 13 }, 0x6a4a5e, INK);
  pixels.fill(x - 11, y - 23, 12, 2, PAPER, 0.18);
}

/** A name that is too long loses its company's prefix, and is then cut to initials and its last word: `a-042`. */
function nameplate({ profile, role }: WorkerFrame, room: number): string {
  const job = role?.replaceAll('_', '-');
  const own = job && profile.endsWith(`-${job}`) ? job : profile;
  const initials = own.replace(/([^-_])[^-_]*(?=[-_])/g, '$1');
  return [profile, own].find((name) => widthOf(drawable(name)) <= room) ?? initials;
}

/** A desk with nobody to sit at it is left bare. */
export function paintDesk(painting: Painting, { x, y }: Point, owner?: Figure): void {
  const { pixels } = painting;
  const width = painting.plan.deskWidth;
  const left = x - width / 2;
  pixels.fill(left + 1, y - 1, width, 3, INK, 0.3);
  for (const leg of [left + 1, left + width - 4]) pixels.fill(leg, y - 2, 3, 3, INK);
  pixels.panel({ x: left, y: y - 16, width, height: 16 }, WOOD.dark, INK);
  pixels.fill(left + 1, y - 15, width - 2, 5, WOOD.light);
  pixels.fill(left + 1, y - 10, width - 2, 1, owner?.shirt ?? WOOD.middle);
  if (!owner) return;

  const { profile, thinking } = owner.worker;
  pixels.sprite(LAPTOP, x + 3, y - 20, { ...PROP_COLOURS, v: thinking ? PAPER : owner.shirt });
  const thing = pick(DESK_THINGS, `thing ${profile}`);
  pixels.sprite(thing, left + 1, y - 11 - rowsOf(thing).length, PROP_COLOURS);
  pixels.fill(x - 8, y - 14, 7, 3, PAPER);
  const room = width - 3;
  const lines = [{ text: nameplate(owner.worker, room), colour: PAPER }];
  painting.caption({ lines, x, y: y - 8, background: WOOD.dark, room });
}
