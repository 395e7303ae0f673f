/** Words as a POSIX shell would need them written. */
export function commandLine(words: readonly string[]): string {
  const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote(word))).join(' ');
}

const WORD = /(?:"[^"]*"|'[^']*'|\\[ ']|[^\s"'])+|["']/g;

/** Splits at spaces outside quotes, or undefined if a quote is left open. A Windows path keeps its backslashes. */
export function splitCommandLine(line: string): string[] | undefined {
  const words: string[] = line.match(WORD) ?? [];
  if (words.some((word) => word === '"' || word === "'")) return undefined;
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\([ '])/g, '$1$2$3'));
}
