import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

// Diffing is quadratic at worst, and it shares a thread with the gate.
const MOST_EDITS = 2000;

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

/** A unified diff; empty when the texts are the same. */
export function textDiff(name: string, before: string, after: string): string {
  if (before === after) return '';
  const options = { context: 3, maxEditLength: MOST_EDITS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, options);
  if (patch !== undefined) return patch;
  const removed = linesOf(before).map((line) => `-${line}\n`);
  const added = linesOf(after).map((line) => `+${line}\n`);
  const header = `--- ${name}\n+++ ${name}\n@@ -1,${removed.length} +1,${added.length} @@\n`;
  return header + removed.join('') + added.join('');
}
