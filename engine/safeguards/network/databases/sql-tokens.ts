// Splits SQL into statements, and those into words, so that comments and literals are never read as statements.

/** What stands for a literal among a statement's words. */
export const LITERAL = "'";

/** Whatever is left open runs to the end of the text, so no piece is scanned twice. */
const COMMENT = String.raw`--[^\n]*|^[ \t]{0,80}#[^\n]*|/\*(?!!)[^]*?(?:\*/|(?![^]))`;
/** A line that the client reads itself, such as `.tables` or `\dt`, ends the statement before it. */
const SEPARATOR = String.raw`;|\\[a-zA-Z][^\n\\;]*|^[ \t]{0,80}(?:\.[a-z][^\n]*|GO[ \t]*$)`;
const DOLLAR_QUOTED = String.raw`(?<tag>\$\w{0,40}\$)(?<block>[^]*?)(?:\k<tag>|(?![^]))`;
const NAME = '(?:[\\p{L}\\d_#@\\0]|"[^"]*"|`[^`]*`|\\[[\\w ]{1,128}\\]|\\.(?=\\S))+';

function tokenPattern(literal: string): RegExp {
  const kinds = [
    `(?<comment>${COMMENT}|/\\*!\\d*)`,
    `(?<separator>${SEPARATOR})`,
    DOLLAR_QUOTED,
    `(?<literal>${literal})`,
  ];
  return new RegExp([...kinds, NAME, String.raw`\S`].join('|'), 'gimu');
}

const STANDARD = tokenPattern(`'[^']*'?`);
const WITH_BACKSLASHES = tokenPattern(String.raw`'(?:[^'\\]|\\[^]?)*'?`);

function split(text: string, pattern: RegExp): string[][] {
  const statements: string[][] = [];
  let words: string[] = [];
  for (const { 0: piece, groups = {} } of text.matchAll(pattern)) {
    if (groups.comment) continue;
    if (groups.separator) {
      statements.push(words);
      // A client's own command is a statement of its own, since some of them write.
      if (/^\s*[.\\]/.test(piece)) statements.push(piece.trim().split(/\s+/, 8));
      words = [];
    } else if (groups.tag && /^do$/i.test(words[0] ?? '')) {
      // The block after DO runs at once. Its own quoted blocks are left as literals.
      for (const inner of split(groups.block?.replaceAll('$', ' ') ?? '', pattern)) statements.push(inner);
    } else words.push(groups.tag || groups.literal ? LITERAL : piece);
  }
  return [...statements, words].filter((statement) => statement.length > 0);
}

/** Databases disagree on whether `\'` ends a literal, so text that holds one is read both ways. */
export function statementsIn(text: string): string[][] {
  return (text.includes("\\'") ? [STANDARD, WITH_BACKSLASHES] : [STANDARD]).flatMap((pattern) =>
    split(text, pattern),
  );
}
