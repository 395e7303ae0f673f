import type { Layout } from './layout.ts';
import { drawable, shorten, widthOf, write } from './lettering.ts';
import type { Pixels } from './pixels.ts';

/** A line of text, by its middle and its top. */
export interface Caption {
  text: string;
  x: number;
  y: number;
  colour: number;
  /** The colour of what it is written on. */
  ground: number;
  /** The most pixels that it may span. */
  room?: number;
  scale?: number;
  /** It floats, and nothing is painted behind it for a viewer with its own letters. */
  isBubble?: boolean;
}

/** A picture being painted. */
export class Scene {
  readonly pixels: Pixels;
  readonly layout: Layout;
  /** Set when the viewer has letters of its own, as a terminal has: text is listed here and not painted. */
  readonly captions?: Caption[];

  constructor(pixels: Pixels, layout: Layout, captions?: Caption[]) {
    this.pixels = pixels;
    this.layout = layout;
    this.captions = captions;
  }

  caption(caption: Caption): void {
    const { x, y, colour, room = Infinity, scale = 1 } = caption;
    const text = drawable(caption.text);
    if (this.captions) return void this.captions.push({ ...caption, text });
    const short = shorten(text, room);
    write(this.pixels, short, x - Math.floor((widthOf(short) * scale) / 2), y, colour, scale);
  }
}
