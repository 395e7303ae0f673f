// Carries a change over from a text as a printer lays it out to the same text as a person laid it out.
import { diffArrays } from 'diff';

/** Diffing is quadratic at worst. */
const MOST_EDITS = 1000;

/** `lines` take the place of the lines from `start` up to `end`. */
interface Replacement {
  start: number;
  end: number;
  lines: string[];
}

/** As many lines for as many are taken one by one, so that a change of one leaves its neighbours alone. */
function lineByLine(whole: Replacement): Replacement[] {
  const { start, end, lines } = whole;
  if (lines.length !== end - start) return [whole];
  return lines.map((line, index) => ({ start: start + index, end: start + index + 1, lines: [line] }));
}

function replacements(from: string[], to: string[]): Replacement[] | undefined {
  const parts = diffArrays(from, to, { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const found: Replacement[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? position : position + value.length;
    const last = found.at(-1);
    if (added && last?.end === position) last.lines = value;
    else if (added || removed) found.push({ start: position, end, lines: added ? value : [] });
    position = end;
  }
  return found.flatMap(lineByLine);
}

const overlap = (one: Replacement, other: Replacement): boolean =>
  one.start < other.end && other.start < one.end;

/**
 * `printed` is `written` as the printer gives it, and `changed` is the printer's text after the change. Lines that the
 * change does not touch come out as they were written. It knows no syntax, so read the result again before using it.
 */
export function keepLayout(texts: { written: string; printed: string; changed: string }): string {
  const lines = texts.printed.split('\n');
  const changes = replacements(lines, texts.changed.split('\n'));
  const layout = replacements(lines, texts.written.split('\n'));
  if (!changes || !layout) return texts.changed;
  const kept = layout.filter((each) => !changes.some((change) => overlap(each, change)));
  const inOrder = [...kept, ...changes].sort((one, other) => one.start - other.start || one.end - other.end);
  return inOrder
    .reduceRight((text, { start, end, lines }) => text.toSpliced(start, end - start, ...lines), lines)
    .join('\n');
}
