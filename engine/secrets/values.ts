// What a value's own spelling says: that it only points to a secret, or that it is one.
import type { Source, Span } from './source.ts';

const REFERENCE = new RegExp(
  `^(?:${[
    String.raw`\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|env:\w+)`,
    String.raw`%\w+%|%s|\{\w*\}|\{\{.*|<[\w -]+>|\[redacted\]`,
    String.raw`\*+|\.{3}|…`,
    String.raw`(?:process\.env|os\.environ|import\.meta|secrets|var|env|self|this|config|settings|args|options|opts|req)\.[\w.]+!?`,
    String.raw`(?:op|vault)://.*|(?:env|file|fd):[\w./~-]+`,
  ].join('|')})$`,
);
const SETTING =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|required|optional|inherit|include|omit|same-origin|read|write|stdin|str|string|int|number|bool|boolean|any|[01-]|[~^]?\d\d?\.\d\d?\.\d\d?)$/i;
const PATH =
  /^(?:~|\.{1,2}|\$\w+|[A-Z]:)[/\\]|^\/[a-z][a-z.-]*(?:\/|$)|^\/Users\/|^[\w./-]+\.[a-z]{2,4}$|^[a-z]+:\/\//;
const EXAMINED = 200;

/** The start of a value, which is enough to judge it by. */
export const sampleOf = ({ text }: Source, [start, end]: Span): string =>
  text.slice(start, Math.min(end, start + EXAMINED));

/** Empty, a variable, a placeholder or a word such as `true`: there is nothing to hide. */
export const isPlaceholder = (value: string): boolean =>
  value === '' || REFERENCE.test(value) || SETTING.test(value);

/** As `isPlaceholder`, for a value in its place: between single quotes, `$ecret` is no variable. */
export function hidesNothing(source: Source, span: Span): boolean {
  const value = sampleOf(source, span);
  const isLiteral =
    value.startsWith('$') &&
    source.text[span[0] - 1] === "'" &&
    source.quoting.quotes.get(span[0] - 1)?.isNested === false;
  return !isLiteral && isPlaceholder(value);
}

export const looksLikePath = (value: string): boolean => PATH.test(value);

/** A ticker or a contract's address: the other meaning of "token", and what a card for a trade is about. */
export const isCoin = (value: string): boolean => /^(?:[A-Z]{2,5}|0x[\da-fA-F]{40})$/.test(value);

export function looksRandom(value: string): boolean {
  const sample = value.slice(0, EXAMINED);
  if (sample.length < 12 || !/\d/.test(sample) || /\s/.test(sample) || looksLikePath(sample)) return false;
  if (/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.test(sample)) return true;
  if (sample.length % 4 === 0 && /^[A-Za-z\d+/]+={1,2}$/.test(sample)) return true;
  // Names have a number or two in them. Keys change between letters and digits all the time.
  const changes = sample.match(/[a-z]\d|\d(?=[a-z])/gi)?.length ?? 0;
  return changes >= 4 || (changes > 0 && /^[a-z\d]{20,}$/i.test(sample));
}

/** Letters with a digit or a symbol, which a word of prose is not. */
export const looksLikePassword = (value: string): boolean =>
  value.length >= 6 && /[a-z]/i.test(value) && /\d|[!@#$%^*]./.test(value) && !looksLikePath(value);

/** The value at `at`, unless there is nothing in it to hide. */
export function secretAt(source: Source, at: number): Span[] {
  const span = source.valueAt(at);
  return hidesNothing(source, span) ? [] : [span];
}
