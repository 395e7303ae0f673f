// The patterns in rules: globs, and the slots `<date>` and `<n>`, which stand for any date and any number.
// Policy and shell globs have other syntaxes (`[a-z]`, escapes, no `**`), so each has its own matcher.

const DATE = String.raw`(?<!\d)(?:\d{4}-[01]\d-[0-3]\d(?:[T_ ]\d\d[:-]?\d\d(?:[:-]?\d\d)?Z?)?|20\d\d[01]\d[0-3]\d(?:[T_-]?\d{6}Z?)?|20\d\d-(?:0[1-9]|1[0-2]|W[0-5]\d)(?!-\d))(?!\d)`;
const DATE_HERE = new RegExp(DATE, 'iy');
const NUMBER_HERE = /\d{1,18}/y;
/** Numbers in these never become slots. One in an address would let in other hosts. */
const KEPT = String.raw`<secret:\w+>|%[\dA-F]{2}|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|(?<= (?:-h|--host|--hostname|--port)[ =])\S+`;
const VARIABLE_PART = new RegExp(String.raw`(${KEPT})|(${DATE})|(?<!\d)\d{1,18}(?!\d)`, 'g');

/** Where in `text` a token can end, given where it can start. Both are in rising order. */
function advance(token: string, text: string, starts: number[]): number[] {
  const ends = new Set<number>();
  let scanned = -1;
  for (const start of starts) {
    if (token === '*' || token === '**' || token === '**/') {
      ends.add(start);
      for (
        let at = Math.max(start, scanned);
        at < text.length && (token !== '*' || text[at] !== '/');
        scanned = ++at
      ) {
        if (token !== '**/' || text[at] === '/') ends.add(at + 1);
      }
    } else if (token === '?') {
      if (start < text.length && text[start] !== '/')
        ends.add(start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1));
    } else if (text.startsWith(token, start)) ends.add(start + token.length);
    else if (token === '<n>' || token === '<date>') {
      const slot = token === '<n>' ? NUMBER_HERE : DATE_HERE;
      slot.lastIndex = start;
      if (slot.test(text)) ends.add(slot.lastIndex);
    }
  }
  return [...ends].sort((first, second) => first - second);
}

export type Matcher = (text: string) => boolean;

/** It tries every way to match at once and never backtracks, so it takes at most pattern length × text length steps. */
export function globMatcher(pattern: string): Matcher {
  const tokens = pattern.split(/(\*\*\/?|[*?]|<n>|<date>)/);
  const [start = ''] = tokens;
  if (tokens.length === 1) return (text) => text === pattern;
  if (pattern === `${start}**`) return (text) => text.startsWith(start);
  return (text) =>
    text.startsWith(start) &&
    tokens
      .reduce((ends, token) => (token === '' ? ends : advance(token, text, ends)), [0])
      .includes(text.length);
}

/** As `globMatcher`, but `*` and `?` are plain characters. */
export function slotMatcher(pattern: string): Matcher {
  const tokens = pattern.split(/(<n>|<date>)/);
  const isSlot = (index: number): boolean => index % 2 === 1;
  return (text) => {
    let ends = [0];
    for (const [index, token] of tokens.entries()) {
      if (isSlot(index)) ends = advance(token, text, ends);
      else ends = ends.filter((at) => text.startsWith(token, at)).map((at) => at + token.length);
    }
    return ends.includes(text.length);
  };
}

/** A glob for just this path. The format has no escapes, so a special character stands as `?`. */
export function literalGlob(path: string): string {
  return path.replace(/[*<]|^~/g, '?');
}

/** Whether a number becomes a slot, given how many numbers came before it and the text on either side of its start. */
type IsFree = (position: number, before: string, rest: string) => boolean;

function fillSlots(text: string, isFree: IsFree): string {
  let position = 0;
  return text.replace(VARIABLE_PART, (part, kept: unknown, date: unknown, offset: number) => {
    if (kept) return part;
    if (date) return '<date>';
    return isFree(position++, text.slice(0, offset), text.slice(offset)) ? '<n>' : part;
  });
}

export const withDateSlots = (text: string): string => fillSlots(text, () => false);
export const withAllSlots = (text: string): string => fillSlots(text, () => true);

const AFTER_COUNT_OPTION = / --(?:limit|lines|tail|top|last|max-count|per-page|page)[ =]$/;

/** The parts of `2026/10/31`, and the day of `2026-10/31`. */
function isInDatedPath(before: string, rest: string): boolean {
  if (/^20\d\d\/[01]\d(?!\d)/.test(rest)) return /(?:^|[/ ])$/.test(before);
  return /^[0-3]\d(?!\d)/.test(rest) && /(?:^|[/ ])20\d\d(?:[/-][01]\d)?\/$/.test(before);
}

/**
 * Gives each of `texts` a slot for its dates, and for the numbers that differ among texts that are otherwise
 * alike. A number that never changed may be an amount or an id, so it stays.
 */
export function slotsFor(texts: string[]): (text: string) => string {
  const numbersIn = (text: string): string[] =>
    [...text.matchAll(VARIABLE_PART)].filter(([, kept, date]) => !kept && !date).map(([part]) => part);
  const alike = Map.groupBy(new Set(texts), withAllSlots);
  const varying = new Map<string, boolean[]>();
  for (const [outline, members] of alike) {
    const [first = [], ...others] = members.map(numbersIn);
    const varies = first.map((number, position) => others.some((numbers) => numbers[position] !== number));
    varying.set(outline, varies);
  }
  return (text) => {
    const varies = varying.get(withAllSlots(text));
    return fillSlots(
      text,
      (position, before, rest) =>
        varies?.[position] === true || AFTER_COUNT_OPTION.test(before) || isInDatedPath(before, rest),
    );
  };
}
