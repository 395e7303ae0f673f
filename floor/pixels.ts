import type { Box, Point } from './floor-plan.ts';

/** Colours are 0xRRGGBB. A letter that has none is left clear. */
export type Palette = Readonly<Record<string, number | undefined>>;

const MOST_REMEMBERED = 2048;

/** Keeps the answers of `work`, which is asked the same few things for every frame. */
export function memoized<T>(work: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (answers.size > MOST_REMEMBERED) answers.clear();
    const answer = answers.get(key) ?? work(key);
    answers.set(key, answer);
    return answer;
  };
}

export const rowsOf = memoized((sprite) => sprite.trim().split(/\s+/));

/** Where each letter of a sprite stands. */
const inksOf = memoized((sprite) => {
  const places = rowsOf(sprite).flatMap((row, y) => [...row].map((letter, x) => ({ letter, x, y })));
  return Map.groupBy(
    places.filter(({ letter }) => letter !== '.'),
    ({ letter }) => letter,
  );
});

export function mix(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

export function brightness(colour: number): number {
  return (77 * (colour >> 16) + 151 * ((colour >> 8) & 255) + 28 * (colour & 255)) >> 8;
}

/** The Floor's only source of variety: the same text always gives the same number. */
export function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1)
    value = Math.imul(value ^ text.charCodeAt(index), 0x1000193);
  value = Math.imul(value ^ (value >>> 15), 0x2c1b3c6d);
  return (value ^ (value >>> 13)) >>> 0;
}

export function cycle<T>(choices: readonly T[], index: number): T {
  return choices.at(index % choices.length) as T;
}

export function pick<T>(choices: readonly T[], seed: string): T {
  return cycle(choices, hash(seed));
}

/** A picture, as one colour a pixel, row by row. Whatever is drawn outside it is dropped. */
export class Pixels {
  readonly width: number;
  readonly height: number;
  readonly colours: Uint32Array;

  constructor(width: number, height: number, colours = new Uint32Array(width * height)) {
    this.width = width;
    this.height = height;
    this.colours = colours;
  }

  copy(): Pixels {
    return new Pixels(this.width, this.height, this.colours.slice());
  }

  at(x: number, y: number): number {
    return this.colours[y * this.width + x] ?? 0;
  }

  dot(x: number, y: number, colour: number, opacity = 1): void {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    this.colours[y * this.width + x] = opacity === 1 ? colour : mix(this.at(x, y), colour, opacity);
  }

  fill(x: number, y: number, width: number, height: number, colour: number, opacity = 1): void {
    for (let row = y; row < y + height; row += 1) {
      for (let column = x; column < x + width; column += 1) this.dot(column, row, colour, opacity);
    }
  }

  /** A filled box whose border has its corners cut. */
  panel({ x, y, width, height }: Box, colour: number, border: number): void {
    this.fill(x + 1, y, width - 2, height, border);
    this.fill(x, y + 1, width, height - 2, border);
    this.fill(x + 1, y + 1, width - 2, height - 2, colour);
  }

  oval({ x, y }: Point, across: number, down: number, colour: number, opacity = 1): void {
    for (let row = -down; row <= down; row += 1) {
      const reach = Math.round(across * Math.sqrt(1 - (row / (down + 0.5)) ** 2));
      this.fill(x - reach, y + row, 2 * reach + 1, 1, colour, opacity);
    }
  }

  /** Light that falls off in bands. */
  glow(centre: Point, radius: number, colour: number): void {
    for (const share of [1, 0.7, 0.4]) {
      this.oval(centre, Math.round(radius * share), Math.round(radius * share), colour, 0.11);
    }
  }

  sprite(sprite: string, x: number, y: number, palette: Palette, scale = 1): void {
    for (const [letter, places] of inksOf(sprite)) {
      const colour = palette[letter];
      if (colour === undefined) continue;
      for (const place of places) {
        if (scale === 1) this.dot(x + place.x, y + place.y, colour);
        else this.fill(x + place.x * scale, y + place.y * scale, scale, scale, colour);
      }
    }
  }

  /** Four bytes a pixel, as a canvas takes them. */
  rgba(): Uint8ClampedArray<ArrayBuffer> {
    const { colours } = this;
    const bytes = new DataView(new ArrayBuffer(colours.length * 4));
    for (let index = 0; index < colours.length; index += 1)
      bytes.setUint32(index * 4, ((colours[index] ?? 0) << 8) | 255);
    return new Uint8ClampedArray(bytes.buffer);
  }
}
