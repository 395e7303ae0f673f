import type { Passage } from './messenger.ts';

/** Cuts at a line break if there is one in the second half, and never inside a character. */
function cut(text: string, room: number): [head: string, rest: string] {
  const lineEnd = text.lastIndexOf('\n', room);
  if (lineEnd > room / 2) return [text.slice(0, lineEnd), text.slice(lineEnd + 1)];
  const end = text.slice(0, room).isWellFormed() ? room : room - 1;
  return [text.slice(0, end), text.slice(end)];
}

/** A passage begins on a new page when less than this is left of the last. */
const LEAST_ROOM = 200;

/** Spreads passages over pages of `size` characters, and leaves nothing out. It stops after `most + 1` pages. */
export function paginate(passages: Passage[], size: number, most: number): Passage[][] {
  const pages: Passage[][] = [];
  let room = 0;
  for (const { style, text: whole } of passages) {
    for (let text = whole; text !== '' && pages.length <= most;) {
      if (room < Math.min(text.length, LEAST_ROOM)) {
        pages.push([]);
        room = size;
      }
      const [head, rest] = text.length <= room ? [text, ''] : cut(text, room);
      pages.at(-1)?.push({ style, text: head });
      room = rest === '' ? room - head.length - 1 : 0;
      text = rest;
    }
  }
  return pages;
}
