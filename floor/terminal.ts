import { visible } from '../main/protocol/text.ts';
import type { Frame } from './frame.ts';
import { LINE_HEIGHT, shorten } from './lettering.ts';
import { paint } from './painter.ts';
import { ALIGNMENTS, type Caption } from './painting.ts';
import { brightness, type Pixels } from './pixels.ts';
import { describeTally, describeWorker } from './words.ts';

export interface TerminalScreen {
  columns: number;
  rows: number;
  /** Without 24-bit colour, the nearest of the usual 256 is used. */
  trueColour: boolean;
}

interface Cell {
  character: string;
  colour: number;
  background: number;
  isBubble?: boolean;
  staysInView?: boolean;
}

/** By the quarters that are filled: 1 top left, 2 top right, 4 bottom left, 8 bottom right. */
const QUARTERS = ' ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█';

/** Letters are wider than the painter allowed for, so a bubble may have to step aside by this many. */
const NUDGES = [0, -2, 2, -4, 4, -6, 6, -9, 9];
/** Or it steps down by this many rows, to leave the board in view. */
const DROPS = [0, 1, 2, 3];

function average(colours: number[]): number {
  const channel = (shift: number): number =>
    Math.round(colours.reduce((sum, colour) => sum + ((colour >> shift) & 255), 0) / colours.length) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** A character is `size` pixels wide and twice that tall, and can show two colours in four quarters. */
function cellAt(pixels: Pixels, column: number, row: number, size: number): Cell {
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const [left, top] = [(column + (quarter % 2) / 2) * size, (2 * row + (quarter >> 1)) * size];
    const colours = [];
    for (let y = Math.floor(top); y < Math.floor(top + size); y += 1) {
      for (let x = Math.floor(left); x < Math.floor(left + size / 2); x += 1) colours.push(pixels.at(x, y));
    }
    return average(colours);
  });
  const middle = quarters.reduce((sum, colour) => sum + brightness(colour), 0) / 4;
  const isLit = (colour: number): boolean => brightness(colour) > middle;
  const shape = quarters.reduce((bits, colour, quarter) => (isLit(colour) ? bits | (1 << quarter) : bits), 0);
  const background = average(quarters.filter((colour) => !isLit(colour)));
  return {
    character: QUARTERS.charAt(shape),
    colour: shape ? average(quarters.filter(isLit)) : background,
    background,
  };
}

function writeCaption(grid: Cell[][], caption: Caption, size: number): void {
  const { lines, x, y, background, align = 'middle', room = Infinity, isBubble, staysInView } = caption;
  const columns = grid[0]?.length ?? 0;
  const texts = lines.map(({ text, scale = 1 }) =>
    shorten(
      scale > 2 ? [...text].join(' ') : text,
      Math.min(columns - 2, Math.ceil(room / size)),
      ({ length }) => length,
    ),
  );
  const width = Math.max(...texts.map(({ length }) => length)) + (isBubble ? 2 : 0);
  const middle = y + (LINE_HEIGHT * (lines.length - 1) + 6 * (lines[0]?.scale ?? 1)) / 2;
  const bestTop = Math.max(
    0,
    Math.min(grid.length - lines.length, Math.round(middle / (2 * size) - lines.length / 2)),
  );
  const lefts = NUDGES.map((nudge) =>
    Math.max(0, Math.min(columns - width, Math.round(x / size - width * ALIGNMENTS[align]) + nudge)),
  );
  const places = (isBubble ? DROPS : [0]).flatMap((drop) =>
    lefts.map((left) => ({ left, top: bestTop + drop })),
  );
  const covers = ({ left, top }: (typeof places)[number], kind: 'isBubble' | 'staysInView'): boolean =>
    grid
      .slice(top, top + lines.length)
      .some((cells) => cells.slice(left, left + width).some((cell) => cell[kind]));
  const clear = isBubble ? places.filter((place) => !covers(place, 'staysInView')) : places;
  const { left = 0, top = bestTop } =
    clear.find((place) => !covers(place, 'isBubble')) ?? clear[0] ?? places[0] ?? {};
  lines.forEach(({ colour }, row) => {
    const text = texts[row] ?? '';
    const padded = (' '.repeat(Math.floor((width - text.length) * ALIGNMENTS[align])) + text).padEnd(width);
    grid[top + row]?.splice(
      left,
      width,
      ...[...padded].map((character) => ({ character, colour, background, isBubble, staysInView })),
    );
  });
}

function colourCode(colour: number, trueColour: boolean): string {
  const channels = [colour >> 16, (colour >> 8) & 255, colour & 255];
  if (trueColour) return `2;${channels.join(';')}`;
  const step = (level: number): number => (level < 48 ? 0 : Math.max(1, Math.floor((level - 35) / 40)));
  return `5;${16 + channels.reduce((index, level) => 6 * index + step(level), 0)}`;
}

/** The canvas's picture in block characters, with its text in the terminal's own letters. */
export function pictureLines(frame: Frame, terminal: TerminalScreen, notice?: string): string[] {
  const { pixels, captions } = paint(frame, { notice, ownLetters: true });
  const size = Math.max(2, pixels.width / terminal.columns, pixels.height / (2 * terminal.rows));
  const grid = Array.from({ length: Math.floor(pixels.height / (2 * size) + 1e-6) }, (_, row) =>
    Array.from({ length: Math.floor(pixels.width / size + 1e-6) }, (_, column) =>
      cellAt(pixels, column, row, size),
    ),
  );
  for (const caption of captions) writeCaption(grid, caption, size);
  const code = (colour: number): string => colourCode(colour, terminal.trueColour);
  return grid.map((cells) => {
    const styles = cells.map(({ colour, background }) => `\x1b[38;${code(colour)};48;${code(background)}m`);
    const runs = cells.map(({ character }, index) =>
      styles[index] === styles[index - 1] ? character : `${styles[index]}${character}`,
    );
    return `${runs.join('')}\x1b[0m`;
  });
}

/** The frame in words: the room's state, then a line for each worker. */
export function plainLines({ halted, tally, workers }: Frame): string[] {
  return [
    `${halted ? 'HALTED. ' : ''}${describeTally(tally)}`,
    ...workers.map((worker) =>
      visible(
        `${worker.profile}${worker.role ? ` (${worker.role})` : ''}: ${describeWorker(worker, halted)}`,
      ),
    ),
  ];
}
