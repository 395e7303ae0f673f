import type { FloorPlan } from './floor-plan.ts';
import { drawable, LINE_HEIGHT, shorten, widthOf, write } from './lettering.ts';
import type { Pixels } from './pixels.ts';

interface Line {
  text: string;
  colour: number;
  scale?: number;
}

/** How much of a line lies to the left of a caption's `x`. */
export const ALIGNMENTS = { left: 0, middle: 0.5, right: 1 };

/** Lines of text, from `y` down. */
export interface Caption {
  lines: Line[];
  x: number;
  y: number;
  align?: keyof typeof ALIGNMENTS;
  /** The colour of what it is written on. */
  background: number;
  /** The most pixels that a line may span. */
  room?: number;
  /** A speech bubble. A terminal draws its background itself, and may move it aside. */
  isBubble?: boolean;
  /** No bubble may cover it. */
  staysInView?: boolean;
}

/** One frame's picture while it is being painted. */
export class Painting {
  readonly pixels: Pixels;
  readonly plan: FloorPlan;
  /** Set when the viewer has letters of its own, as a terminal has: text is listed here and not painted. */
  readonly captions?: Caption[];

  constructor(pixels: Pixels, plan: FloorPlan, captions?: Caption[]) {
    this.pixels = pixels;
    this.plan = plan;
    this.captions = captions;
  }

  caption(caption: Caption): void {
    const lines = caption.lines.map((line) => ({ ...line, text: drawable(line.text) }));
    if (this.captions) return void this.captions.push({ ...caption, lines });
    const { x, align = 'middle', room = Infinity } = caption;
    let { y } = caption;
    for (const { text, colour, scale = 1 } of lines) {
      const short = shorten(text, room);
      write(this.pixels, short, x - Math.floor(widthOf(short) * scale * ALIGNMENTS[align]), y, colour, scale);
      y += LINE_HEIGHT + 5 * (scale - 1);
    }
  }
}
