// Shell patterns, in which a backslash makes the next character plain.
import type { Disk } from './disk.ts';
import { LIMITS, UNKNOWN } from './effects.ts';
import { absolute, childOf, foldName } from './paths.ts';

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]{},~]/g, '\\$&');
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\([^])/g, '$1');
}

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\[^]/g, ''));
}

/** Whether a shell or `xargs` that is handed this name may make other names of it. */
export const maySplit = (name: string): boolean => /[\s'"\\*?[]/.test(name);

const TOKEN = /\\[^]|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,64}\]|[^]/gu;

function tokenMatches(token: string, character: string): boolean {
  if (token.startsWith('\\')) return token.slice(1) === character;
  // A bracket is taken to match any character: its ranges depend on the locale, and matching too much is safer.
  return token === '?' || token === character || (token.length > 2 && token.startsWith('['));
}

/** Backtracks only to the last star, so no pattern can run away. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const tokens = pattern.match(TOKEN) ?? [];
  return (name) => {
    const characters = [...name];
    let [next, star, resume] = [0, -1, 0];
    for (let position = 0; position < characters.length;) {
      if (tokens[next] === '*') [star, resume] = [next++, position];
      else if (tokenMatches(tokens[next] ?? '', characters[position] ?? ''))
        [next, position] = [next + 1, position + 1];
      else if (star < 0) return false;
      else [next, position] = [star + 1, ++resume];
    }
    return tokens.slice(next).every((token) => token === '*');
  };
}

const SEARCH_LIMITS = { patterns: 64, length: 2000 };
/** A cache, because one search is compared with many names. */
const searches = new WeakMap<string[], (name: string) => boolean>();

const isTooMuch = (patterns: string[]): boolean =>
  patterns.length > SEARCH_LIMITS.patterns || patterns.join().length > SEARCH_LIMITS.length;

function compileSearch(names: string[]): (name: string) => boolean {
  if (isTooMuch(names)) return () => true;
  const patterns = names.flatMap(
    (name) => expandBraces(name.replace(/^\*\*\//, ''), SEARCH_LIMITS.patterns) ?? ['*'],
  );
  if (isTooMuch(patterns) || patterns.some((pattern) => /^!|[/\0]/.test(pattern))) return () => true;
  const matchers = patterns.map((pattern) => nameMatcher(foldName(pattern)));
  const answers = new Map<string, boolean>();
  return (name) => {
    const answer = answers.get(name) ?? matchers.some((matches) => matches(foldName(name)));
    answers.set(name, answer);
    return answer;
  };
}

/**
 * Whether a search limited to `names` could take in `name`. It always can if the patterns are very many, or have
 * more than a name's syntax.
 */
export function mayMatchName(names: string[] | undefined, name: string): boolean {
  if (!names) return true;
  const search = searches.get(names) ?? compileSearch(names);
  searches.set(names, search);
  return search(name);
}

/**
 * The paths that a pattern matches, as the shell would write them. Undefined when there are too many to look at, or
 * a folder cannot be listed.
 */
export function expandWildcards(
  pattern: string,
  folder: string,
  disk: Disk,
  budget: { entries: number },
): string[] | undefined {
  let found = [pattern.startsWith('/') ? '/' : ''];
  const extend = (path: string, name: string): string => (path === '' ? name : childOf(path, name));
  const segments = pattern.split('/').filter(Boolean);
  for (const segment of segments) {
    if (!hasWildcard(segment)) {
      found = found.map((path) => extend(path, unescapePattern(segment)));
      continue;
    }
    const matches = nameMatcher(segment);
    const wantsHidden = /^\\?\./.test(segment);
    const next: string[] = [];
    for (const path of found) {
      const names = disk.list(absolute(path, folder))?.map(({ name }) => name);
      if (!names) return undefined;
      budget.entries -= names.length + 10;
      if (budget.entries < 0) return undefined;
      // Before 5.2, Bash lets `.*` match the parent folder.
      const candidates = wantsHidden ? ['..', ...names] : names.filter((name) => !name.startsWith('.'));
      for (const name of candidates.filter(matches).sort()) next.push(extend(path, name));
    }
    if (next.length > LIMITS.wildcardMatches) return undefined;
    found = next;
  }
  if (pattern.endsWith('/')) found = found.map((path) => childOf(path, ''));
  return hasWildcard(segments.at(-1) ?? '')
    ? found
    : found.filter((path) => disk.locate(absolute(path, folder)).kind);
}

function sequence(body: string): string[] | undefined {
  if (!/^(?:-?\d+\.\.-?\d+|[a-z]\.\.[a-z])(?:\.\.-?\d+)?$/i.test(body)) return undefined;
  const [first = '', last = '', step] = body.split('..');
  const isNumeric = /\d/.test(first);
  const [from = 0, to = 0] = [first, last].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const length = Math.abs(to - from) + 1;
  if (step !== undefined || !(length <= 100) || /(?:^|\.)-?0\d/.test(body)) return [UNKNOWN];
  return Array.from({ length }, (_, index) => {
    const value = from + (to < from ? -index : index);
    return isNumeric ? String(value) : escapePattern(String.fromCharCode(value));
  });
}

/** Expands the first pair of braces that closes and holds alternatives. Inner pairs go first, so words may repeat. */
function expandOnce(pattern: string): string[] | undefined {
  const open: number[][] = [];
  for (let index = 0; index < pattern.length; index++) {
    const character = pattern[index];
    if (character === '\\') index++;
    else if (character === '{') open.push([index]);
    else if (character === ',') open.at(-1)?.push(index);
    else if (character === '}' && open.length > 0) {
      const marks = open.pop() ?? [];
      const pieces = marks.map((mark, position) => pattern.slice(mark + 1, marks[position + 1] ?? index));
      const choices = pieces.length > 1 ? pieces : sequence(pieces[0] ?? '');
      if (choices)
        return choices.map((choice) => pattern.slice(0, marks[0]) + choice + pattern.slice(index + 1));
    }
  }
  return undefined;
}

/** Undefined when there would be too many words. */
export function expandBraces(pattern: string, most = LIMITS.braceWords): string[] | undefined {
  if (!pattern.includes('{')) return [pattern];
  const words: string[] = [];
  const pending = [pattern];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    const choices = expandOnce(word);
    if (!choices) words.push(word);
    else if (word.length > LIMITS.pathLength) return undefined;
    else pending.push(...choices.reverse());
    if (words.length + pending.length > most) return undefined;
  }
  return words;
}
