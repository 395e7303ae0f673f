// Splits a line into words, and writes words as a line.

/** Matches a word that means the same to a POSIX shell with or without quotes. */
export const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

function quoteWith(apostrophe: string, word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", apostrophe)}'`;
}

// A POSIX shell reads these two ways to write an apostrophe alike. Hashes of both are stored, so neither may change.

/** A word as mandates write it. */
export const quote = (word: string): string => quoteWith(`'"'"'`, word);

/** Words as a line to run or to show. */
export const commandLine = (words: readonly string[]): string =>
  words.map((word) => quoteWith(String.raw`'\''`, word)).join(' ');

/** Each pattern matches the next piece of a line, and captures white space, quoted text or a quote left open. */
const SYNTAXES = {
  /** As a POSIX shell reads it, with nothing expanded. */
  shell:
    /(?<space>\s+)|'(?<text>[^']*)'|"(?<escapes>(?:\\[^]|[^"\\])*)"|\\(?<character>[^])|(?<open>['"\\])|[^\s'"\\]+/g,
  /** A command that a person typed. A backslash escapes only a space or `'`, so a Windows path stays whole. */
  typed: /(?<space>\s+)|(?<mark>['"])(?<text>[^]*?)\k<mark>|\\(?<character>[ '])|(?<open>['"])|\S/g,
  /** A chat message. Quotes count only around whole words, so `halt it's late` is three words. */
  chat: /(?<space>\s+)|(?<mark>['"])(?<text>(?:(?!\k<mark>)[^])*)\k<mark>(?!\S)|\S+/g,
};

/** Undefined when a quote is left open. */
export function splitWords(line: string, syntax: 'chat'): string[];
export function splitWords(line: string, syntax?: 'shell' | 'typed'): string[] | undefined;
export function splitWords(line: string, syntax: keyof typeof SYNTAXES = 'shell'): string[] | undefined {
  const words: string[] = [];
  let startsWord = true;
  for (const { 0: piece, groups = {} } of line.matchAll(SYNTAXES[syntax])) {
    const { space, open, text, character, escapes } = groups;
    if (open) return undefined;
    if (!space) {
      const meant = text ?? character ?? escapes?.replace(/\\(["\\])/g, '$1') ?? piece;
      words.push(startsWord ? meant : words.pop() + meant);
    }
    startsWord = space !== undefined;
  }
  return words;
}
