// Control, format (bidirectional, zero-width, tag), separator, unassigned-surrogate and blank-looking characters.
export const HIDDEN_CHARACTERS = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const NAMED = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

function escape(character: string): string {
  return NAMED.get(character) ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** An agent's text on one line, with every character that could hide or reorder something spelt out. */
export function visible(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, escape);
}

/** As `visible`, but line feeds and tabs keep their meaning. */
export function visibleLines(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, (character) =>
    '\n\t'.includes(character) ? character : escape(character),
  );
}

/** JSON that is safe in a terminal and still parses to the same value. */
export function visibleJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(HIDDEN_CHARACTERS, (character) =>
    character === '\n'
      ? character
      : character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  // Formatting by locale is slow, and this is on the path of every file write.
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : many}`;
}
