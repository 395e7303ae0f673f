export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'heading';
  text: string;
  /** In the new text; for a removed line, in the old. */
  number?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const KINDS = new Map<string, DiffLine['kind']>([
  ['+', 'added'],
  ['-', 'removed'],
  [' ', 'same'],
]);

/**
 * The lines of a unified diff. Hunks are followed by their counts, so that a removed "-- comment" is never
 * mistaken for a file's header. Text with no hunks is read by its first characters alone.
 */
export function diffLines(diff: string): DiffLine[] {
  const source = diff.replace(/\n$/, '').split('\n');
  const hasHunks = source.some((line) => HUNK.test(line));
  const lines: DiffLine[] = [];
  let [oldNumber, oldLeft, newNumber, newLeft] = [0, 0, 0, 0];

  for (const line of source) {
    const hunk = HUNK.exec(line);
    const kind = KINDS.get(line.charAt(0));
    if (hunk) {
      [oldNumber, oldLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1)];
      [newNumber, newLeft] = [Number(hunk[3]), Number(hunk[4] ?? 1)];
      lines.push({ kind: 'heading', text: line });
    } else if (kind && oldLeft + newLeft > 0) {
      lines.push({ kind, text: line.slice(1), number: kind === 'removed' ? oldNumber : newNumber });
      if (kind !== 'added') [oldNumber, oldLeft] = [oldNumber + 1, oldLeft - 1];
      if (kind !== 'removed') [newNumber, newLeft] = [newNumber + 1, newLeft - 1];
    } else if (!hasHunks) {
      lines.push(kind ? { kind, text: line.slice(1) } : { kind: 'same', text: line });
    } else if (!/^(=+|Index: .*|--- .*|)$/.test(line)) {
      lines.push({ kind: 'heading', text: line.replace(/^\+\+\+ /, '').trimEnd() });
    }
  }
  return lines;
}
