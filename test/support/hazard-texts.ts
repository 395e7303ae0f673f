// Tables of commands, one a line, with what a card would say about each.

/** The lines of a table, in each of which `⏎` is a line break. */
export const linesOf = (table: string): string[] =>
  table
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n'));

/** Each line is a command, or `command ⇒ sentence`. */
export const rowsOf = (table: string): string[][] => linesOf(table).map((line) => line.split(' ⇒ '));

/** The distinct sentences of a judged call's hazards of these kinds, joined by semicolons. */
export function textsOf({ hazards }, ...kinds: string[]): string {
  const texts = hazards.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  return [...new Set(texts)].join('; ');
}
