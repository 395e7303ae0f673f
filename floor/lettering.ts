import { GLYPHS } from '../assets/sprites/font.ts';
import { type Pixels, memoized, rowsOf } from './pixels.ts';

export const LINE_HEIGHT = 8;

const LOOK_ALIKES: Record<string, string> = { '‘': "'", '’': "'", '“': '"', '”': '"', '–': '-', '—': '-' };

/** Text in the font's own letters. Accents are dropped, and a run of anything else becomes an ellipsis. */
export const drawable = memoized((text) =>
  [...text.normalize('NFD').replace(/\p{M}/gu, '')]
    .map((character) => LOOK_ALIKES[character] ?? (character in GLYPHS ? character : '…'))
    .join('')
    .replace(/…(?: ?…)+/g, '…'),
);

const advance = (character: string): number => (rowsOf(GLYPHS[character] ?? '')[0]?.length ?? 0) + 1;

export const widthOf = memoized((text) => [...text].reduce((sum, character) => sum + advance(character), -1));

export function write(pixels: Pixels, text: string, x: number, y: number, colour: number, scale = 1): void {
  let left = x;
  for (const character of text) {
    pixels.sprite(GLYPHS[character] ?? '', left, y, { '#': colour }, scale);
    left += advance(character) * scale;
  }
}

/** Cuts from the middle, since `analyst-042` and `analyst-043` differ only at the end. */
export function shorten(text: string, room: number, measure = widthOf): string {
  let short = text;
  for (let kept = text.length - 1; kept > 0 && measure(short) > room; kept -= 1) {
    const tail = Math.min(kept, Math.max(3, Math.floor(kept / 2)));
    short = `${text.slice(0, kept - tail)}…${text.slice(-tail)}`;
  }
  return short;
}

export function wrap(text: string, room: number, measure = widthOf): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && measure(joined) <= room) lines[lines.length - 1] = joined;
    else lines.push(shorten(word, room, measure));
  }
  return lines;
}
