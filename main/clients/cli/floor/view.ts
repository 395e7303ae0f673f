// Plays the Floor in a terminal.
import { setTimeout as delay } from 'node:timers/promises';
import type { Frame } from '../../../../floor/frame.ts';
import { BEAT_MS } from '../../../../floor/simulation.ts';
import { pictureLines, plainLines } from '../../../../floor/terminal.ts';
import { clip } from '../../../protocol/text.ts';
import type { Environment } from '../../../system/paths.ts';
import { STOP_SIGNALS } from '../signals.ts';

const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const SMALLEST = { columns: 64, rows: 18 };

function linesFor(frame: Frame, env: Environment, notice?: string): string[] {
  // A terminal that does not know its size says 0.
  const [columns, rows] = [process.stdout.columns || 80, process.stdout.rows || 24];
  if (env.NO_COLOR || columns < SMALLEST.columns || rows < SMALLEST.rows) {
    const lines = plainLines(frame);
    const shown =
      lines.length > rows ? [...lines.slice(0, rows - 1), `and ${lines.length - rows + 1} more`] : lines;
    return shown.map((line) => clip(line, columns));
  }
  const trueColour = /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') || env.WT_SESSION !== undefined;
  return pictureLines(frame, { columns, rows, trueColour }, notice);
}

/** Draws frames until there are no more or the process is told to stop, then puts the terminal back. */
export async function play(
  frameAt: (beat: number) => Promise<Frame> | Frame | undefined,
  env: Environment,
  notice?: string,
): Promise<void> {
  const display = process.stdout;
  let stopped = false;
  const stop = (): void => void (stopped = true);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  display.write(ENTER);
  try {
    let drawn = { size: '', lines: [] as string[] };
    for (let beat = 0; !stopped; beat += 1) {
      const frame = await frameAt(beat);
      if (!frame) break;
      const lines = linesFor(frame, env, notice);
      const size = `${display.columns} ${display.rows} ${lines.length}`;
      const kept = size === drawn.size ? drawn.lines : [];
      const changes = lines.map((line, row) => (line === kept[row] ? '' : `\x1b[${row + 1};1H\x1b[K${line}`));
      display.write((size === drawn.size ? '' : '\x1b[2J') + changes.join(''));
      drawn = { size, lines };
      await delay(BEAT_MS);
    }
  } finally {
    display.write(LEAVE);
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
