// What `printf`, `tr` and the decoders make of known text. Undefined stands for a use that is not worked out here.
import { LIMITS, UNKNOWN } from '../effects.ts';

const ESCAPE = /\\(?:x(?<hex>[\da-f]{1,2})|u(?<wide>[\da-f]{4})|(?<octal>0?[0-7]{1,3})|(?<letter>[\\nrt]))/gi;
const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };
const DIRECTIVE = /%[-+ #\d.]{0,8}[a-z%]/gi;

export function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, hex?: string, wide?: string, octal?: string, letter?: string) => {
    if (letter) return LETTERS[letter] ?? whole;
    // A zero byte ends a name for `xargs -0`, and a line does the same for every reader here.
    return String.fromCharCode((octal ? parseInt(octal, 8) : parseInt(hex ?? wide ?? '', 16)) || 10);
  });
}

/** `printf` uses its format again until the arguments run out. */
export function formatted([format = '', ...args]: string[]): string | undefined {
  if (format.length * args.length > LIMITS.commandLength) return undefined;
  const template = unescaped(format);
  let text = '';
  let used = 0;
  const fill = (directive: string): string => {
    if (directive === '%%') return '%';
    const value = args[used++] ?? '';
    if (directive === '%b') return unescaped(value);
    const isAsGiven = directive === '%s' || (/^%[dq]$/.test(directive) && /^[\w/.-]+$/.test(value));
    return isAsGiven ? value : UNKNOWN;
  };
  do text += template.replace(DIRECTIVE, fill);
  while (used > 0 && used < args.length);
  return text;
}

/** The output of `base64 -d` or `xxd -r -p`, if it is text. */
export function decoded(program: string, args: string[], text: string): string | undefined {
  const options = args.join(' ');
  const isHex = program === 'xxd' && /^(?:-r -p|-p -r|-rp)s?$/.test(options);
  if (!isHex && !(program === 'base64' && /^(?:-[dD]i?|--decode)$/.test(options))) return undefined;
  const plain = Buffer.from(text.replace(/\s/g, ''), isHex ? 'hex' : 'base64').toString();
  return /[^\P{Cc}\t\n]|\ufffd/u.test(plain) ? undefined : plain;
}

const charactersOf = (set: string): string[] => [
  ...unescaped(set).replace(/([ -~])-([ -~])/g, (_, first: string, last: string) => {
    const length = Math.max(0, last.charCodeAt(0) - first.charCodeAt(0) + 1);
    return String.fromCharCode(...Array.from({ length }, (_, offset) => first.charCodeAt(0) + offset));
  }),
];

/** `tr FROM TO` and `tr -d SET`, with plain characters and ranges. */
export function translated(text: string, args: string[]): string | undefined {
  const [first = '', second = ''] = args;
  const deletes = first === '-d';
  if (args.length !== 2 || args.some((set) => set.length > 64 || /\[[:=]|\0/.test(set))) return undefined;
  if (first.startsWith('-') && !deletes) return undefined;
  const to = deletes ? [] : charactersOf(second);
  const changes = new Map(
    charactersOf(deletes ? second : first).map((from, index) => [from, to[index] ?? to.at(-1) ?? '']),
  );
  return Array.from(text, (character) => changes.get(character) ?? character).join('');
}
