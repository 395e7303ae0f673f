// What floats over workers' heads. In a crowd the lesser bubbles shrink to badges, so that none hides another.
import { THOUGHT } from '../assets/sprites/workers.ts';
import { GOLD, INK, PAPER, RED, VERDICT_COLOURS } from './colours.ts';
import { FIGURE, type Figure } from './figure.ts';
import type { Box, FloorPlan } from './floor-plan.ts';
import { DESK, KIOSK } from './frame.ts';
import { drawable, LINE_HEIGHT, shorten, widthOf, wrap } from './lettering.ts';
import type { Painting } from './painting.ts';
import { hash } from './pixels.ts';
import { boardOf } from './room.ts';
import { causeOf } from './words.ts';

const TEXT_WIDTH = 84;
const MOST_BUBBLES = 6;
const BOARD_FRAME = 4;

interface Bubble {
  figure: Figure;
  /** The lowest is placed first. */
  rank: number;
  lines: string[];
  /** What is shown where the lines do not fit. */
  badge: string;
  background: number;
  colour: number;
  /** The first line is written twice as large. */
  isLoud?: boolean;
}

function bubbleOf(figure: Figure): Bubble | undefined {
  const { stamp, waiting, speech, heading, spot } = figure.worker;
  const plain = { figure, colour: INK };
  const toolName = (tool: string): string => shorten(drawable(tool), TEXT_WIDTH);
  if (stamp?.verdict === 'denied') {
    const lines = ['DENIED', causeOf(stamp) ?? toolName(stamp.tool)];
    return { figure, rank: 0, lines, badge: 'X', background: RED, colour: PAPER, isLoud: true };
  }
  if (stamp?.verdict === 'approved') {
    return { ...plain, rank: 1, lines: ['✓ APPROVED'], badge: '✓', background: VERDICT_COLOURS.approved };
  }
  if (waiting && (heading === 0 || !speech)) {
    const lines = heading === 0 && spot !== DESK ? ['Sign, please?', toolName(waiting.tool)] : [];
    return { ...plain, rank: 2, lines, badge: '?', background: GOLD };
  }
  if (stamp) {
    const lines = spot === DESK ? [] : [`✓ ${toolName(stamp.tool)}`];
    return { ...plain, rank: 4, lines, badge: '✓', background: VERDICT_COLOURS.allowed };
  }
  if (speech)
    return { ...plain, rank: 3, lines: wrap(drawable(speech), TEXT_WIDTH), badge: '…', background: PAPER };
  return undefined;
}

function overlap(first: Box, second: Box): boolean {
  const meets = (from: number, span: number, other: number, otherSpan: number): boolean =>
    from <= other + otherSpan && other <= from + span;
  return (
    meets(first.x, first.width, second.x, second.width) &&
    meets(first.y, first.height, second.y, second.height)
  );
}

/** A seated worker's badge is beside its head, since the next row's nameplates are right above it. */
function badgeBox({ feet, worker }: Figure): Box {
  if (worker.spot === DESK) return { x: feet.x + 8, y: feet.y - FIGURE.height + 1, width: 9, height: 9 };
  return { x: feet.x - 4, y: feet.y - FIGURE.height - 11, width: 9, height: 9 };
}

/** The best place first. At the kiosk and the door, that is to the side that leaves them in view. */
function placesFor({ figure, lines, isLoud }: Bubble, plan: FloorPlan): Box[] {
  const width = 8 + Math.max(...lines.map((line, row) => widthOf(line) * (isLoud && row === 0 ? 2 : 1)));
  const height = 4 + lines.length * LINE_HEIGHT + (isLoud ? 5 : 0);
  const [left, middle, right] = [width - 5, width >> 1, 5];
  const { spot } = figure.worker;
  const isRightOfKiosk = spot === KIOSK && figure.feet.x > plan.kioskX;
  const reaches =
    spot < KIOSK ? [middle, left, right] : isRightOfKiosk ? [right, middle, left] : [left, middle, right];
  return [3, 15].flatMap((lift) =>
    reaches.map((reach) => ({
      x: Math.max(1, Math.min(plan.width - width - 1, figure.feet.x - reach)),
      y: figure.feet.y - FIGURE.height - lift - height,
      width,
      height,
    })),
  );
}

function paintBubble(
  painting: Painting,
  { figure, background, colour, isLoud }: Bubble,
  box: Box,
  lines: string[],
): void {
  const { pixels } = painting;
  const { x } = figure.feet;
  const bottom = box.y + box.height - 1;
  // A terminal's letters are another size, so there the text brings its own background.
  if (!painting.captions) {
    pixels.fill(box.x + 2, box.y + 2, box.width - 1, box.height - 1, INK, 0.25);
    pixels.panel(box, background, INK);
    const gap = figure.feet.y - FIGURE.height - bottom;
    if (gap > 0) {
      pixels.fill(x, bottom, 1, gap, INK);
      pixels.sprite('k###k .k#k. ..k..', x - 2, bottom, { k: INK, '#': background });
    }
  }
  painting.caption({
    lines: lines.map((text, row) => ({
      text,
      colour,
      scale: isLoud && row === 0 && lines.length > 1 ? 2 : 1,
    })),
    x: box.x + (box.width >> 1),
    y: box.y + (box.height < 10 ? 2 : 3),
    background,
    isBubble: true,
  });
}

function paintThought(painting: Painting, { feet }: Figure, beat: number): void {
  const [x, y] = [feet.x + 6, feet.y - FIGURE.height - 3];
  painting.pixels.sprite(THOUGHT, x, y, { k: INK, w: PAPER });
  for (let dot = 0; dot < 3; dot += 1) {
    painting.pixels.fill(x + 3 + 3 * dot, y + (Math.abs(beat >> 1) % 4 === dot + 1 ? 2 : 3), 2, 2, 0x6c74d9);
  }
}

export function paintBubbles(painting: Painting, figures: Figure[], beat: number): void {
  const bubbles: Bubble[] = [];
  for (const figure of figures) {
    const bubble = bubbleOf(figure);
    if (bubble) bubbles.push(bubble);
    else if (figure.worker.thinking) paintThought(painting, figure, beat);
  }
  // Ties are broken by a hash, since seat order would give every bubble in a full room to the front row.
  const tieBreak = ({ figure }: Bubble): number => hash(figure.worker.profile);
  bubbles.sort((first, second) => first.rank - second.rank || tieBreak(first) - tieBreak(second));

  // A bubble may touch the board's frame, but not its counts.
  const board = boardOf(painting.plan);
  const counts = { ...board, height: board.height - BOARD_FRAME };
  const placed = new Map<Bubble, Box>();
  for (const bubble of bubbles) {
    if (bubble.lines.length === 0 || placed.size === MOST_BUBBLES) continue;
    const urgent = bubbles.filter((other) => other !== bubble && other.rank <= 2 && !placed.has(other));
    const taken = [counts, ...placed.values(), ...urgent.map((other) => badgeBox(other.figure))];
    const box = placesFor(bubble, painting.plan).find((place) => !taken.some((each) => overlap(place, each)));
    if (box) placed.set(bubble, box);
  }
  for (const bubble of bubbles.toReversed()) {
    const box = placed.get(bubble);
    paintBubble(painting, bubble, box ?? badgeBox(bubble.figure), box ? bubble.lines : [bubble.badge]);
  }
}
