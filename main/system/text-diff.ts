import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

// Diffing is quadratic at worst, and it shares a thread with the gate.
const MOST_EDITS = 2000;

const marked = (mark: string, text: string): string[] =>
  text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line)
    : [];

/** A unified diff; empty when the texts are the same. */
export function textDiff(name: string, before: string, after: string): string {
  if (before === after) return '';
  const options = { context: 3, maxEditLength: MOST_EDITS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, options);
  if (patch !== undefined) return patch;
  const [removed, added] = [marked('-', before), marked('+', after)];
  return [
    `--- ${name}`,
    `+++ ${name}`,
    `@@ -1,${removed.length} +1,${added.length} @@`,
    ...removed,
    ...added,
    '',
  ].join('\n');
}
